/* Every system call, with bad pointers, wrapping lengths and nonsense in any order. */
#include "tests/hostile/hostile.h"

#define CALL_COUNT 460

static pid_t supervisor;
static int known_calls[CALL_COUNT], known_count;

/* Three usable pages of awkward words, then a read-only one, then a hole. */
static void furnish(void)
{
    int ends[2];
    uint32_t *words = (uint32_t *)map_at(0, 4, RW);
    for (int i = 0; i < PAGE; i++)
        words[i] = random_below(3) ? awkward_word() : (uint32_t)(ARENA + random_below(4 * PAGE));
    mprotect(ARENA + 3 * PAGE, PAGE, PROT_READ);

    close(1), close(2); /* the supervisor's report is not to be scribbled on */
    CHECK(pipe(ends) == 0);
    int file = open("file", O_RDWR | O_CREAT, 0700);
    ftruncate(file, 2 * PAGE);
    mmap(ARENA + 8 * PAGE, 4 * PAGE, RW, MAP_SHARED, file, 0);
    mkdir("folder", 0700);
    open("folder", O_RDONLY);
    open("/proc/self/maps", O_RDONLY);
    open("/proc/self/pagewalk", O_RDONLY);
    open("/dev/zero", O_RDWR);
}

static uint32_t argument(void)
{
    static const char *const paths[] = {
        "file",       "folder", "folder/inner",    "other", "folder/../other", "folder/inner/deep",
        "/tmp/file/", "",       "/proc/self/statm"};
    switch (random_below(8)) {
    case 0:
    case 1:
        return random_below(9);
    case 2:
        return (uint32_t)ARENA + random_below(14) * PAGE;
    case 3:
        return (uint32_t)ARENA + random_below(14) * PAGE - random_below(20);
    case 4:
        return (uint32_t)RANDOM_ITEM(paths);
    case 5:
        return random_below(2) ? (uint32_t)AT_FDCWD : random_below(5) * PAGE;
    default:
        return awkward_word();
    }
}

static void call(int number)
{
    long words[6];
    for (int i = 0; i < 6; i++)
        words[i] = argument();
    bool names_process = number == SYS_kill || number == SYS_tkill || number == SYS_tgkill ||
                         number == SYS_rt_sigqueueinfo || number == SYS_rt_tgsigqueueinfo ||
                         number == SYS_prlimit64;
    if (names_process && (words[0] == -1 || labs(words[0]) == supervisor || words[0] == 1))
        return;
    pid_t self = getpid();
    syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    if (getpid() != self)
        _exit(0);
}

static void interrupt(int number)
{
    (void)number;
}

/* NUMBER is the one call to make, or -1 for any. A timer cuts short the calls that wait. */
static void make_calls(int seed, int number, int count)
{
    random_seed(seed);
    furnish();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    ualarm(200, 200);
    while (count--)
        call(number < 0 ? known_calls[random_below(known_count)] : number);
}

static void find_known_calls(void)
{
    supervisor = getpid();
    exit_on_faults();
    for (int number = 0; number < CALL_COUNT; number++) {
        int status =
            SACRIFICE(_exit(syscall(number, -9, -9, -9, -9, -9, -9) < 0 && errno == ENOSYS));
        if (status != 1 << 8)
            known_calls[known_count++] = number;
    }
    CHECK(known_count > 100);
}

CASE(numbers_out_of_range)
{
    const long numbers[] = {-1, -512, INT_MIN, INT_MAX, 1000, 0x40000001, 0x10000 + SYS_exit};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        FAILS(ENOSYS, syscall(numbers[i]));
}

CASE(each_with_bad_arguments)
{
    find_known_calls();
    for (int i = 0; i < known_count; i++)
        for (int round = 0; round < 3; round++)
            SACRIFICE(make_calls(i * 3 + round, known_calls[i], 150));
}

CASE(all_in_random_order)
{
    int first = extra_words[0] ? atoi(extra_words[0]) : 0;
    find_known_calls();
    for (int seed = first; seed < first + 600; seed++)
        SACRIFICE(make_calls(seed, -1, 300));
}

CASE(kernel_memory_is_out_of_reach)
{
    int file = make_file("file", PAGE), ends[2];
    CHECK(pipe(ends) == 0);
    for (uint32_t offset = 0; offset < 1024 * MB; offset += 4 * MB) {
        char *address = KERNEL + offset;
        FAILS(EFAULT, write(ends[1], address + MB, 1));
        FAILS(EFAULT, pread(file, address + MB, 1, 0));
        FAILS(EFAULT, open(address + MB, O_RDONLY));
    }
    FAILS(EFAULT, pread(file, KERNEL - 1, 2, 0));
    FAILS(EFAULT, pwrite(file, (void *)-1, 2, 0));
}

CASE(freed_frames_come_back_clean)
{
    const size_t size = 8 * MB;
    int file = make_file("file", size);
    CHECK(munmap(memset(map_at(0, size / PAGE, RW), 0xAA, size), size) == 0);
    CHECK(ftruncate(file, 0) == 0 && ftruncate(file, size) == 0);
    char *kinds[] = {map_at(0, size / PAGE, RW), mmap(NULL, size, RW, MAP_SHARED, file, 0),
                     mmap(NULL, size, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0), sbrk(size)};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t at = 0; at < size; at += 512) {
            poke(kinds[kind] + at + 1, 1);
            CHECK(peek(kinds[kind] + at) == 0);
        }
    }
}
