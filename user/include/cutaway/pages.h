/* The program's own page tables, through Cutaway's /proc/self/pagewalk. */
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

#include "lesson.h"

#define PAGE_PRESENT 1
#define PAGE_WRITABLE 2
#define PAGE_USER 4
#define PAGE_ACCESSED 0x20
#define PAGE_DIRTY 0x40
#define PAGE_SWAPPED 0x800 /* Cutaway's mark in an entry that is not present */

struct walk {
    unsigned directory; /* the CPU's cr3 register */
    unsigned directory_entry, table_entry;
};

static inline struct walk walk_to(const void *address)
{
    struct walk walk;
    int fd = open("/proc/self/pagewalk", O_RDONLY);
    require(fd >= 0, "/proc/self/pagewalk, which only Cutaway has");
    /* An offset of 2 GB or more does not fit pread's off_t, so ask the kernel directly. */
    long got = syscall(SYS_pread64, fd, &walk, sizeof walk, address, 0);
    require(got == sizeof walk, "/proc/self/pagewalk");
    close(fd);
    return walk;
}

/* The top 20 bits of an entry are a physical address; the low 12 are flags. */
static inline unsigned frame_in(unsigned entry)
{
    return entry & ~0xfffu;
}

static inline const char *flags_in(unsigned entry)
{
    if (!(entry & PAGE_PRESENT))
        return "not present";
    if (!(entry & PAGE_USER))
        return "kernel only";
    return entry & PAGE_WRITABLE ? "writable" : "read-only";
}

static inline unsigned free_frames(void)
{
    struct sysinfo info;
    require(sysinfo(&info) == 0, "sysinfo");
    return (uint64_t)info.freeram * info.mem_unit / getpagesize();
}

/* Prints where ADDRESS is in RAM, without ending the line. */
static inline void draw_translation(const char *label, const void *address)
{
    unsigned entry = walk_to(address).table_entry;
    printf("  %-22s 0x%08x -> ", label, ADDRESS(address));
    if (entry & PAGE_PRESENT)
        printf("frame 0x%08x, %s", frame_in(entry), flags_in(entry));
    else
        printf(entry & PAGE_SWAPPED ? "no frame (swapped out)" : "no frame");
}
