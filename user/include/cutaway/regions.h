/* The program's memory map, as the kernel reports it in /proc/self/maps. */
#pragma once

#include <fcntl.h>

#include "lesson.h"

#define MAX_REGIONS 128

struct region {
    unsigned start, end;
    char permissions[4];
    char name[64]; /* a file's path, [heap], [stack], or nothing */
};

struct memory_map {
    struct region regions[MAX_REGIONS];
    int count;
};

static inline const struct memory_map *read_memory_map(void)
{
    static struct memory_map map;
    static char text[MAX_REGIONS * 128];

    int fd = open("/proc/self/maps", O_RDONLY);
    require(fd >= 0, "/proc/self/maps");
    size_t length = 0;
    for (ssize_t got; (got = read(fd, text + length, sizeof text - 1 - length)) > 0;)
        length += got;
    text[length] = '\0';
    close(fd);

    memset(&map, 0, sizeof map);
    for (char *line = strtok(text, "\n"); line && map.count < MAX_REGIONS;
         line = strtok(NULL, "\n")) {
        struct region *region = &map.regions[map.count++];
        sscanf(line, "%x-%x %3s%*c %*s %*s %*s %63[^\n]", &region->start, &region->end,
               region->permissions, region->name);
    }
    return &map;
}

/* The region that holds ADDRESS, or an empty one. */
static inline struct region region_at(unsigned address)
{
    const struct memory_map *map = read_memory_map();
    for (int i = 0; i < map->count; i++)
        if (map->regions[i].start <= address && address < map->regions[i].end)
            return map->regions[i];
    return (struct region){0, 0, "", ""};
}

static inline unsigned pages_in(struct region region)
{
    return (region.end - region.start) / getpagesize();
}

static inline void draw_region(struct region region)
{
    unsigned pages = pages_in(region);
    printf("  0x%08x-0x%08x  %s  %3u %-5s  %s\n", region.start, region.end, region.permissions,
           pages, pages == 1 ? "page" : "pages", *region.name ? region.name : "(anonymous)");
}

/* Draws each region that has a byte from START up to END. */
static inline void draw_regions(unsigned start, unsigned end)
{
    const struct memory_map *map = read_memory_map();
    for (int i = 0; i < map->count; i++)
        if (map->regions[i].start < end && start < map->regions[i].end)
            draw_region(map->regions[i]);
}

/* The size of all regions but the stack. A difference of two is what the kernel gave meanwhile. */
static inline unsigned mapped_bytes(void)
{
    const struct memory_map *map = read_memory_map();
    unsigned bytes = 0;
    for (int i = 0; i < map->count; i++)
        if (strcmp(map->regions[i].name, "[stack]") != 0)
            bytes += map->regions[i].end - map->regions[i].start;
    return bytes;
}
