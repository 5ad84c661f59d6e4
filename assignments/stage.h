/* What the stages of every assignment are written with. The program runs the stage that its first
 * argument names. It prints a line as it begins each step, and stops at the first failed check. */
#pragma once

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096
#define MB (1024 * 1024)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ARENA ((char *)0x50000000) /* these addresses are free, and far from all others */
#define KERNEL ((char *)0xC0000000)
#define UNMAPPED ((char *)0x30000000)

/* The stages also run on Linux, to prove that what they ask for is right. */
#ifndef ON_LINUX
#define ON_LINUX 0
#endif

/* Stages, steps and checks. */

static struct stage {
    const char *name;
    void (*run)(void);
} stages[16];
static int stage_count;

/* A constructor is a GNU extension: a function that runs before main. */
#define STAGE(name, title)                                           \
    static void stage_##name(void);                                  \
    __attribute__((constructor)) static void add_##name(void)        \
    {                                                                \
        stages[stage_count++] = (struct stage){#name, stage_##name}; \
    }                                                                \
    static void stage_##name(void)

/* Prints a line without using the heap, which may not work yet. */
__attribute__((format(printf, 1, 2))) static inline void say(const char *format, ...)
{
    char line[400];
    int error = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length] = '\n';
    if (write(1, line, length + 1) < 0)
        _exit(2);
    errno = error;
}

/* Its words complete "The kernel panicked while ...". */
#define step(...) say("step: " __VA_ARGS__)

/* If TRUTH is false, the stage fails with these words. */
#define expect(truth, ...) ((truth) ? (void)0 : (say("failed: " __VA_ARGS__), _exit(1)))

/* The same, for a fact about frames or page tables, which Linux does not show to a program. */
#define expect_inside(truth, ...) expect(ON_LINUX || (truth), __VA_ARGS__)

/* A call that must give -1, with this ERROR. WHAT names the call. */
#define expect_error(call, error, what)                                              \
    do {                                                                             \
        step("the program tried " what);                                             \
        expect((long)(call) == -1, what " succeeded, but should fail with " #error); \
        expect(errno == (error), what " failed with %s, not with " #error,           \
               strerrorname_np(errno));                                              \
    } while (0)

/* Accesses that may fault. */

static sigjmp_buf after_fault;
static siginfo_t last_fault;

static inline void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    last_fault = *info;
    siglongjmp(after_fault, number);
}

/* Calls ACTION with ADDRESS, and gives the signal that this raised, or 0. */
static inline int signal_from(void (*action)(volatile char *), volatile char *address)
{
    static char stack[8 * PAGE];
    struct sigaction catching = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &catching, NULL);
    sigaction(SIGBUS, &catching, NULL);
    last_fault.si_signo = 0;
    if (sigsetjmp(after_fault, true) == 0)
        action(address);
    signal(SIGSEGV, SIG_DFL);
    signal(SIGBUS, SIG_DFL);
    return last_fault.si_signo;
}

static inline void read_byte(volatile char *address)
{
    (void)*address;
}

static inline void write_byte(volatile char *address)
{
    *address = 'w';
}

#define signal_on_read(address) signal_from(read_byte, address)
#define signal_on_write(address) signal_from(write_byte, address)

/* Page tables and frames, as /proc/self/pagewalk and sysinfo show them. */

#define PRESENT 0x01
#define WRITABLE 0x02
#define USER 0x04
#define ACCESSED 0x20
#define DIRTY 0x40

struct walk {
    uint32_t directory, directory_entry, table_entry;
};

static inline struct walk walk_to(const volatile void *address)
{
    struct walk walk = {0};
    int file = open("/proc/self/pagewalk", O_RDONLY);
    ssize_t count = pread64(file, &walk, sizeof walk, (uintptr_t)address);
    expect_inside(count == sizeof walk, "/proc/self/pagewalk could not be read");
    close(file);
    return walk;
}

#define entry_of(address) (walk_to(address).table_entry)
#define frame_of(address) (entry_of(address) & -PAGE)

/* How many of the COUNT pages from START have a frame. */
static inline int pages_with_frames(const volatile char *start, int count)
{
    int found = 0;
    for (int page = 0; page < count; page++)
        found += entry_of(start + page * PAGE) != 0;
    return found;
}

static inline int free_frames(void)
{
    struct sysinfo facts;
    sysinfo(&facts);
    return (uint64_t)facts.freeram * facts.mem_unit / PAGE;
}

/* Memory, files and children. */

/* Maps PAGES pages of private zeros, at ADDRESS unless that is NULL. */
static inline char *map_zeros(char *address, int pages, int protection)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
    char *start = mmap(address, (size_t)pages * PAGE, protection, flags, -1, 0);
    expect(start != MAP_FAILED, "mmap of %d pages failed with %s", pages, strerrorname_np(errno));
    return start;
}

static inline bool is_all(const volatile char *start, size_t size, char byte)
{
    return size == 0 || (start[0] == byte && !memcmp((char *)start, (char *)start + 1, size - 1));
}

/* A new file whose first page is all 'a', its second all 'b', and so on. */
static inline int make_file(int pages)
{
    char bytes[PAGE];
    int file = open("/tmp/letters", O_RDWR | O_CREAT | O_TRUNC, 0600);
    for (int page = 0; page < pages; page++)
        expect(write(file, memset(bytes, 'a' + page, PAGE), PAGE) == PAGE, "a write failed");
    return file;
}

static inline char byte_in_file(int file, int offset)
{
    char byte = 0;
    expect(pread(file, &byte, 1, offset) == 1, "a file could not be read");
    return byte;
}

static inline void set_limit(int resource, rlim_t bytes)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = bytes;
    setrlimit(resource, &limit);
}

static inline pid_t start_child(void)
{
    pid_t child = fork();
    expect(child >= 0, "fork failed with %s", strerrorname_np(errno));
    return child;
}

/* A child with a failed check has said so itself. */
static inline void expect_good_end(int status)
{
    expect(!WIFSIGNALED(status), "a child was killed by SIG%s", sigabbrev_np(WTERMSIG(status)));
    expect(status == 0, "a child ended with status %d", WEXITSTATUS(status));
}

static inline int wait_for(pid_t child)
{
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

/* The grader gives a password as the second argument, and believes only a run that repeats it. */
int main(int argc, char **argv)
{
    for (int i = 0; argc > 1 && i < stage_count; i++) {
        if (strcmp(argv[1], stages[i].name) == 0) {
            step("the stage was being prepared");
            stages[i].run();
            say("passed %s", argc > 2 ? argv[2] : argv[1]);
            return 0;
        }
    }
    say("Name one of these stages, after the -- of `cutaway run`:");
    for (int i = 0; i < stage_count; i++)
        say("  %s", stages[i].name);
    return 2;
}
