/* madvise, msync and mincore. */
#include "tests/linux/case.h"

static char *map_file(int page, int flags, int file)
{
    return mmap(ARENA + page * PAGE, 2 * PAGE, RW, flags | MAP_FIXED, file, 0);
}

CASE(each_advice_on_each_kind)
{
    for (int advice = -1; advice < 28; advice++) {
        int file = make_file("file", 2 * PAGE);
        char *kinds[] = {
            map_at(0, 2, RW), map_file(4, MAP_PRIVATE, file), map_file(8, MAP_SHARED, file),
            map_file(12, MAP_SHARED | MAP_ANONYMOUS, -1), map_file(16, ANONYMOUS | MAP_LOCKED, -1)};
        for (size_t kind = 0; kind < COUNT_OF(kinds) && advice != 25 /* huge pages */; kind++) {
            poke(kinds[kind], 1);
            errno = 0;
            madvise(kinds[kind], 2 * PAGE, advice);
            say("advice %d, kind %zu: %s, byte %d", advice, kind, strerrorname_np(errno),
                peek(kinds[kind]));
        }
        close(file);
    }
}

CASE(advice_errors)
{
    map_at(0, 2, RW);
    FAILS(EINVAL, madvise(ARENA + 1, PAGE, MADV_NORMAL));
    FAILS(EINVAL, madvise(ARENA, -1, MADV_NORMAL));
    FAILS(ENOMEM, madvise(UNMAPPED, PAGE, MADV_WILLNEED));
    SHOW(madvise(ARENA, -PAGE, MADV_NORMAL));
    SHOW(madvise(KERNEL, PAGE, MADV_DONTNEED));
    SHOW(madvise(UNMAPPED, 0, MADV_DONTNEED));
    SHOW(madvise(UNMAPPED, 0, 999));
    SHOW(madvise(map_at(4, 1, PROT_READ), PAGE, MADV_POPULATE_WRITE));
    SHOW(madvise(map_at(4, 1, PROT_NONE), PAGE, MADV_POPULATE_READ));
    SHOW(madvise(map_at(4, 1, PROT_NONE), PAGE, MADV_DONTNEED));
    SHOW(madvise(map_file(4, MAP_SHARED, make_file("file", 1)), 2 * PAGE, MADV_POPULATE_READ));
    int read_only = open("file", O_RDONLY);
    SHOW(madvise(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, read_only, 0), PAGE, MADV_REMOVE));
}

CASE(advice_steps_over_holes)
{
    poke(map_at(0, 1, RW), 1);
    poke(map_at(2, 1, RW), 1);
    FAILS(ENOMEM, madvise(ARENA - PAGE, 5 * PAGE, MADV_DONTNEED));
    CHECK(peek(ARENA) == 0 && peek(ARENA + 2 * PAGE) == 0);
}

CASE(remove_punches_a_hole)
{
    int file = make_file("file", 2 * PAGE);
    char *shared = map_file(0, MAP_SHARED, file), *private = map_file(4, MAP_PRIVATE, file);
    char *copied = map_file(8, MAP_PRIVATE, file), byte;
    peek(private);
    poke(copied, 'x');
    SHOW(madvise(shared, PAGE, MADV_REMOVE));
    show_resident(shared, 2);
    say("%d %d %d %d", peek(shared), peek(private), peek(copied), peek(shared + PAGE));
    CHECK(read(file, &byte, 1) == 1 && byte == 0 && lseek(file, 0, SEEK_END) == 2 * PAGE);
}

CASE(advice_about_fork)
{
    memset(map_at(0, 3, RW), 1, 3 * PAGE);
    SHOW(madvise(ARENA, PAGE, MADV_DONTFORK));
    SHOW(madvise(ARENA + PAGE, PAGE, MADV_WIPEONFORK));
    IN_CHILD(show_arena(); SHOW(peek(ARENA + PAGE)); PROBE(peek(ARENA)));
    madvise(ARENA, PAGE, MADV_DOFORK);
    madvise(ARENA + PAGE, PAGE, MADV_KEEPONFORK);
    IN_CHILD(show_arena(), CHECK(peek(ARENA) == 1 && peek(ARENA + PAGE) == 1));
}

CASE(sync_errors)
{
    map_file(0, MAP_SHARED, make_file("file", 2 * PAGE));
    map_at(3, 1, PROT_NONE);
    for (int flags = 0; flags < 10; flags++)
        SHOW(msync(ARENA, PAGE, flags));
    FAILS(EINVAL, msync(ARENA + 1, PAGE, MS_SYNC));
    FAILS(ENOMEM, msync(ARENA, 4 * PAGE, MS_SYNC));
    SHOW(msync(ARENA, 4 * PAGE, MS_ASYNC));
    SHOW(msync(ARENA + 3 * PAGE, 1, MS_SYNC));
    SHOW(msync(UNMAPPED, 0, MS_SYNC));
    SHOW(msync(KERNEL, PAGE, MS_SYNC));
    SHOW(msync(ARENA, -1, MS_SYNC));
    SHOW(msync(ARENA, -PAGE, MS_SYNC));
    mlock(ARENA + PAGE, 1);
    FAILS(EBUSY, msync(ARENA, 2 * PAGE, MS_SYNC | MS_INVALIDATE));
    SHOW(msync(ARENA - PAGE, 4 * PAGE, MS_INVALIDATE));
    SHOW(msync(ARENA, PAGE, MS_INVALIDATE));
}

CASE(mincore_errors)
{
    unsigned char vector[8] = {9, 9, 9, 9};
    poke(map_at(0, 2, RW), 1);
    FAILS(EINVAL, mincore(ARENA + 1, PAGE, vector));
    FAILS(EFAULT, mincore(ARENA, PAGE, NULL));
    FAILS(ENOMEM, mincore(UNMAPPED, PAGE, vector));
    SHOW(mincore(ARENA, PAGE, (void *)KERNEL));
    SHOW(mincore(UNMAPPED, PAGE, (void *)KERNEL));
    SHOW(mincore(UNMAPPED, PAGE, NULL));
    SHOW(mincore(KERNEL, PAGE, vector));
    SHOW(mincore(ARENA, -1, vector));
    SHOW(mincore(UNMAPPED, 0, NULL));
    FAILS(ENOMEM, mincore(ARENA, 2 * PAGE + 1, vector));
    say("%d %d %d", vector[0], vector[1], vector[2]);
}

CASE(mincore_follows_touches)
{
    char *pages = map_at(0, 6, RW);
    show_resident(pages, 6);
    poke(pages + PAGE, 1);
    peek(pages + 3 * PAGE);
    show_resident(pages, 6);
    IN_CHILD(show_resident(pages, 6));
    mprotect(pages, 6 * PAGE, PROT_NONE);
    show_resident(pages, 6);
    madvise(pages, 2 * PAGE, MADV_DONTNEED);
    show_resident(pages, 6);
}

CASE(mincore_of_files)
{
    int file = make_file("file", PAGE);
    CHECK(ftruncate(file, 5 * PAGE) == 0 && pwrite(file, "x", 1, 2 * PAGE) == 1);
    char *pages = mmap(NULL, 6 * PAGE, RW, MAP_SHARED, file, 0), byte;
    show_resident(pages, 6);
    CHECK(pread(file, &byte, 1, PAGE) == 1);
    peek(pages + 4 * PAGE);
    show_resident(pages, 6);
}
