/* A picture of the whole address space, highest addresses first. */
#pragma once

#include "regions.h"

extern char etext[], __bss_start[], end[]; /* the linker marks where these sections end or start */

#define MAX_AREAS 32

/* An address to point out in the picture. */
struct example {
    unsigned address;
    const char *what;
};

struct area {
    unsigned start, end;
    const char *name;
};

static inline const char *area_name(const struct region *region, unsigned address)
{
    if (strcmp(region->name, "[stack]") == 0)
        return "stack";
    if (address >= ADDRESS(sbrk(0)))
        return "libraries";
    if (address >= ADDRESS(end))
        return "heap";
    if (address >= ADDRESS(__bss_start))
        return ".bss";
    if (region->permissions[1] == 'w')
        return "data";
    return address < ADDRESS(etext) ? "code" : "constants"; /* the file's headers come first */
}

/* Adds an area above the COUNT that there are, or stretches the last if its name is the same. */
static inline int add_area(struct area *areas, int count, struct area area)
{
    if (count > 0 && strcmp(areas[count - 1].name, area.name) == 0) {
        areas[count - 1].end = area.end;
        return count;
    }
    if (count + 2 > MAX_AREAS)
        give_up("the address space has too many areas to draw");
    unsigned below = count > 0 ? areas[count - 1].end : 0;
    if (below < area.start)
        areas[count++] = (struct area){below, area.start, "(free)"};
    areas[count] = area;
    return count + 1;
}

/* The kernel's regions are whole pages, so one may hold the end of data and the start of .bss,
 * or the end of .bss and the start of the heap. */
static inline int find_areas(struct area *areas)
{
    unsigned page = getpagesize();
    const unsigned cuts[] = {ADDRESS(__bss_start), (ADDRESS(end) + page - 1) / page * page};
    int count = 0;

    for (struct region region = {0}; next_region(&region);) {
        unsigned start = region.start;
        for (unsigned i = 0; i < COUNT(cuts); i++) {
            if (start < cuts[i] && cuts[i] < region.end) {
                struct area lower = {start, cuts[i], area_name(&region, start)};
                count = add_area(areas, count, lower);
                start = cuts[i];
            }
        }
        count = add_area(areas, count, (struct area){start, region.end, area_name(&region, start)});
    }
    return count;
}

static inline void draw_area(struct area area, const struct example *examples, int count)
{
    unsigned size = area.end - area.start;
    unsigned unit = size >= 10 * MB ? MB : size >= KB ? KB : 1;
    printf("             | %-12s %5u %-2s |", area.name, size / unit,
           unit == MB   ? "MB"
           : unit == KB ? "KB"
                        : "B");

    bool first = true;
    for (int i = 0; i < count; i++) {
        if (examples[i].address - area.start < size) {
            if (!first)
                printf("\n             | %21s |", "");
            printf(" 0x%08x  %s", examples[i].address, examples[i].what);
            first = false;
        }
    }
    printf("\n");
}

static inline void draw_address_space(const struct example *examples, int example_count)
{
    static struct area areas[MAX_AREAS + 1];
    int count = find_areas(areas);
    /* A program's memory ends with its stack; the rest of the 4 GB is the kernel's. */
    areas[count] = (struct area){areas[count - 1].end, 0, "kernel"};

    printf("  0xffffffff +-----------------------+\n");
    for (int i = count; i >= 0; i--) {
        draw_area(areas[i], examples, example_count);
        const char *growth = strcmp(areas[i].name, "stack") == 0               ? " v "
                             : i > 0 && strcmp(areas[i - 1].name, "heap") == 0 ? " ^ "
                                                                               : "---";
        printf("  0x%08x +----------%s----------+\n", areas[i].start, growth);
    }
}
