/* The program's memory map, as the kernel reports it in /proc/self/maps. */
#pragma once

#include <fcntl.h>

#include "lesson.h"

struct region {
    unsigned start, end;
    char permissions[4];
    char name[64]; /* a file's path, [heap], [stack], or nothing */
};

/* fopen would call malloc, and so change the map. */
static struct {
    int fd, next, filled;
    char bytes[4 * KB];
} maps_file;

static inline bool read_maps_line(char *line, size_t size)
{
    for (size_t length = 0;;) {
        if (maps_file.next == maps_file.filled) {
            maps_file.next = 0;
            maps_file.filled = read(maps_file.fd, maps_file.bytes, sizeof maps_file.bytes);
            require(maps_file.filled >= 0, "/proc/self/maps");
            if (maps_file.filled == 0)
                return false;
        }
        line[length] = maps_file.bytes[maps_file.next++];
        if (line[length] == '\n') {
            line[length] = '\0';
            return true;
        }
        length += length < size - 1;
    }
}

/* Reads the region after REGION, which starts as all zeros. Go on until it says false:
 *
 *     for (struct region region = {0}; next_region(&region);)
 */
static inline bool next_region(struct region *region)
{
    char line[160];
    if (region->end == 0)
        maps_file.fd = open("/proc/self/maps", O_RDONLY);
    if (!read_maps_line(line, sizeof line)) {
        close(maps_file.fd);
        return false;
    }
    region->name[0] = '\0';
    return sscanf(line, "%x-%x %3s%*c %*s %*s %*s %63[^\n]", &region->start, &region->end,
                  region->permissions, region->name) >= 3;
}

/* The region that holds ADDRESS, or an empty one. */
static inline struct region region_at(unsigned address)
{
    struct region found = {0};
    for (struct region region = {0}; next_region(&region);)
        if (region.start <= address && address < region.end)
            found = region;
    return found;
}

/* The size of all regions but the stack. A difference of two is what the kernel gave meanwhile. */
static inline unsigned mapped_bytes(void)
{
    unsigned bytes = 0;
    for (struct region region = {0}; next_region(&region);)
        if (strcmp(region.name, "[stack]") != 0)
            bytes += region.end - region.start;
    return bytes;
}

static inline void draw_region(struct region region)
{
    unsigned pages = (region.end - region.start) / getpagesize();
    printf("  0x%08x-0x%08x  %s  %3u %-5s  %s\n", region.start, region.end, region.permissions,
           pages, pages == 1 ? "page" : "pages", *region.name ? region.name : "(anonymous)");
}

/* Draws each region that has a byte from START up to END. */
static inline void draw_regions(unsigned start, unsigned end)
{
    for (struct region region = {0}; next_region(&region);)
        if (region.start < end && start < region.end)
            draw_region(region);
}
