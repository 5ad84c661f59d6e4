/* A mapped file agrees with read, write and ftruncate, and ends where the file does. */
#include "tests/linux/case.h"

static char *map(int flags, int pages, int file)
{
    char *start = mmap(NULL, pages * PAGE, RW, flags, file, 0);
    CHECK(start != MAP_FAILED);
    return start;
}

static int byte_at(int file, off_t offset)
{
    unsigned char byte;
    return pread(file, &byte, 1, offset) == 1 ? byte : -1;
}

CASE(shared_is_the_file)
{
    int file = make_file("file", 2 * PAGE);
    char *one = map(MAP_SHARED, 2, file), *two = map(MAP_SHARED, 2, open("file", O_RDWR));
    poke(one + 5, 'x');
    CHECK(peek(two + 5) == 'x' && byte_at(file, 5) == 'x');
    CHECK(pwrite(file, "yz", 2, PAGE - 1) == 2 && peek(one + PAGE - 1) == 'y');
    IN_CHILD(CHECK(peek(two + PAGE) == 'z'), poke(two, 'c'));
    CHECK(munmap(one, 2 * PAGE) == 0 && munmap(two, 2 * PAGE) == 0 && byte_at(file, 0) == 'c');
}

CASE(private_follows_the_file_until_written)
{
    int file = make_file("file", 3 * PAGE);
    char *view = map(MAP_PRIVATE, 3, file);
    peek(view);
    poke(view + PAGE + 1, 'x');
    for (int page = 0; page < 3; page++) {
        CHECK(pwrite(file, "N", 1, page * PAGE) == 1);
        SHOW(peek(view + page * PAGE));
    }
    CHECK(byte_at(file, PAGE + 1) == 'b');
    IN_CHILD(CHECK(peek(view + PAGE + 1) == 'x'), poke(view, 'k'));
    CHECK(peek(view) == 'N');
}

CASE(past_the_end)
{
    int file = make_file("file", PAGE + 100);
    for (volatile int flags = MAP_SHARED; flags <= MAP_PRIVATE; flags++) {
        char *view = map(flags, 3, file);
        CHECK(peek(view + PAGE + 99) == 'b' && peek(view + 2 * PAGE - 1) == 0);
        PROBE(peek(view + 2 * PAGE));
        PROBE(poke(view + 2 * PAGE + 7, 1));
        FAILS(EFAULT, write(file, view + 2 * PAGE, 1));
        FAILS(EFAULT, pread(file, view + 2 * PAGE, 1, 0));
        IN_CHILD(peek(view + 2 * PAGE));
        mprotect(view, 3 * PAGE, PROT_READ);
        PROBE(poke(view + 2 * PAGE, 1));
    }
    PROBE(peek(map(MAP_SHARED, 1, make_file("empty", 0))));
}

CASE(tail_of_the_last_page)
{
    int file = make_file("file", 100);
    char *view = map(MAP_SHARED, 1, file);
    poke(view + 200, 'x');
    SHOW(msync(view, PAGE, MS_SYNC));
    CHECK(lseek(file, 0, SEEK_END) == 100 && byte_at(file, 200) == -1);
    munmap(view, PAGE);
    SHOW(peek(map(MAP_SHARED, 1, file) + 200));
    CHECK(ftruncate(file, 300) == 0);
    SHOW(byte_at(file, 200));
}

CASE(shrinking_takes_pages_away)
{
    int file = make_file("file", 3 * PAGE);
    char *shared = map(MAP_SHARED, 3, file), *private = map(MAP_PRIVATE, 3, file);
    peek(shared + 2 * PAGE);
    poke(private + PAGE + 50, 'x');
    poke(private + 2 * PAGE, 'x');
    IN_CHILD(CHECK(ftruncate(file, PAGE + 10) == 0));
    CHECK(peek(shared + PAGE + 9) == 'b' && peek(shared + PAGE + 10) == 0);
    SHOW(peek(private + PAGE + 50));
    PROBE(peek(shared + 2 * PAGE));
    PROBE(peek(private + 2 * PAGE));
    CHECK(ftruncate(file, 3 * PAGE) == 0);
    CHECK(peek(shared + 2 * PAGE) == 0 && peek(private + 2 * PAGE) == 0);
    close(open("file", O_WRONLY | O_TRUNC));
    PROBE(peek(shared));
}

CASE(growing_brings_pages)
{
    int file = make_file("file", 0);
    char *view = map(MAP_SHARED, 4, file);
    PROBE(peek(view));
    CHECK(write(file, "x", 1) == 1 && peek(view) == 'x');
    CHECK(pwrite(file, "y", 1, 2 * PAGE) == 1 && peek(view + PAGE) == 0);
    PROBE(peek(view + 3 * PAGE));
    CHECK(posix_fallocate(file, 0, 4 * PAGE) == 0);
    poke(view + 3 * PAGE, 'z');
    CHECK(byte_at(file, 3 * PAGE) == 'z');
}

static int file_to_grow;

static void grow_file(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    CHECK(ftruncate(file_to_grow, (char *)info->si_addr - ARENA + 1) == 0);
}

CASE(handler_repairs_a_bus_error)
{
    file_to_grow = make_file("file", 0);
    mmap(ARENA, 8 * PAGE, RW, MAP_SHARED, file_to_grow, 0);
    handle(SIGBUS, grow_file, 0);
    poke(ARENA + 5 * PAGE + 3, 'x');
    CHECK(byte_at(file_to_grow, 5 * PAGE + 3) == 'x');
}

CASE(outlives_its_descriptor_and_name)
{
    int file = make_file("file", 2 * PAGE);
    mmap(ARENA, 2 * PAGE, RW, MAP_SHARED, file, 0);
    close(file);
    CHECK(mkdir("folder", 0700) == 0 && rename("file", "folder/new name") == 0);
    show_arena();
    CHECK(unlink("folder/new name") == 0 && peek(ARENA + PAGE) == 'b');
    show_arena();
}

CASE(pieces_keep_their_offsets)
{
    int file = make_file("file", 8 * PAGE);
    mmap(ARENA, 7 * PAGE, RW, MAP_PRIVATE, file, PAGE);
    munmap(ARENA, PAGE);
    munmap(ARENA + 2 * PAGE, PAGE);
    mprotect(ARENA + 4 * PAGE, PAGE, PROT_READ);
    map_at(5, 1, RW);
    show_arena();
    CHECK(peek(ARENA + PAGE) == 'c' && peek(ARENA + 4 * PAGE) == 'f');
    CHECK(peek(ARENA + 6 * PAGE) == 'h');
    mmap(ARENA + 2 * PAGE, PAGE, RW, MAP_PRIVATE | MAP_FIXED, file, 3 * PAGE);
    show_arena();
}

CASE(read_and_write_through_the_same_file)
{
    int file = make_file("file", 3 * PAGE);
    char *view = map(MAP_SHARED, 3, file);
    SHOW(pread(file, view, PAGE, PAGE));
    SHOW(pwrite(file, view + 2 * PAGE, PAGE, 3 * PAGE));
    CHECK(byte_at(file, 0) == 'b' && byte_at(file, 3 * PAGE) == 'c');
}

CASE(sparse_file)
{
    int file = open("file", O_RDWR | O_CREAT | O_LARGEFILE, 0600);
    struct stat64 status;
    SHOW(ftruncate64(file, 3LL << 29));
    char *view = mmap64(NULL, PAGE, RW, MAP_SHARED, file, (3LL << 29) - PAGE);
    poke(view, 'x');
    CHECK(fstat64(file, &status) == 0);
    say("%lld bytes in %lld blocks", status.st_size, status.st_blocks);
    SHOW(ftruncate64(file, 5LL << 30));
    SHOW(pwrite64(file, "y", 1, 9LL << 29));
    PROBE(SHOW(peek(mmap64(NULL, PAGE, RW, MAP_SHARED, file, 9LL << 29))));
}

static void show_changed_times(int file, const char *after)
{
    static struct stat before;
    struct stat now;
    CHECK(fstat(file, &now) == 0);
    say("%s: access %d, modification %d, change %d", after, now.st_atime != before.st_atime,
        now.st_mtime != before.st_mtime, now.st_ctime != before.st_ctime);
    before = now;
    sleep(2);
}

CASE(times)
{
    int file = make_file("file", PAGE);
    show_changed_times(file, "creation");
    char *view = map(MAP_SHARED, 1, file);
    show_changed_times(file, "mmap");
    poke(view, 1);
    msync(view, PAGE, MS_SYNC);
    show_changed_times(file, "a store");
    CHECK(write(file, "x", 1) == 1);
    show_changed_times(file, "write");
    byte_at(file, 0);
    show_changed_times(file, "read");
    byte_at(file, 0);
    show_changed_times(file, "another read");
    CHECK(ftruncate(file, 5) == 0);
    show_changed_times(file, "ftruncate");
    CHECK(fchmod(file, 0600) == 0);
    show_changed_times(file, "fchmod");
    CHECK(link("file", "other") == 0);
    show_changed_times(file, "link");
}
