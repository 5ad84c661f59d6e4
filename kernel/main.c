/* From boot/entry.asm to the first program. */
#include "boot/multiboot.h"
#include "kernel/boot_options.h"
#include "kernel/devices/console.h"
#include "kernel/devices/interrupts.h"
#include "kernel/files/root.h"
#include "kernel/host/link.h"
#include "kernel/log.h"
#include "kernel/process/process.h"
#include "mm/kheap.h"

static void on_tick(void)
{
    if (!link_is_up)
        console_tick();
    schedule_tick();
}

static uint32_t megabytes(uint64_t bytes)
{
    return (bytes + MB / 2) / MB;
}

static void report_memory(const struct boot_information *boot)
{
    if (boot->ram_found > boot->ram_usable)
        log_line("using %u MB of %u MB of RAM: the rest does not fit in the kernel's 1 GB",
                 megabytes(boot->ram_usable), megabytes(boot->ram_found));
    else
        log_line("using %u MB of RAM", megabytes(boot->ram_usable));
}

void kernel_main(uint32_t magic, paddr_t information)
{
    static struct boot_information boot;

    segments_init();
    trap_init();
    irq_init();
    fpu_init();
    console_init();

    const char *problem = multiboot_read(magic, information, &boot);
    if (problem)
        give_up("%s", problem);
    boot_options_parse(boot.command_line);
    if (boot_options.hosted)
        link_open();
    if (!kheap_init() || !fault_init())
        give_up("too little memory to start the kernel");
    report_memory(&boot);

    clock_init(on_tick);
    root_init(boot.archives, boot.archive_count);
    if (!link_is_up)
        console_start_input();
    first_process_start();
}
