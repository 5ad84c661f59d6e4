/* Resource limits, and the stack's growth within them. */
#include "tests/linux/case.h"

#include <alloca.h>

static void use_alternate_stack(void)
{
    static char bytes[32 * 1024];
    CHECK(sigaltstack(&(stack_t){.ss_sp = bytes, .ss_size = sizeof bytes}, NULL) == 0);
}

static int pages_granted(int protection, int flags)
{
    int count = 0;
    while (count < 2000 && mmap(NULL, PAGE, protection, flags, -1, 0) != MAP_FAILED)
        count++;
    return count;
}

CASE(defaults)
{
    const int resources[] = {RLIMIT_CPU, RLIMIT_FSIZE,   RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE,
                             RLIMIT_RSS, RLIMIT_MEMLOCK, RLIMIT_AS,   RLIMIT_LOCKS};
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit64 wide;
        uint32_t narrow[2];
        CHECK(getrlimit64(resources[i], &wide) == 0);
        CHECK(syscall(SYS_ugetrlimit, resources[i], narrow) == 0);
        say("%d: %llx %llx, %x %x", resources[i], wide.rlim_cur, wide.rlim_max, narrow[0],
            narrow[1]);
    }
}

CASE(errors)
{
    struct rlimit limit = {2 * MB, MB};
    FAILS(EINVAL, setrlimit(RLIMIT_STACK, &limit));
    FAILS(EINVAL, getrlimit(99, &limit));
    FAILS(EINVAL, getrlimit(-1, &limit));
    FAILS(EFAULT, syscall(SYS_ugetrlimit, RLIMIT_AS, NULL));
    FAILS(EFAULT, syscall(SYS_setrlimit, RLIMIT_AS, NULL));
    FAILS(EFAULT, syscall(SYS_prlimit64, 0, RLIMIT_AS, UNMAPPED, NULL));
    FAILS(ESRCH, prlimit(30000, RLIMIT_AS, NULL, &limit));
    CHECK(setrlimit(RLIMIT_STACK, &(struct rlimit){MB, MB}) == 0);
    FAILS(EPERM, setrlimit(RLIMIT_STACK, &(struct rlimit){MB, 2 * MB}));
    FAILS(EPERM, setrlimit(RLIMIT_NOFILE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}));
    CHECK(syscall(SYS_setrlimit, RLIMIT_AS, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) == 0);
    IN_CHILD(getrlimit(RLIMIT_STACK, &limit), CHECK(limit.rlim_max == MB));
}

CASE(of_another_process)
{
    struct rlimit limit = {MB, MB};
    pid_t child = SPAWN(sleep(1), SHOW(mmap(NULL, MB, RW, ANONYMOUS, -1, 0)));
    SHOW(prlimit(child, RLIMIT_AS, &limit, &limit));
    show_ending(child);
}

CASE(a_child_of_vfork_has_limits_of_its_own)
{
    static volatile int childs_result;
    const struct rlimit tight = {16 * MB, RLIM_INFINITY};
    pid_t parent = getpid();
    if (vfork() == 0) {
        setrlimit(RLIMIT_AS, &tight);
        childs_result = mmap(NULL, 32 * MB, RW, ANONYMOUS, -1, 0) != MAP_FAILED;
        _exit(0);
    }
    CHECK(!childs_result);
    CHECK(mmap(NULL, 32 * MB, RW, ANONYMOUS, -1, 0) != MAP_FAILED);
    if (vfork() == 0) {
        prlimit(parent, RLIMIT_AS, &tight, NULL);
        childs_result = mmap(NULL, 32 * MB, RW, ANONYMOUS, -1, 0) != MAP_FAILED;
        _exit(0);
    }
    CHECK(childs_result);
    FAILS(ENOMEM, mmap(NULL, 32 * MB, RW, ANONYMOUS, -1, 0));
}

CASE(address_space)
{
    set_limit(RLIMIT_AS, 4 * MB + 100);
    IN_CHILD(SHOW(pages_granted(PROT_NONE, ANONYMOUS)));
    IN_CHILD(SHOW(pages_granted(RW, MAP_SHARED | MAP_ANONYMOUS)));
    FAILS(ENOMEM, sbrk(4 * MB));
    FAILS(ENOMEM, mremap(map_at(0, 4, RW), 4 * PAGE, 4 * MB, MREMAP_MAYMOVE));
    use_alternate_stack();
    PROBE(poke(KERNEL - 5 * MB, 1));
    SHOW(pages_granted(RW, ANONYMOUS));
    SHOW(mmap(ARENA, 4 * PAGE, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0));
    SHOW(mmap(ARENA, 5 * PAGE, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0));
    SHOW(mremap(ARENA, 4 * PAGE, 4 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, ARENA + MB));
    show_arena();
}

CASE(data)
{
    set_limit(RLIMIT_DATA, MB);
    IN_CHILD(SHOW(pages_granted(RW, ANONYMOUS)));
    IN_CHILD(SHOW(pages_granted(PROT_READ, ANONYMOUS)));
    IN_CHILD(SHOW(pages_granted(RW, MAP_SHARED | MAP_ANONYMOUS)));
    FAILS(ENOMEM, mprotect(map_at(0, 512, PROT_READ), 2 * MB, RW));
    SHOW(mmap(NULL, 2 * MB, RW, ANONYMOUS | MAP_GROWSDOWN, -1, 0));
    while (sbrk(1000) != (void *)-1)
        continue;
    SHOW(sbrk(0));
    set_limit(RLIMIT_DATA, 0);
    SHOW(sbrk(-PAGE));
    SHOW(sbrk(2 * PAGE));
}

CASE(stack_grows_to_its_limit)
{
    use_alternate_stack();
    PROBE(poke(KERNEL - 3 * MB, 1));
    show_maps(ARENA, KERNEL);
    PROBE(peek(KERNEL - 8 * MB));
    PROBE(peek(KERNEL - 8 * MB - 1));
    set_limit(RLIMIT_STACK, 20 * MB + 100);
    PROBE(poke(KERNEL - 20 * MB, 1));
    PROBE(poke(KERNEL - 20 * MB - 1, 1));
    set_limit(RLIMIT_STACK, MB);
    PROBE(poke(KERNEL - 10 * MB, 1));
    show_maps(ARENA, KERNEL);
}

static int recurse(int depth)
{
    volatile char frame[100] = {1};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

CASE(stack_overflow)
{
    IN_CHILD(recurse(0));
    IN_CHILD(catch_faults(), recurse(0));
    use_alternate_stack();
    PROBE(recurse(0));
    PROBE(poke(alloca(9 * MB), 1));
}

CASE(calls_grow_the_stack)
{
    SHOW(read(make_file("file", PAGE), KERNEL - MB, 10));
    SHOW(read(make_file("file", PAGE), KERNEL - 9 * MB, 10));
    SHOW(mprotect(KERNEL - 2 * MB, PAGE, RW));
    SHOW(mlock(KERNEL - 2 * MB, PAGE));
    show_maps(ARENA, KERNEL);
}

CASE(guard_gap)
{
    char *neighbour = mmap(KERNEL - 4 * MB, PAGE, RW, ANONYMOUS, -1, 0);
    PROBE(peek(neighbour + PAGE + MB));
    PROBE(peek(neighbour + PAGE + MB - 1));
    SHOW(mmap(neighbour + PAGE, PAGE, RW, ANONYMOUS, -1, 0));
    mprotect(neighbour, PAGE, PROT_NONE);
    PROBE(peek(neighbour + PAGE));
    show_maps(ARENA, KERNEL);
}

CASE(mapping_that_grows_down)
{
    char *top = mmap(ARENA, PAGE, RW, ANONYMOUS | MAP_GROWSDOWN, -1, 0);
    PROBE(poke(top - 1, 1));
    PROBE(poke(top - 2 * MB, 1));
    PROBE(poke(top - 9 * MB, 1));
    SHOW(mprotect(top - PAGE, PAGE, PROT_READ | PROT_GROWSDOWN));
    PROBE(poke(top - 3 * MB, 1));
    show_arena();
}

CASE(split_stack)
{
    poke(KERNEL - MB, 1);
    SHOW(mprotect(KERNEL - MB / 2, PAGE, PROT_NONE));
    SHOW(munmap(KERNEL - MB / 4, PAGE));
    show_maps(ARENA, KERNEL);
    PROBE(poke(KERNEL - MB / 4, 1));
    PROBE(poke(KERNEL - 8 * MB - MB / 4, 1));
    PROBE(poke(KERNEL - 9 * MB, 1));
}

CASE(exec_with_other_stack_limits)
{
    const rlim_t sizes[] = {64 * 1024, MB, 64 * MB, RLIM_INFINITY};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        IN_CHILD(set_limit(RLIMIT_STACK, sizes[i]),
                 execl("/proc/self/exe", "limits", "layout", NULL));
}

CASE(layout)
{
    SHOW(mmap(NULL, PAGE, RW, ANONYMOUS, -1, 0));
    show_maps(NULL, KERNEL);
}

CASE(file_size)
{
    int file = make_file("file", 0);
    set_limit(RLIMIT_FSIZE, 10);
    SHOW(write(file, "0123456789abcdef", 16));
    IN_CHILD(write(file, "x", 1));
    signal(SIGXFSZ, SIG_IGN);
    FAILS(EFBIG, write(file, "x", 1));
    FAILS(EFBIG, ftruncate(file, 11));
}

CASE(descriptors_and_processes)
{
    set_limit(RLIMIT_NOFILE, 5);
    SHOW(dup(0));
    SHOW(pipe((int[2]){0}));
    SHOW(dup(0));
    FAILS(EMFILE, dup(0));
    FAILS(EBADF, dup2(0, 5));
    FAILS(EINVAL, fcntl(0, F_DUPFD, 5));
    set_limit(RLIMIT_NPROC, 1);
    FAILS(EAGAIN, fork());
}

CASE(processor_time)
{
    IN_CHILD(set_limit(RLIMIT_CPU, 1); while (true) continue);
}
