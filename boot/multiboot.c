/* The structures are those of the Multiboot specification 0.6.96, section 3.3. */
#include "boot/multiboot.h"

#include "lib/string.h"
#include "mm/frame.h"
#include "mm/mmu.h"

#define LOADER_MAGIC 0x2BADB002
#define HAS_COMMAND_LINE (1 << 2)
#define HAS_MODULES (1 << 3)
#define HAS_MEMORY_MAP (1 << 6)
#define AVAILABLE_RAM 1

struct multiboot_information {
    uint32_t flags, unused[3];
    paddr_t command_line;
    uint32_t module_count;
    paddr_t modules;
    uint32_t symbols[4];
    uint32_t memory_map_size;
    paddr_t memory_map;
};

struct multiboot_module {
    struct physical_range range;
    uint32_t name, reserved;
};

struct __attribute__((packed)) multiboot_memory {
    uint32_t size_of_rest;
    uint64_t start, length;
    uint32_t type;
};

/* The usable RAM, copied out since the loader's own map may lie in any of it. */
static struct physical_range ram[32];
static size_t ram_count;

extern char kernel_end[]; /* kernel.ld puts this symbol after the kernel's last byte */

/* Copies the ranges of usable RAM out of the loader's map. */
static void read_memory_map(const struct multiboot_information *information,
                            struct boot_information *boot)
{
    for (uint32_t offset = 0; offset < information->memory_map_size;) {
        const struct multiboot_memory *entry = physical_to_kernel(information->memory_map + offset);
        offset += sizeof entry->size_of_rest + entry->size_of_rest;
        if (entry->type != AVAILABLE_RAM)
            continue;
        boot->ram_found += entry->length;
        if (entry->start >= DIRECT_MAP_SIZE || ram_count == COUNT_OF(ram))
            continue;
        struct physical_range range = {entry->start,
                                       MIN(entry->start + entry->length, DIRECT_MAP_SIZE)};
        ram[ram_count++] = range;
        boot->ram_usable += range.end - range.start;
        boot->ram_end = MAX(boot->ram_end, range.end);
    }
}

/* Says whether all from START to END is usable RAM. */
static bool is_ram(paddr_t start, paddr_t end)
{
    for (size_t i = 0; i < ram_count; i++)
        if (ram[i].start <= start && end <= ram[i].end)
            return true;
    return false;
}

/* Gives the frame allocator the usable RAM from START to END. */
static void add_frames_between(paddr_t start, paddr_t end)
{
    for (size_t i = ram_count; i--;)
        frame_add_range(MAX(start, ram[i].start), MIN(end, ram[i].end));
}

/* Adds the frames from START up to the next archive, if there is one. */
static void add_frames_in_gap(const struct boot_information *boot, paddr_t start)
{
    paddr_t end = 0;
    for (size_t i = 0; i < boot->archive_count; i++)
        if (boot->archives[i].start >= start && (!end || boot->archives[i].start < end))
            end = boot->archives[i].start;
    add_frames_between(start, end);
}

/* From low addresses to high, RAM holds free frames, the kernel at 1 MB, the archives, the frame
 * table, and more free frames. */
bool multiboot_start_frames(const struct boot_information *boot)
{
    paddr_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < boot->archive_count; i++) {
        lowest = MIN(lowest, boot->archives[i].start);
        highest = MAX(highest, boot->archives[i].end);
    }
    paddr_t table = page_round_up(highest);
    paddr_t table_end = table + boot->ram_end / PAGE_SIZE * sizeof(struct frame);
    if (lowest < kernel_to_physical(kernel_end) || !is_ram(1 * MB, table_end))
        return false;

    frame_init(physical_to_kernel(table), boot->ram_end / PAGE_SIZE);
    add_frames_between(table_end, boot->ram_end);
    for (size_t i = 0; i < boot->archive_count; i++)
        add_frames_in_gap(boot, boot->archives[i].end);
    add_frames_in_gap(boot, kernel_to_physical(kernel_end));
    add_frames_between(0, 1 * MB);
    return true;
}

const char *multiboot_read(uint32_t magic, paddr_t address, struct boot_information *boot)
{
    const struct multiboot_information *information = physical_to_kernel(address);
    if (magic != LOADER_MAGIC || !(information->flags & HAS_MEMORY_MAP))
        return "the boot loader gave no Multiboot memory map";

    if (information->flags & HAS_COMMAND_LINE) {
        const char *text = physical_to_kernel(information->command_line);
        if (strlen(text) >= COMMAND_LINE_SIZE)
            return "the command line is longer than 4095 bytes";
        memcpy(boot->command_line, text, strlen(text));
    }
    if (!(information->flags & HAS_MODULES) || information->module_count == 0)
        return "no archive was loaded: give QEMU -initrd FILE.cpio, or GRUB a module line";
    if (information->module_count > ARCHIVE_LIMIT)
        return "more than 16 archives were loaded: join some of them with cat";
    const struct multiboot_module *modules = physical_to_kernel(information->modules);
    for (uint32_t i = 0; i < information->module_count; i++)
        if (modules[i].range.end > modules[i].range.start) /* an empty one has no place in RAM */
            boot->archives[boot->archive_count++] = modules[i].range;
    if (boot->archive_count == 0)
        return "the archive is empty";

    read_memory_map(information, boot);
    return NULL;
}
