/* munmap and mprotect. */
#include "tests/linux/case.h"

CASE(unmap_errors)
{
    map_at(0, 2, RW);
    FAILS(EINVAL, munmap(ARENA + 1, PAGE));
    FAILS(EINVAL, munmap(ARENA, 0));
    FAILS(EINVAL, munmap((void *)-1, 1));
    SHOW(munmap(ARENA, -1));
    SHOW(munmap(ARENA, -PAGE));
    SHOW(munmap(ARENA, 0xB0001000));
    SHOW(munmap(KERNEL, PAGE));
    SHOW(munmap(KERNEL - PAGE, PAGE + 1));
    SHOW(munmap(NULL, PAGE));
    CHECK(munmap(UNMAPPED, PAGE) == 0);
    show_arena();
}

CASE(unmap_takes_whole_pages)
{
    memset(map_at(0, 8, RW), 1, 8 * PAGE);
    SHOW(munmap(ARENA + 2 * PAGE, 1));
    PROBE(peek(ARENA + 3 * PAGE - 1));
    PROBE(poke(ARENA + 2 * PAGE, 1));
    PROBE(peek(ARENA + 3 * PAGE));
    show_arena();
    SHOW(munmap(ARENA + PAGE, 3 * PAGE + 1));
    show_arena();
    CHECK(peek(map_at(1, 1, RW)) == 0);
    SHOW(munmap(ARENA - 4 * PAGE, 100 * PAGE));
    show_arena();
}

CASE(unmap_discards_private_changes)
{
    int file = make_file("file", PAGE);
    poke(mmap(ARENA, PAGE, RW, MAP_PRIVATE, file, 0), 'x');
    CHECK(msync(ARENA, PAGE, MS_SYNC) == 0 && munmap(ARENA, PAGE) == 0);
    CHECK(peek(mmap(ARENA, PAGE, RW, MAP_PRIVATE, file, 0)) == 'a');
}

CASE(unmap_own_code)
{
    IN_CHILD(munmap((void *)0x08048000, MB));
    IN_CHILD(munmap(KERNEL - MB, MB));
    IN_CHILD(munmap(NULL, 0xC0000000));
}

CASE(protect_errors)
{
    map_at(0, 2, RW);
    FAILS(EINVAL, mprotect(ARENA + 1, PAGE, PROT_READ));
    FAILS(ENOMEM, mprotect(UNMAPPED, PAGE, PROT_READ));
    FAILS(ENOMEM, mprotect(KERNEL, PAGE, PROT_READ));
    SHOW(mprotect(NULL, PAGE, PROT_READ));
    SHOW(mprotect(UNMAPPED, 0, PROT_READ));
    SHOW(mprotect(ARENA + 1, 0, PROT_READ));
    SHOW(mprotect(ARENA, 0, -1));
    SHOW(mprotect(ARENA, -1, PROT_READ));
    SHOW(mprotect(ARENA, -PAGE, PROT_READ));
    SHOW(mprotect(ARENA, PAGE, PROT_GROWSDOWN | PROT_GROWSUP));
    SHOW(mprotect(UNMAPPED, PAGE, PROT_GROWSUP));
    SHOW(mprotect(ARENA - PAGE, 2 * PAGE, PROT_GROWSUP));
    SHOW(mprotect(ARENA - PAGE, 2 * PAGE, PROT_GROWSDOWN));
    for (int bit = 3; bit < 32; bit++)
        SHOW(mprotect(ARENA, PAGE, RW | 1u << bit));
    show_arena();
}

CASE(protect_stops_at_a_hole)
{
    map_at(0, 2, RW);
    map_at(3, 2, RW);
    FAILS(ENOMEM, mprotect(ARENA - PAGE, 3 * PAGE, PROT_NONE));
    show_arena();
    FAILS(ENOMEM, mprotect(ARENA + PAGE, 3 * PAGE, PROT_READ));
    show_arena();
}

CASE(protect_splits_and_merges)
{
    memset(map_at(0, 6, RW), 9, 6 * PAGE);
    mprotect(ARENA + PAGE, 1, PROT_NONE);
    mprotect(ARENA + 3 * PAGE, PAGE + 1, PROT_READ);
    show_arena();
    for (volatile int page = 0; page < 6; page++) {
        PROBE(CHECK(peek(ARENA + page * PAGE) == 9));
        PROBE(poke(ARENA + page * PAGE + 5, 1));
    }
    mprotect(ARENA, 6 * PAGE, RW);
    CHECK(peek(ARENA + PAGE) == 9);
    show_arena();
}

CASE(protect_respects_the_open_mode)
{
    close(make_file("file", 2 * PAGE));
    int file = open("file", O_RDONLY);
    char *private = mmap(ARENA, PAGE, PROT_READ, MAP_PRIVATE, file, 0);
    char *shared = mmap(ARENA + PAGE, PAGE, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    FAILS(EACCES, mprotect(shared, PAGE, RW));
    FAILS(EACCES, mprotect(private, 2 * PAGE, RW));
    SHOW(mprotect(shared, PAGE, PROT_READ | PROT_EXEC));
    poke(private, 'x');
    CHECK(peek(shared) == 'a');
    show_arena();
}

CASE(protect_keeps_copy_on_write)
{
    char *pages = map_at(0, 2, RW);
    poke(pages, 1);
    peek(pages + PAGE);
    mprotect(pages, 2 * PAGE, PROT_NONE);
    IN_CHILD(mprotect(pages, 2 * PAGE, RW), poke(pages, 2), poke(pages + PAGE, 2));
    mprotect(pages, 2 * PAGE, RW);
    CHECK(peek(pages) == 1 && peek(pages + PAGE) == 0);
    poke(pages + PAGE, 3);
    CHECK(peek(map_at(4, 1, PROT_READ)) == 0);
}

CASE(protect_own_image)
{
    static const char constant[] = "constant";
    char *page = (char *)((uintptr_t)constant & -PAGE);
    PROBE(poke((char *)constant, 'C'));
    SHOW(mprotect(page, PAGE, RW));
    PROBE(poke((char *)constant, 'C'));
    CHECK(peek(constant) == 'C');
}

CASE(calls_obey_protection)
{
    int file = make_file("file", 2 * PAGE), ends[2];
    CHECK(pipe(ends) == 0);
    map_at(0, 1, RW);
    char *read_only = map_at(1, 1, PROT_READ), *closed = map_at(2, 1, PROT_NONE);
    FAILS(EFAULT, read(file, read_only, 10));
    FAILS(EFAULT, write(file, closed, 10));
    FAILS(EFAULT, write(ends[1], closed, 10));
    FAILS(EFAULT, open(closed, O_RDONLY));
    SHOW(read(file, closed, 0));
    SHOW(lseek(file, 0, SEEK_CUR));
    SHOW(pread(file, read_only - 128, 200, 0));
    SHOW(pwrite(file, read_only, 2 * PAGE, 0));
    SHOW(pread(file, ARENA, 2 * PAGE, 0));
    SHOW(read(open("/dev/zero", O_RDONLY), ARENA, 2 * PAGE));
    SHOW(write(open("/dev/null", O_WRONLY), closed, 10));
    SHOW(write(open("/dev/null", O_WRONLY), KERNEL, 10));
    SHOW(write(file, map_at(4, 1, PROT_WRITE), 10));
}
