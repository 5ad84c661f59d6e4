/* mremap. */
#include "tests/linux/case.h"

#define TO_PLACE (MREMAP_MAYMOVE | MREMAP_FIXED)
#define TARGET (ARENA + 64 * PAGE)

static char *remap(void *old, size_t old_size, size_t size, int flags, void *target)
{
    return (char *)syscall(SYS_mremap, old, old_size, size, flags, target);
}

CASE(errors)
{
    map_at(0, 4, RW);
    map_at(4, 1, PROT_READ);
    FAILS(EINVAL, remap(ARENA + 1, PAGE, PAGE, 0, NULL));
    FAILS(EINVAL, remap(ARENA, PAGE, 0, 0, NULL));
    FAILS(EINVAL, remap(ARENA, PAGE, PAGE, 8, NULL));
    FAILS(EINVAL, remap(ARENA, PAGE, PAGE, MREMAP_FIXED, TARGET));
    FAILS(EINVAL, remap(ARENA, PAGE, PAGE, TO_PLACE, TARGET + 1));
    FAILS(EINVAL, remap(ARENA, 2 * PAGE, 2 * PAGE, TO_PLACE, ARENA + PAGE));
    FAILS(EINVAL, remap(ARENA, 0, PAGE, MREMAP_MAYMOVE, NULL));
    FAILS(EINVAL, remap(ARENA, PAGE, PAGE, MREMAP_DONTUNMAP, NULL));
    FAILS(EINVAL, remap(ARENA, PAGE, 2 * PAGE, MREMAP_DONTUNMAP | MREMAP_MAYMOVE, NULL));
    FAILS(EFAULT, remap(UNMAPPED, PAGE, 2 * PAGE, MREMAP_MAYMOVE, NULL));
    FAILS(EFAULT, remap(ARENA, 5 * PAGE, 6 * PAGE, MREMAP_MAYMOVE, NULL));
    FAILS(ENOMEM, remap(ARENA, 4 * PAGE, 5 * PAGE, 0, NULL));
    FAILS(ENOMEM, remap(ARENA, PAGE, 2 * PAGE, 0, NULL));
    SHOW(remap(UNMAPPED, 2 * PAGE, PAGE, 0, NULL));
    SHOW(remap(UNMAPPED, PAGE, PAGE, 0, NULL));
    SHOW(remap(KERNEL, PAGE, PAGE, 0, NULL));
    SHOW(remap(ARENA, PAGE, PAGE, TO_PLACE, KERNEL));
    SHOW(remap(ARENA, PAGE, PAGE, TO_PLACE, NULL));
    SHOW(remap(ARENA, PAGE, PAGE, TO_PLACE, ARENA));
    show_arena();
}

CASE(wrapping_lengths)
{
    const size_t sizes[] = {PAGE, 0x7FFFF000, 0xB0000000, 0xC0000000, -PAGE, -1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        say("size %#zx", sizes[i]);
        map_at(0, 1, PROT_READ);
        SHOW(remap(ARENA, PAGE, sizes[i], 0, NULL));
        SHOW(remap(ARENA, PAGE, sizes[i], MREMAP_MAYMOVE, NULL));
        SHOW(remap(ARENA, sizes[i], PAGE, 0, NULL));
        SHOW(remap(ARENA, sizes[i], sizes[i], 0, NULL));
        SHOW(remap(ARENA, sizes[i], PAGE, TO_PLACE, ARENA - MB));
        SHOW(remap(ARENA, PAGE, sizes[i], TO_PLACE, TARGET));
    }
}

CASE(grow_and_shrink_in_place)
{
    memset(map_at(0, 2, RW), 1, 2 * PAGE);
    SHOW(remap(ARENA, 2 * PAGE, 5 * PAGE - 1, 0, NULL));
    CHECK(peek(ARENA + PAGE) == 1 && peek(ARENA + 4 * PAGE) == 0);
    SHOW(remap(ARENA + 3 * PAGE, 2 * PAGE, 3 * PAGE, MREMAP_MAYMOVE, NULL));
    show_arena();
    SHOW(remap(ARENA, 3 * PAGE, 1, 0, NULL));
    PROBE(peek(ARENA + PAGE));
    show_arena();
    SHOW(remap(ARENA, 20 * PAGE, 4 * PAGE, 0, NULL));
    show_arena();
}

CASE(move)
{
    char *pages = map_at(0, 4, RW);
    for (int page = 0; page < 3; page++)
        poke(pages + page * PAGE, page + 1);
    char *moved = (char *)SHOW(remap(pages + PAGE, PAGE, 3 * PAGE, MREMAP_MAYMOVE, NULL));
    show_resident(moved, 3);
    CHECK(peek(moved) == 2 && peek(moved + PAGE) == 0 && peek(pages + 2 * PAGE) == 3);
    PROBE(peek(pages + PAGE));
    show_arena();
}

CASE(move_over_another_mapping)
{
    memset(map_at(0, 3, RW), 1, 3 * PAGE);
    memset(map_at(63, 5, RW | PROT_EXEC), 2, 5 * PAGE);
    SHOW(remap(ARENA, 3 * PAGE, 2 * PAGE, TO_PLACE, TARGET));
    CHECK(peek(TARGET - 1) == 2 && peek(TARGET + PAGE) == 1 && peek(TARGET + 2 * PAGE) == 2);
    show_arena();
    SHOW(remap(TARGET, 2 * PAGE, 4 * PAGE, TO_PLACE, ARENA));
    CHECK(peek(ARENA + PAGE) == 1 && peek(ARENA + 2 * PAGE) == 0);
    show_arena();
}

CASE(move_next_to_itself)
{
    memset(map_at(0, 2, RW), 1, 2 * PAGE);
    SHOW(remap(ARENA, 2 * PAGE, 2 * PAGE, TO_PLACE, ARENA + 2 * PAGE));
    SHOW(remap(ARENA + 2 * PAGE, PAGE, PAGE, TO_PLACE, ARENA + PAGE));
    CHECK(peek(ARENA + PAGE) == 1 && peek(ARENA + 3 * PAGE) == 1);
    show_arena();
}

CASE(move_across_page_tables)
{
    const int pages = 2500;
    char *old = map_at(1000, pages, RW), *new = ARENA + 100 * MB + 7 * PAGE;
    for (int page = 0; page < pages; page += 3)
        poke(old + page * PAGE, page | 1);
    CHECK(remap(old, pages * PAGE, pages * PAGE, TO_PLACE, new) == new);
    for (int page = 0; page < pages; page++)
        CHECK(peek(new + page *PAGE) == (page % 3 ? 0 : (page | 1) & 255));
    show_arena();
}

CASE(move_keeps_copy_on_write_and_protection)
{
    poke(map_at(0, 1, RW), 1);
    IN_CHILD(poke(remap(ARENA, PAGE, PAGE, TO_PLACE, TARGET), 2));
    mprotect(ARENA, PAGE, PROT_NONE);
    SHOW(remap(ARENA, PAGE, 2 * PAGE, TO_PLACE, TARGET));
    PROBE(peek(TARGET));
    mprotect(TARGET, PAGE, PROT_READ);
    CHECK(peek(TARGET) == 1);
}

CASE(files)
{
    int file = make_file("file", 4 * PAGE);
    mmap(ARENA, 2 * PAGE, RW, MAP_PRIVATE, file, PAGE);
    poke(ARENA + PAGE, 'x');
    SHOW(remap(ARENA + PAGE, PAGE, 3 * PAGE, TO_PLACE, TARGET));
    CHECK(peek(TARGET) == 'x' && peek(TARGET + PAGE) == 'd');
    PROBE(peek(TARGET + 2 * PAGE));
    SHOW(remap(ARENA, PAGE, 2 * PAGE, 0, NULL));
    CHECK(peek(ARENA + PAGE) == 'c');
    show_arena();
}

CASE(second_view_of_shared_memory)
{
    mmap(ARENA, 2 * PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    SHOW(remap(ARENA, 0, PAGE, 0, NULL));
    char *view = (char *)SHOW(remap(ARENA + PAGE, 0, 2 * PAGE, MREMAP_MAYMOVE, NULL));
    poke(view, 4);
    CHECK(peek(ARENA + PAGE) == 4);
    PROBE(peek(view + PAGE));
    SHOW(remap(ARENA, 0, 2 * PAGE, TO_PLACE, ARENA + 2 * PAGE));
    CHECK(peek(ARENA + 3 * PAGE) == 4);
    show_arena();
}

CASE(leave_the_old_mapped)
{
    const int flags = MREMAP_MAYMOVE | MREMAP_DONTUNMAP;
    poke(map_at(0, 2, RW), 3);
    char *moved = (char *)SHOW(remap(ARENA, 2 * PAGE, 2 * PAGE, flags, NULL));
    CHECK(peek(moved) == 3 && peek(ARENA) == 0);
    SHOW(remap(moved, PAGE, PAGE, flags, TARGET));
    SHOW(remap(TARGET, PAGE, PAGE, flags | MREMAP_FIXED, TARGET + 4 * PAGE));
    CHECK(peek(TARGET + 4 * PAGE) == 3);
    mmap(ARENA, PAGE, RW, MAP_SHARED | MAP_FIXED, make_file("file", PAGE), 0);
    SHOW(remap(ARENA, PAGE, PAGE, flags, NULL));
    show_arena();
}

CASE(locked)
{
    set_limit(RLIMIT_MEMLOCK, 4 * PAGE);
    CHECK(mlock(map_at(0, 2, RW), 2 * PAGE) == 0);
    FAILS(EAGAIN, remap(ARENA, 2 * PAGE, 5 * PAGE, MREMAP_MAYMOVE, NULL));
    show_resident(remap(ARENA, 2 * PAGE, 3 * PAGE, 0, NULL), 3);
    show_resident(remap(ARENA, 3 * PAGE, 4 * PAGE, TO_PLACE, TARGET), 4);
    FAILS(EBUSY, msync(TARGET, PAGE, MS_INVALIDATE));
    SHOW(remap(TARGET, 4 * PAGE, 4 * PAGE, TO_PLACE | MREMAP_DONTUNMAP, ARENA));
    SHOW(msync(TARGET, PAGE, MS_INVALIDATE));
    SHOW(msync(ARENA, PAGE, MS_INVALIDATE));
}

CASE(data_into_bss_and_heap)
{
    char *heap = sbrk(3 * PAGE), *end = (char *)((uintptr_t)sbrk(0) & -PAGE);
    CHECK(heap != (void *)-1);
    poke(end - PAGE, 8);
    SHOW(remap(end - PAGE, PAGE, PAGE, TO_PLACE, TARGET));
    CHECK(peek(TARGET) == 8);
    show_maps(NULL, KERNEL);
}

CASE(realloc_of_large_blocks)
{
    char *block = NULL;
    for (size_t size = 256 * 1024; size <= 32 * MB; size *= 2) {
        char *grown = (char *)SHOW(realloc(block, size));
        CHECK(grown && (!block || grown[size / 2 - 1] == 1));
        block = grown;
        block[size - 1] = 1;
        SHOW(mmap(NULL, PAGE, PROT_READ, ANONYMOUS, -1, 0));
    }
    free(block);
}
