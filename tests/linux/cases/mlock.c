/* mlock, munlock, mlockall and munlockall. */
#include "tests/linux/case.h"

/* A locked page refuses MS_INVALIDATE, which is how POSIX lets a program tell. */
static void show_locks(char *start, int pages)
{
    char marks[32];
    for (int page = 0; page < pages; page++)
        marks[page] = msync(start + page * PAGE, 1, MS_INVALIDATE) == 0 ? '-'
                      : errno == EBUSY                                  ? 'L'
                                                                        : ' ';
    say("locks: [%.*s]", pages, marks);
}

CASE(errors)
{
    void *top = (void *)(LONG_MAX - LONG_MAX % PAGE);
    map_at(0, 2, RW);
    FAILS(ENOMEM, mlock(top, 8));
    FAILS(ENOMEM, munlock(top, 8));
    FAILS(EINVAL, mlock2(ARENA, PAGE, 2));
    const size_t sizes[] = {0, 1, 3 * PAGE, 0xB0000000, -PAGE, -1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        say("size %#zx", sizes[i]);
        SHOW(mlock(ARENA, sizes[i]));
        show_locks(ARENA, 3);
        SHOW(munlock(ARENA, sizes[i]));
        SHOW(mlock(ARENA + 5, sizes[i]));
        SHOW(munlock(ARENA + 5, sizes[i]));
        SHOW(mlock(UNMAPPED, sizes[i]));
        SHOW(mlock((void *)-PAGE, sizes[i]));
        SHOW(munlock(KERNEL, sizes[i]));
        munlockall();
    }
}

CASE(takes_whole_pages_and_does_not_nest)
{
    map_at(0, 5, RW);
    CHECK(mlock(ARENA + 2 * PAGE - 1, 2) == 0 && mlock(ARENA + PAGE, PAGE) == 0);
    show_locks(ARENA, 5);
    show_resident(ARENA, 5);
    show_arena();
    CHECK(munlock(ARENA + PAGE + 9, 1) == 0 && munlock(ARENA + 4 * PAGE, 1) == 0);
    show_locks(ARENA, 5);
    show_resident(ARENA, 5);
}

CASE(what_cannot_be_supplied)
{
    SHOW(mlock(map_at(0, 1, PROT_NONE), PAGE));
    SHOW(mlock(map_at(1, 1, PROT_READ), PAGE));
    SHOW(mlock(map_at(2, 1, PROT_EXEC), PAGE));
    SHOW(mlock(mmap(ARENA + 3 * PAGE, 2 * PAGE, RW, MAP_SHARED, make_file("f", 1), 0), 2 * PAGE));
    show_locks(ARENA, 5);
    show_resident(ARENA, 5);
    mprotect(ARENA, PAGE, RW);
    show_resident(ARENA, 1);
}

CASE(on_fault)
{
    SHOW(mlock2(map_at(0, 3, RW), 3 * PAGE, MLOCK_ONFAULT));
    poke(ARENA + PAGE, 1);
    show_locks(ARENA, 3);
    show_resident(ARENA, 3);
    CHECK(mlockall(MCL_FUTURE | MCL_ONFAULT) == 0);
    show_resident(map_at(4, 2, RW), 2);
    show_locks(ARENA, 6);
}

CASE(limit)
{
    map_at(0, 8, RW);
    set_limit(RLIMIT_MEMLOCK, 3 * PAGE + 100);
    FAILS(ENOMEM, mlock(ARENA, 4 * PAGE));
    CHECK(mlock(ARENA, 2 * PAGE) == 0 && mlock(ARENA, 3 * PAGE) == 0);
    FAILS(ENOMEM, mlock(ARENA + 5 * PAGE, 1));
    FAILS(EAGAIN, mmap(NULL, PAGE, RW, ANONYMOUS | MAP_LOCKED, -1, 0));
    FAILS(ENOMEM, mlockall(MCL_CURRENT));
    munmap(ARENA, PAGE);
    CHECK(mlock(ARENA + 5 * PAGE, 1) == 0);
    set_limit(RLIMIT_MEMLOCK, 0);
    FAILS(EPERM, mlock(ARENA + PAGE, 1));
    FAILS(EPERM, mlockall(MCL_CURRENT));
    SHOW(mlock(ARENA, 0));
    SHOW(mmap(NULL, PAGE, RW, ANONYMOUS | MAP_LOCKED, -1, 0));
    SHOW(munlock(ARENA + PAGE, 1));
    SHOW(munlockall());
}

CASE(lock_all_flags)
{
    for (int flags = 0; flags < 10; flags++) {
        map_at(0, 1, RW);
        SHOW(mlockall(flags));
        map_at(1, 1, RW);
        show_locks(ARENA, 2);
        show_resident(ARENA, 2);
        CHECK(munlockall() == 0);
        show_locks(ARENA, 2);
    }
}

CASE(lock_all_covers_shared_memory_and_files)
{
    int object = shm_open("/object", O_RDWR | O_CREAT, 0600);
    CHECK(ftruncate(object, 8) == 0);
    mmap(ARENA, 8, PROT_WRITE, MAP_SHARED, object, 0);
    mmap(ARENA + PAGE, 8, PROT_READ, MAP_SHARED, make_file("file", 8), 0);
    CHECK(mlockall(MCL_CURRENT) == 0);
    FAILS(EBUSY, msync(ARENA, 8, MS_SYNC | MS_INVALIDATE));
    FAILS(EBUSY, msync(ARENA + PAGE, 8, MS_SYNC | MS_INVALIDATE));
}

CASE(future_locks_meet_the_limit)
{
    set_limit(RLIMIT_MEMLOCK, 4 * PAGE);
    CHECK(mlockall(MCL_FUTURE) == 0);
    FAILS(EAGAIN, mmap(NULL, 5 * PAGE, RW, MAP_SHARED, make_file("file", 5 * PAGE), 0));
    FAILS(ENOMEM, sbrk(6 * PAGE));
    char *heap = sbrk(2 * PAGE);
    show_resident((char *)(((uintptr_t)heap + PAGE - 1) & -PAGE), 2);
}

CASE(child_inherits_no_lock)
{
    CHECK(mlock(map_at(0, 1, RW), PAGE) == 0 && mlockall(MCL_FUTURE) == 0);
    IN_CHILD(map_at(1, 1, RW), show_locks(ARENA, 2));
    show_locks(ARENA, 2);
}
