/* The main function and helpers of every file of cases. */
#include "tests/linux/case.h"

#include <stdarg.h>

char **extra_words;
sigjmp_buf fault_exit;
siginfo_t last_fault;

static struct {
    const char *name;
    void (*body)(void);
} cases[100];
static size_t case_count;

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
static uint32_t random_state;

void case_register(const char *name, void (*body)(void))
{
    CHECK(case_count < COUNT_OF(cases));
    cases[case_count].name = name;
    cases[case_count++].body = body;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < case_count; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            extra_words = argv + 2;
            cases[i].body();
            return 0;
        }
    }
    fail("the first argument names a case", __LINE__);
}

void say(const char *format, ...)
{
    char line[600];
    int error = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length] = '\n';
    write(2, line, length + 1);
    errno = error;
}

long show(const char *expression, long value)
{
    if (value == -1 && errno)
        say("%s: %s", expression, strerrorname_np(errno));
    else
        say(value > -0x10000 && value < 0x10000 ? "%s = %ld" : "%s = %#lx", expression, value);
    return value;
}

void fail(const char *condition, int line)
{
    say("FAILED: line %d: %s (errno %s)", line, condition, strerrorname_np(errno));
    _exit(1);
}

int status_of(pid_t child)
{
    int status;
    CHECK(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
    return status;
}

void show_ending(pid_t child)
{
    int status = status_of(child);
    if (WIFEXITED(status))
        say("child: exit %d", WEXITSTATUS(status));
    else
        say("child: signal %d", WTERMSIG(status));
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    last_fault = *info;
    siglongjmp(fault_exit, 1);
}

void catch_faults(void)
{
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        handle(fault_signals[i], on_fault, SA_ONSTACK);
}

void release_faults(void)
{
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        signal(fault_signals[i], SIG_DFL);
}

void show_fault(const char *statements)
{
    say("%s: SIG%s, code %d, at %p", statements, sigabbrev_np(last_fault.si_signo),
        last_fault.si_code, last_fault.si_addr);
}

char *text_of(const char *path)
{
    static char text[64 * 1024];
    size_t size = 0;
    ssize_t count;
    int file = open(path, O_RDONLY);
    CHECK(file >= 0);
    while ((count = read(file, text + size, sizeof text - 1 - size)) > 0)
        size += count;
    CHECK(count == 0);
    close(file);
    text[size] = '\0';
    return text;
}

void show_maps(const void *start, const void *end)
{
    char *rest = text_of("/proc/self/maps");
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const void *address = (void *)strtoul(line, NULL, 16);
        const char *name = strpbrk(line, "/[");
        if (address >= start && address < end)
            say("  %.31s %s", line, name ? name : "");
    }
}

void show_arena(void)
{
    say("arena:");
    show_maps(ARENA - 16 * MB, ARENA + 256 * MB);
}

void show_resident(void *start, int pages)
{
    unsigned char vector[64];
    CHECK(pages <= (int)sizeof vector && mincore(start, pages * PAGE, vector) == 0);
    for (int page = 0; page < pages; page++)
        vector[page] += '0';
    say("resident: %.*s", pages, vector);
}

char *map_at(int page, int pages, int protection)
{
    char *start = ARENA + page * PAGE;
    CHECK(mmap(start, pages * PAGE, protection, ANONYMOUS | MAP_FIXED, -1, 0) == start);
    return start;
}

int make_file(const char *path, size_t size)
{
    char bytes[PAGE];
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    CHECK(file >= 0);
    for (size_t done = 0; done < size; done += PAGE) {
        memset(bytes, 'a' + done / PAGE % 26, PAGE);
        CHECK(write(file, bytes, size - done < PAGE ? size - done : PAGE) > 0);
    }
    CHECK(lseek(file, 0, SEEK_SET) == 0);
    return file;
}

void write_file(const char *path, const void *bytes, size_t size, mode_t mode)
{
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT, mode);
    CHECK(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0);
}

void set_limit(int resource, rlim_t soft)
{
    struct rlimit limit;
    CHECK(getrlimit(resource, &limit) == 0);
    limit.rlim_cur = soft;
    CHECK(setrlimit(resource, &limit) == 0);
}

void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    CHECK(sigaction(number, &action, NULL) == 0);
}

void set_blocked(int number, bool blocked)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    CHECK(sigprocmask(blocked ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL) == 0);
}

long long nanoseconds(clockid_t clock)
{
    struct timespec now;
    CHECK(clock_gettime(clock, &now) == 0);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void random_seed(uint32_t seed)
{
    random_state = seed * 2654435761u | 1;
}

uint32_t random_word(void)
{
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    return random_state ^= random_state << 5;
}

uint32_t random_below(uint32_t bound)
{
    return (uint64_t)random_word() * bound >> 32;
}
