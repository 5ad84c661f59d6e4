/* What the boot loader tells the kernel: the command line, the archive, and where RAM is. */
#pragma once

#include "mm/layout.h"

#define COMMAND_LINE_SIZE 4096

struct boot_information {
    char command_line[COMMAND_LINE_SIZE];
    paddr_t archive_start, archive_end; /* equal if there is no archive */
    uint64_t ram_found; /* in bytes; more than is used, if it exceeds the direct map */
    uint32_t ram_usable;
};

/* Fills in BOOT from the loader's MAGIC and INFORMATION, and gives the frame allocator all RAM but
 * the kernel's and the archive's. Returns NULL, or what is wrong. */
const char *multiboot_read(uint32_t magic, paddr_t information, struct boot_information *boot);
