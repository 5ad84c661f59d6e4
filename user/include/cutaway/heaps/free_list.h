#pragma once

#include "common.h"

#include "../../../../lib/heap/free_list.c"

/* Draws the blocks in address order. A used one is known by the first letter in it. */
static inline void draw_blocks(const char *after)
{
    printf("  %-17s ", after);
    for (struct block *block = free_list_state.first; block != free_list_state.end;
         block = block_after(block)) {
        if (block_is_free(block))
            printf("[free %zu]", block_size(block));
        else
            printf("[%c %zu]", *(char *)block_payload(block), block_size(block));
    }
    printf("\n");
}

/* Draws the free blocks in list order, until a link leaves the heap. */
static inline void draw_free_list(void)
{
    printf("  free block   size        prev        next\n");
    for (struct block *block = free_list_state.head; block; block = block->next) {
        if (block < free_list_state.first || block >= free_list_state.end) {
            printf("  0x%08x   is not in the heap at all\n", ADDRESS(block));
            return;
        }
        printf("  0x%08x   %-10zu  0x%08x  0x%08x\n", ADDRESS(block), block_size(block),
               ADDRESS(block->previous), ADDRESS(block->next));
    }
}
