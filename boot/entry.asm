; Where the boot loader enters the kernel: in 32-bit mode, with paging off, eax holding a magic
; number and ebx the address of the boot information (Multiboot 0.6.96, section 3.2).
;
; The kernel is linked for 0xC0100000 but loaded at 0x00100000, so until paging is on, every
; address here goes through PHYSICAL.

KERNEL_BASE     equ 0xC0000000          ; as in mm/layout.h
DIRECT_MAP_SIZE equ 896 << 20
%define PHYSICAL(address) ((address) - KERNEL_BASE)

MULTIBOOT_MAGIC equ 0x1BADB002
MULTIBOOT_FLAGS equ 0b11                ; page-aligned modules, and a memory map, please

LARGE_PAGE      equ 4 << 20
KERNEL_PAGE     equ 0x83                ; present, writable, 4 MB; and no "user" bit
CR0_PAGING      equ 1 << 31
CR0_PROTECT     equ 1 << 16             ; read-only pages bind the kernel too
CR4_LARGE_PAGES equ 1 << 4

extern check_cpu, kernel_main
global start, kernel_directory

section .multiboot align=4
    dd MULTIBOOT_MAGIC, MULTIBOOT_FLAGS, -(MULTIBOOT_MAGIC + MULTIBOOT_FLAGS)

section .text
start:
    cld
    mov esp, PHYSICAL(boot_stack_top)
    mov esi, eax                        ; keep the loader's two values for kernel_main
    mov edi, ebx
    call check_cpu                      ; returns only if this CPU can run the kernel

    ; Map RAM at KERNEL_BASE. Map the first 4 MB at 0 as well, since that is where we are running.
    mov ebx, PHYSICAL(kernel_directory)
    mov eax, KERNEL_PAGE
    mov [ebx], eax
    lea edx, [ebx + KERNEL_BASE / LARGE_PAGE * 4]
.map_next:
    mov [edx], eax
    add edx, 4
    add eax, LARGE_PAGE
    cmp eax, DIRECT_MAP_SIZE
    jb .map_next

    ; Turn paging on, and jump to the address that this code was linked for.
    mov cr3, ebx
    mov eax, CR4_LARGE_PAGES
    mov cr4, eax
    mov eax, cr0
    or eax, CR0_PAGING | CR0_PROTECT
    mov cr0, eax
    mov eax, .in_top_gigabyte
    jmp eax

.in_top_gigabyte:
    mov dword [kernel_directory], 0     ; the low addresses now belong to programs
    mov cr3, ebx
    mov esp, boot_stack_top
    xor ebp, ebp                        ; ends the chain of frames
    push edi
    push esi
    call kernel_main                    ; (magic, boot information); does not return

section .bss align=4096
kernel_directory:
    resd 1024
    resb 32 << 10                       ; the stack that kernel_main runs on
boot_stack_top:

section .note.GNU-stack noalloc noexec nowrite progbits
