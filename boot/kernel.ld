/* The kernel runs at 0xC0100000, in the top gigabyte, and is loaded at 1 MB. */
KERNEL_BASE = 0xC0000000;

/* GRUB and QEMU both turn this virtual address into the physical one that they jump to. */
ENTRY(start)

SECTIONS
{
    . = KERNEL_BASE + 1M;

    .text : AT(ADDR(.text) - KERNEL_BASE) {
        KEEP(*(.multiboot)) /* a loader looks for this in the file's first 8 KB */
        *(.text .text.*)
    }
    .rodata : AT(ADDR(.rodata) - KERNEL_BASE) { *(.rodata .rodata.*) }

    . = ALIGN(4K);
    kernel_data = .;
    .data : AT(ADDR(.data) - KERNEL_BASE) { *(.data .data.* .got .got.plt) }
    .bss : AT(ADDR(.bss) - KERNEL_BASE) { *(.bss .bss.* COMMON) }
    kernel_end = .;

    /DISCARD/ : { *(.eh_frame .note .note.* .comment) }
}
