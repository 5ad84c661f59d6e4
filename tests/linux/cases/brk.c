/* The break, and malloc on top of it. */
#include "tests/linux/case.h"

#include <malloc.h>

static char *move_break(const void *address)
{
    return (char *)syscall(SYS_brk, address);
}

static char *aligned_break(void)
{
    return move_break((char *)(((uintptr_t)move_break(NULL) + PAGE - 1) & -PAGE));
}

CASE(refusals_give_the_old_break)
{
    char *start = (char *)SHOW(move_break(NULL));
    const uintptr_t wishes[] = {1, 0x10000, 0x08048000, 0xBFFFF000, 0xC0000000, -PAGE, -1};
    for (size_t i = 0; i < COUNT_OF(wishes); i++)
        CHECK(move_break((void *)wishes[i]) == start);
    FAILS(ENOMEM, sbrk(INT_MAX));
    FAILS(ENOMEM, brk(KERNEL));
}

CASE(moves_by_bytes_and_maps_by_pages)
{
    char *start = aligned_break();
    PROBE(peek(start));
    SHOW(move_break(start + 1));
    PROBE(poke(start + PAGE - 1, 1));
    PROBE(poke(start + PAGE, 1));
    SHOW(move_break(start));
    PROBE(peek(start));
}

CASE(regrown_pages_are_zero)
{
    char *start = aligned_break();
    move_break(start + 2 * PAGE);
    memset(start, 0x5C, 2 * PAGE);
    move_break(start + 100);
    move_break(start + 2 * PAGE);
    CHECK(peek(start + 200) == 0x5C && peek(start + PAGE + 200) == 0);
}

CASE(keeps_a_page_from_the_next_mapping)
{
    char *start = aligned_break();
    mmap(start + 4 * PAGE, PAGE, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0);
    SHOW(move_break(start + 8 * PAGE));
    SHOW(move_break(start + 4 * PAGE));
    SHOW(move_break(start + 3 * PAGE + 1));
    SHOW(move_break(start + 3 * PAGE));
    show_maps(NULL, KERNEL);
}

CASE(heap_with_holes)
{
    char *start = aligned_break();
    move_break(start + 8 * PAGE);
    munmap(start + 2 * PAGE, PAGE);
    mprotect(start + 4 * PAGE, PAGE, PROT_READ);
    munmap(start + 7 * PAGE, PAGE);
    show_maps(NULL, KERNEL);
    SHOW(move_break(start + 7 * PAGE));
    SHOW(move_break(start + 10 * PAGE));
    show_maps(NULL, KERNEL);
    SHOW(move_break(start + PAGE));
    show_maps(NULL, KERNEL);
}

CASE(mapping_inside_the_heap)
{
    char *start = aligned_break();
    move_break(start + 4 * PAGE);
    mmap(start + PAGE, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0);
    mmap(start + 4 * PAGE, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0);
    show_maps(NULL, KERNEL);
    SHOW(mremap(start, 3 * PAGE, 3 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, ARENA));
    show_arena();
}

CASE(child_has_its_own)
{
    char *start = aligned_break();
    IN_CHILD(CHECK(move_break(NULL) == start), poke(move_break(start + PAGE) - 1, 1));
    CHECK(move_break(NULL) == start);
}

CASE(malloc_addresses)
{
    void *blocks[200] = {NULL};
    random_seed(1);
    for (int step = 0; step < 2000; step++) {
        void **slot = &RANDOM_ITEM(blocks);
        free(*slot);
        *slot = malloc(1 + random_below(2u << random_below(20)));
        if (step % 100 == 0)
            say("%p, break %p", *slot, sbrk(0));
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    SHOW(malloc_trim(0));
    SHOW(sbrk(0));
}
