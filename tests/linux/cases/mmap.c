/* mmap: its errors, its flags, and where it puts things. */
#include "tests/linux/case.h"

CASE(bad_lengths)
{
    FAILS(EINVAL, mmap(NULL, 0, RW, ANONYMOUS, -1, 0));
    const size_t lengths[] = {-1, -PAGE + 1, -PAGE, 0xC0000000, 0xBFFFF000, 0x80000000, 0x7FF00000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        say("length %#zx", lengths[i]);
        IN_CHILD(SHOW(mmap(NULL, lengths[i], PROT_NONE, ANONYMOUS, -1, 0)));
        IN_CHILD(SHOW(mmap(ARENA, lengths[i], PROT_NONE, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0)));
    }
}

CASE(sharing_type)
{
    int file = make_file("file", PAGE);
    for (int type = 0; type < 16; type++) {
        say("type %d", type);
        SHOW(mmap(NULL, PAGE, RW, type | MAP_ANONYMOUS, -1, 0));
        SHOW(mmap(NULL, PAGE, RW, type, file, 0));
    }
    FAILS(EINVAL, mmap(NULL, PAGE, RW, ~0, file, 0));
}

CASE(each_flag_bit)
{
    int file = make_file("file", PAGE);
    for (int bit = 4; bit < 32; bit++) {
        int flag = 1u << bit;
        say("flag %#x", flag);
        SHOW(mmap(ARENA, PAGE, RW, ANONYMOUS | flag, -1, 0));
        munmap(ARENA, PAGE);
        SHOW(mmap(ARENA, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS | flag, -1, 0));
        munmap(ARENA, PAGE);
        SHOW(mmap(ARENA, PAGE, RW, MAP_PRIVATE | flag, file, 0));
        munmap(ARENA, PAGE);
        SHOW(mmap(ARENA, PAGE, RW, MAP_SHARED_VALIDATE | flag, file, 0));
        munmap(ARENA, PAGE);
    }
}

CASE(each_protection)
{
    for (volatile int protection = 0; protection < 8; protection++) {
        char *page = map_at(2 * protection, 1, protection);
        PROBE(peek(page));
        PROBE(poke(page, 1));
        PROBE(peek(page));
    }
    map_at(20, 1, PROT_READ | 0x1230);
    show_arena();
}

CASE(descriptors)
{
    int ends[2];
    close(make_file("file", PAGE));
    CHECK(pipe(ends) == 0);
    FAILS(EBADF, mmap(NULL, PAGE, RW, MAP_SHARED, -1, 0));
    FAILS(EBADF, mmap(NULL, PAGE, RW, MAP_PRIVATE, 99, 0));
    FAILS(ENODEV, mmap(NULL, PAGE, PROT_READ, MAP_SHARED, ends[0], 0));
    SHOW(mmap(NULL, 0, RW, MAP_PRIVATE, 99, 0));
    SHOW(mmap(NULL, PAGE, RW, ANONYMOUS, 99, 0));
    SHOW(mmap(NULL, PAGE, RW, MAP_SHARED, ends[0], 0));
    SHOW(mmap(NULL, PAGE, RW, MAP_SHARED, ends[1], 0));
    SHOW(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open(".", O_RDONLY), 0));
    SHOW(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("file", O_PATH), 0));
    SHOW(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("/dev/null", O_RDWR), 0));
    SHOW(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("/dev/urandom", O_RDONLY), 0));
    SHOW(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("/dev/tty", O_RDWR), 0));
    SHOW(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("/proc/self/maps", O_RDONLY), 0));
}

CASE(open_modes)
{
    const int modes[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDWR | O_APPEND};
    close(make_file("file", PAGE));
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        int file = open("file", modes[i]);
        for (int protection = 0; protection < 5; protection++) {
            say("mode %#o, protection %d", modes[i], protection);
            SHOW(mmap(ARENA, PAGE, protection, MAP_SHARED | MAP_FIXED, file, 0));
            SHOW(mmap(ARENA, PAGE, protection, MAP_PRIVATE | MAP_FIXED, file, 0));
        }
    }
}

CASE(offsets)
{
    int file = make_file("file", 3 * PAGE);
    FAILS(EINVAL, mmap(NULL, PAGE, RW, MAP_SHARED, file, 1));
    SHOW(peek(mmap(NULL, PAGE, RW, MAP_SHARED, file, 2 * PAGE)));
    SHOW(mmap(NULL, PAGE, RW, ANONYMOUS, -1, 5 * PAGE));
    SHOW(mmap(ARENA, PAGE, RW, MAP_SHARED, file, -PAGE));
    SHOW(mmap64(ARENA + 2 * PAGE, PAGE, RW, MAP_SHARED, file, 1LL << 40));
    PROBE(peek(ARENA + 2 * PAGE));
    for (uint32_t index = -3; index; index++) {
        SHOW(syscall(SYS_mmap2, 0, 2 * PAGE, RW, MAP_SHARED, file, index));
        SHOW(syscall(SYS_mmap2, 0, 2 * PAGE, RW, ANONYMOUS, -1, index));
    }
    SHOW(mmap(NULL, -PAGE, RW, MAP_SHARED, file, -PAGE));
    show_arena();
}

static long old_mmap(void *address, size_t length, int flags, int file, uint32_t offset)
{
    uint32_t arguments[] = {(uint32_t)address, length, RW, flags, file, offset};
    return syscall(SYS_mmap, arguments);
}

CASE(old_call)
{
    int file = make_file("file", 3 * PAGE);
    FAILS(EFAULT, syscall(SYS_mmap, NULL));
    FAILS(EINVAL, old_mmap(NULL, PAGE, MAP_SHARED, file, 100));
    SHOW(old_mmap(NULL, PAGE, ANONYMOUS, -1, 100));
    SHOW(old_mmap(NULL, 0, ANONYMOUS, -1, 0));
    SHOW(old_mmap(NULL, PAGE, MAP_PRIVATE, -1, 0));
    SHOW(old_mmap(NULL, 1, ANONYMOUS, -1, 0));
    SHOW(old_mmap(ARENA, PAGE, MAP_SHARED | MAP_FIXED, file, PAGE));
    CHECK(peek(ARENA) == 'b');
}

CASE(hints)
{
    const uintptr_t hints[] = {1,          0xFFF,      0x1000,     0xF000,     0x10000,
                               0x08048000, 0x50000123, 0x50000000, 0x4FFFF000, 0xBF000000,
                               0xBFF00000, 0xBFFFF000, 0xC0000000, 0xFFFFF000, 0xFFFFFFFF};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        say("%#x: %p", hints[i], mmap((void *)hints[i], 2 * PAGE, RW, ANONYMOUS, -1, 0));
}

CASE(lowest_gap_is_reused)
{
    char *start = mmap(NULL, 10 * PAGE, RW, ANONYMOUS, -1, 0);
    CHECK(start == (char *)0x40000000);
    munmap(start + PAGE, PAGE);
    munmap(start + 4 * PAGE, 3 * PAGE);
    const int sizes[] = {2, 4, 1, 1, 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        SHOW(mmap(NULL, sizes[i] * PAGE - 1, RW, ANONYMOUS, -1, 0));
}

CASE(fixed)
{
    const uintptr_t places[] = {0, 1, 0xF000, 0x10000, 0x50000001, 0xC0000000, 0xC0000001, -PAGE};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        void *place = (void *)places[i];
        say("at %p", place);
        SHOW(mmap(place, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0));
        SHOW(mmap(place, PAGE, RW, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));
    }
    FAILS(ENOMEM, mmap(KERNEL - PAGE, 2 * PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0));
}

CASE(fixed_replaces_whole_pages)
{
    memset(map_at(0, 4, RW), 7, 4 * PAGE);
    SHOW(mmap(ARENA + PAGE, PAGE + 1, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0));
    CHECK(peek(ARENA) == 7 && peek(ARENA + 3 * PAGE - 1) == 0 && peek(ARENA + 3 * PAGE) == 7);
    FAILS(EEXIST, mmap(ARENA - PAGE, 2 * PAGE, RW, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));
    SHOW(mmap(ARENA, PAGE, RW, ANONYMOUS | MAP_FIXED | MAP_FIXED_NOREPLACE, -1, 0));
    SHOW(mmap(ARENA, PAGE, RW, MAP_PRIVATE | MAP_FIXED, 99, 0));
    SHOW(mmap(ARENA, PAGE, RW, MAP_ANONYMOUS | MAP_FIXED, -1, 0));
    CHECK(peek(ARENA) == 7);
    show_arena();
}

CASE(populate)
{
    show_resident(mmap(NULL, 3 * PAGE, RW, ANONYMOUS, -1, 0), 3);
    show_resident(mmap(NULL, 3 * PAGE, RW, ANONYMOUS | MAP_POPULATE, -1, 0), 3);
    show_resident(mmap(NULL, 3 * PAGE, PROT_READ, ANONYMOUS | MAP_POPULATE, -1, 0), 3);
    show_resident(mmap(NULL, 3 * PAGE, PROT_NONE, ANONYMOUS | MAP_POPULATE, -1, 0), 3);
    show_resident(mmap(NULL, 3 * PAGE, RW, ANONYMOUS | MAP_POPULATE | MAP_NONBLOCK, -1, 0), 3);
    show_resident(mmap(NULL, 3 * PAGE, RW, ANONYMOUS | MAP_LOCKED, -1, 0), 3);
    int file = make_file("file", PAGE);
    show_resident(mmap(NULL, 3 * PAGE, RW, MAP_SHARED | MAP_POPULATE, file, 0), 3);
}

CASE(overcommit)
{
    const size_t huge = 600 * MB;
    int file = make_file("file", PAGE);
    IN_CHILD(SHOW(mmap(NULL, huge, RW, ANONYMOUS, -1, 0)));
    IN_CHILD(SHOW(mmap(NULL, huge, RW, ANONYMOUS | MAP_NORESERVE, -1, 0)));
    IN_CHILD(SHOW(mmap(NULL, huge, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
    IN_CHILD(SHOW(mmap(NULL, huge, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)));
    IN_CHILD(SHOW(mmap(NULL, huge, RW, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)));
    IN_CHILD(SHOW(mmap(NULL, huge, RW, MAP_SHARED, file, 0)));
    IN_CHILD(SHOW(mmap(NULL, huge, RW, MAP_PRIVATE, file, 0)));
    IN_CHILD(SHOW(mprotect(mmap(NULL, huge, PROT_READ, ANONYMOUS, -1, 0), huge, RW)));
    IN_CHILD(SHOW(mremap(map_at(0, 1, RW), PAGE, huge, MREMAP_MAYMOVE)));
    IN_CHILD(SHOW(sbrk(huge)));
    int granted = 0;
    while (mmap(NULL, 100 * MB, RW | (granted % 2 ? PROT_EXEC : 0), ANONYMOUS, -1, 0) != MAP_FAILED)
        granted++;
    say("%d times 100 MB, then %s", granted, strerrorname_np(errno));
    IN_CHILD(say("a process larger than RAM forks"));
    CHECK(mprotect((void *)0x40000000, granted * 100 * MB, RW) == 0);
    FAILS(ENOMEM, fork()); /* but not with one region that is */
}

CASE(too_many_regions)
{
    int file = make_file("file", PAGE), count = 0;
    char *three = map_at(-8, 3, RW);
    while (mmap(ARENA + count * PAGE, PAGE, RW, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED)
        count++;
    say("%d regions, then %s", count, strerrorname_np(errno));
    FAILS(ENOMEM, munmap(three + PAGE, PAGE));
    FAILS(ENOMEM, mprotect(three + PAGE, PAGE, PROT_READ));
    SHOW(mlock(three + PAGE, PAGE));
    SHOW(madvise(three + PAGE, PAGE, MADV_DONTFORK));
    SHOW(mremap(ARENA, PAGE, 2 * PAGE, MREMAP_MAYMOVE));
    SHOW(munmap(three, PAGE));
    SHOW(munmap(ARENA, count * PAGE));
    SHOW(mmap(NULL, PAGE, RW, ANONYMOUS, -1, 0));
}

CASE(zero_device)
{
    int zero = open("/dev/zero", O_RDWR);
    char *private = mmap(ARENA, 2 * PAGE, RW, MAP_PRIVATE, zero, 0);
    char *shared = mmap(ARENA + 4 * PAGE, 2 * PAGE, RW, MAP_SHARED, zero, 0);
    char *other = mmap(ARENA + 8 * PAGE, 2 * PAGE, RW, MAP_SHARED, zero, 0);
    IN_CHILD(poke(private, 1), poke(shared, 2));
    CHECK(peek(private) == 0 && peek(shared) == 2 && peek(other) == 0);
    SHOW(mmap(NULL, PAGE, RW, MAP_SHARED, open("/dev/zero", O_RDONLY), 0));
    show_maps(shared, other + PAGE);
}

CASE(shared_zeros)
{
    char *shared = mmap(ARENA, 3 * PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    IN_CHILD(poke(shared + PAGE, 5), IN_CHILD(poke(shared + 2 * PAGE, 6)));
    CHECK(peek(shared) == 0 && peek(shared + PAGE) == 5 && peek(shared + 2 * PAGE) == 6);
    munmap(shared + PAGE, PAGE);
    show_arena();
}

CASE(code_can_be_generated)
{
    const unsigned char returns_42[] = {0xB8, 42, 0, 0, 0, 0xC3};
    char *code = memcpy(map_at(0, 1, RW), returns_42, sizeof returns_42);
    CHECK(mprotect(code, PAGE, PROT_READ | PROT_EXEC) == 0 && ((int (*)(void))code)() == 42);
    CHECK(mprotect(code, PAGE, RW) == 0);
    code[1] = 43;
    PROBE(SHOW(((int (*)(void))code)()));
    mprotect(code, PAGE, PROT_NONE);
    PROBE(((int (*)(void))code)());
}
