/* The file system at boot: the archive's files, and /dev, /proc and /tmp. */
#pragma once

#include "kernel/files/inode.h"

#define DEVICE_ZERO DEVICE(1, 5)

extern struct inode *root_directory, *console_inode;

/* Unpacks the archive, and gives its frames to the frame allocator. */
void root_init(paddr_t archive_start, paddr_t archive_end);

/* Makes a file that is root's, in place of any that has NAME. For boot: it gives up on failure. */
struct inode *root_make(struct inode *directory, const char *name, uint32_t mode);

/* cpio.c */
void cpio_unpack(paddr_t start, paddr_t end);

/* dev.c: fills DIRECTORY with the devices. */
void dev_init(struct inode *directory);
