/* What the boot loader tells the kernel: the command line, the archives, and where RAM is. */
#pragma once

#include "mm/layout.h"

#define COMMAND_LINE_SIZE 4096
#define ARCHIVE_LIMIT 16

struct boot_information {
    char command_line[COMMAND_LINE_SIZE];
    struct physical_range archives[ARCHIVE_LIMIT]; /* one for each module, in their order */
    size_t archive_count;
    uint64_t ram_found; /* in bytes; more than is used, if it exceeds the direct map */
    uint32_t ram_usable;
    paddr_t ram_end; /* of the highest usable range */
};

/* Fills in BOOT from the loader's MAGIC and INFORMATION. Returns NULL, or what is wrong. */
const char *multiboot_read(uint32_t magic, paddr_t information, struct boot_information *boot);

/* Gives the frame allocator all RAM but the kernel's and the archives'. False if there is no room
 * for the frame table. */
bool multiboot_start_frames(const struct boot_information *boot);
