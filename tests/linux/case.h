/* What a file of cases is written with. Each CASE runs in a fresh process, in an empty /tmp, and
 * prints what it sees; the harness compares that with what the same binary prints on Linux. */
#pragma once

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define MB (1024 * 1024)
#define RW (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Assembly where an expression is wanted. */
#define ASM(...) ({ __asm__ volatile(__VA_ARGS__); })

#define ARENA ((char *)0x50000000) /* free, and far from everything else */
#define KERNEL ((char *)0xC0000000)
#define UNMAPPED ((void *)0x30000000)

#define CASE(name)                                                 \
    static void case_##name(void);                                 \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        case_register(#name, case_##name);                         \
    }                                                              \
    static void case_##name(void)

/* Prints an expression with its value, or with its errno if it is -1. Gives the value. */
#define SHOW(...) (errno = 0, show(#__VA_ARGS__, (long)(__VA_ARGS__)))

/* For what must hold on every kernel, so that a case cannot pass by failing alike on both. */
#define CHECK(...) check(!!(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define FAILS(error, ...) (errno = 0, CHECK((long)(__VA_ARGS__) == -1 && errno == (error)))

/* Runs statements, and prints the signal that they raise, if any. */
#define PROBE(...)                              \
    do {                                        \
        catch_faults();                         \
        if (sigsetjmp(fault_exit, true) == 0) { \
            __VA_ARGS__;                        \
            say("%s: no fault", #__VA_ARGS__);  \
        } else {                                \
            show_fault(#__VA_ARGS__);           \
        }                                       \
        release_faults();                       \
    } while (0)

/* Runs statements in a child process, and prints how it ended. */
#define IN_CHILD(...) show_ending(SPAWN(__VA_ARGS__))

/* Starts statements in a child process, and gives its pid. */
#define SPAWN(...)              \
    ({                          \
        pid_t spawned = fork(); \
        CHECK(spawned >= 0);    \
        if (spawned == 0) {     \
            __VA_ARGS__;        \
            _exit(0);           \
        }                       \
        spawned;                \
    })

extern char **extra_words; /* the words after the case's name */
extern sigjmp_buf fault_exit;
extern siginfo_t last_fault;

void case_register(const char *name, void (*body)(void));

/* Prints a line without touching the heap. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
long show(const char *expression, long value);
_Noreturn void fail(const char *condition, int line);
void show_ending(pid_t child);
int status_of(pid_t child);

static inline void check(bool holds, const char *condition, int line)
{
    if (!holds)
        fail(condition, line);
}

void catch_faults(void);
void release_faults(void);
void show_fault(const char *statements);

static inline int peek(const void *address)
{
    return *(const volatile unsigned char *)address;
}

static inline void poke(void *address, int value)
{
    *(volatile char *)address = value;
}

/* Prints the lines of /proc/self/maps from START to END, without device and inode numbers. */
void show_maps(const void *start, const void *end);
void show_arena(void);

/* Prints what mincore says of each page. */
void show_resident(void *start, int pages);

/* Maps private zeros at the given page of the arena. */
char *map_at(int page, int pages, int protection);

/* Creates a file of SIZE bytes, whose first page is all 'a', its second all 'b', and so on. */
int make_file(const char *path, size_t size);
void write_file(const char *path, const void *bytes, size_t size, mode_t mode);

/* Gives a small file's text, which lasts until the next call. */
char *text_of(const char *path);

void set_limit(int resource, rlim_t soft);
void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags);
void set_blocked(int number, bool blocked);
long long nanoseconds(clockid_t clock);

/* A seeded generator, the same on every machine. */
void random_seed(uint32_t seed);
uint32_t random_word(void);
uint32_t random_below(uint32_t bound);
#define RANDOM_ITEM(array) ((array)[random_below(COUNT_OF(array))])
