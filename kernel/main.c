/* From boot/entry.asm to the first program. */
#include "boot/boot_options.h"
#include "boot/multiboot.h"
#include "kernel/devices/interrupts.h"
#include "kernel/devices/log.h"
#include "kernel/files/root.h"
#include "kernel/lifecycle/lifecycle.h"
#include "kernel/process/seeded.h"
#include "kernel/process/swapping.h"
#include "kernel/terminal/console.h"
#include "lib/events.h"
#include "mm/kheap.h"

/* Runs 250 times a second, in the timer's interrupt. */
static void on_tick(void)
{
    frontend->tick();
    timers_tick();
    time_slice_is_over = true;
}

/* Starts each part of the kernel after the parts that it needs. entry.asm passes on the two values
 * that the boot loader gave it. */
void kernel_main(uint32_t magic, paddr_t information)
{
    static struct boot_information boot;

    segments_init();
    idt_init();
    irq_init();
    fpu_init();
    console_init(); /* from here on, the kernel can print */

    const char *problem = multiboot_read(magic, information, &boot);
    if (problem)
        give_up("%s", problem);
    boot_options_parse(boot.command_line);
    event_boot_options_read();

    if (!multiboot_start_frames(&boot))
        give_up("too little memory to hold the kernel and the archive");
    if (!kheap_init() || (zero_frame = frame_alloc_zeroed()) == NO_FRAME)
        give_up("too little memory to start the kernel");
    log_memory(boot.ram_usable, boot.ram_found);
    event_memory_ready();

    clock_init(on_tick);
    if (boot_options.seed)
        seeded_start(boot_options.seed, on_tick);
    root_init(boot.archives, boot.archive_count); /* the archives become the file system */
    swapping_init();
    schedule_start(first_process_create()->thread);
}
