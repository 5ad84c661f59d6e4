/* The file system at boot: the archive's files, and /dev, /proc and /tmp. */
#pragma once

#include "kernel/files/inode.h"

#define DEVICE_ZERO DEVICE(1, 5)

extern struct inode *root_directory, *console_inode;

/* Unpacks the archives, and gives their frames to the frame allocator. As on Linux, a file of a
 * later archive replaces one of an earlier. */
void root_init(const struct physical_range *archives, size_t count);

/* Makes a file that is root's, in place of any that has NAME. For boot: it gives up on failure. */
struct inode *root_make(struct inode *directory, const char *name, uint32_t mode);

/* cpio.c: NUMBER counts the archives from 1, for messages. */
void cpio_unpack(struct physical_range archive, unsigned number);

/* dev.c: fills DIRECTORY with the devices. */
void dev_init(struct inode *directory);
