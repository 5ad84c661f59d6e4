#pragma once

#include "common.h"

#include "../../../../lib/heap/bitmap.c"
#include "../../../../lib/heap/bitmap_heap.c"

/* Draws the first blocks of a map, straight from its first WORD. */
static inline void draw_marks(const char *label, uint32_t word)
{
    static const char *const names[] = {
        [BITMAP_FREE] = "free", [BITMAP_BODY] = "body", [2] = "????", [BITMAP_HEAD] = "head"};
    printf("  %-18s", label);
    for (int block = 0; block < 7; block++, word >>= 2)
        printf(" %u%u %s", word >> 1 & 1, word & 1, names[word & 3]);
    printf("\n");
}
