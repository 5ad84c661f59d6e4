/* Memory runs out at each of the kernel's allocations in turn. Every piece of work is repeated in
 * a fresh child, with its first allocation failing, then its second, until it needs no more. */
#include "tests/hostile/hostile.h"
#include "tests/linux/threads.h"

#include <dirent.h>
#include <poll.h>
#include <sys/sysinfo.h>

#define ALL_DONE 77

static long free_memory(void)
{
    struct sysinfo info;
    CHECK(sysinfo(&info) == 0);
    return info.freeram;
}

static void run_failing(void (*work)(void), int nth)
{
    char text[16];
    int control = open("/proc/self/fail-nth", O_RDWR);
    CHECK(write(control, text, snprintf(text, sizeof text, "%d", nth)) > 0);
    work();
    memset(text, 0, sizeof text);
    _exit(pread(control, text, sizeof text - 1, 0) > 0 && atoi(text) > 0 ? ALL_DONE : 0);
}

static void remove_files(void)
{
    const char *const names[] = {"folder/file", "folder/twin", "folder/link", "folder/moved",
                                 "folder/fifo", "folder",      "file"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        remove(names[i]);
}

static void fail_each_allocation(void (*work)(void))
{
    int nth = 0, status;
    long before = 0;
    do {
        status = status_of(SPAWN(run_failing(work, nth + 1)));
        remove_files();
        CHECK(WIFEXITED(status) && WEXITSTATUS(status) != 1);
        CHECK(nth == 0 || free_memory() == before);
        before = free_memory();
    } while (++nth < 5000 && status != ALL_DONE << 8);
    say("%d allocations", nth - 1);
    CHECK(nth > 3 && nth < 5000);
}

static bool succeeded(long result)
{
    CHECK(result != -1 || errno == ENOMEM || errno == ENOSPC || errno == EAGAIN);
    return result != -1;
}

static void use_regions(void)
{
    if (!succeeded((long)mmap(ARENA, 16 * PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0)))
        return;
    memset(ARENA, 1, 16 * PAGE);
    succeeded(mprotect(ARENA + 2 * PAGE, PAGE, PROT_READ));
    succeeded(munmap(ARENA + 4 * PAGE, PAGE));
    succeeded((long)mmap(ARENA + 6 * PAGE, PAGE, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0));
    succeeded(mlock(ARENA + 8 * PAGE, PAGE));
    succeeded(madvise(ARENA + 10 * PAGE, PAGE, MADV_DONTFORK));
    char *moved = mremap(ARENA + 12 * PAGE, PAGE, 8 * MB, MREMAP_MAYMOVE);
    CHECK(peek(succeeded((long)moved) ? moved : ARENA + 12 * PAGE) == 1);
    CHECK(peek(ARENA + 2 * PAGE) == 1 && peek(ARENA + 15 * PAGE) == 1);
    succeeded((long)sbrk(5 * PAGE));
    poke(KERNEL - 5 * MB, 1);
}

CASE(regions)
{
    fail_each_allocation(use_regions);
}

static void use_mapped_files(void)
{
    int file = open("file", O_RDWR | O_CREAT, 0600);
    if (!succeeded(file) || !succeeded(ftruncate(file, 8 * MB)))
        return;
    const int kinds[] = {MAP_SHARED, MAP_PRIVATE, MAP_SHARED | MAP_ANONYMOUS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char *view = mmap(NULL, 8 * MB, RW, kinds[i], file, 0);
        if (succeeded((long)view))
            poke(view + i * PAGE, 1), poke(view + 7 * MB, 1);
    }
}

CASE(mapped_files)
{
    fail_each_allocation(use_mapped_files);
}

static void use_files(void)
{
    static char bytes[3 * PAGE];
    int file, ends[2];
    if (!succeeded(mkdir("folder", 0700)) || !succeeded(file = creat("folder/file", 0600)))
        return;
    succeeded(write(file, bytes, sizeof bytes));
    succeeded(link("folder/file", "folder/twin"));
    succeeded(symlink("file", "folder/link"));
    succeeded(mkfifo("folder/fifo", 0600));
    bool moved = succeeded(rename("folder/file", "folder/moved"));
    CHECK(access(moved ? "folder/moved" : "folder/file", F_OK) == 0);
    succeeded(dup2(file, 900));
    succeeded(memfd_create("memory", 0));
    if (succeeded(pipe(ends)))
        succeeded(write(ends[1], bytes, sizeof bytes));
    succeeded(poll(&(struct pollfd){file, POLLIN, 0}, 1, 0));
    if (succeeded(file = open("/proc/self/maps", O_RDONLY)))
        succeeded(read(file, bytes, sizeof bytes));
    if (succeeded(file = open("folder", O_RDONLY)))
        succeeded(getdents64(file, bytes, sizeof bytes));
}

CASE(files_and_pipes)
{
    fail_each_allocation(use_files);
}

static volatile int handled;

static void note(int number)
{
    handled = number;
}

static void use_processes(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    if (succeeded(child))
        CHECK(status_of(child) == 0);
    if ((child = vfork()) == 0)
        _exit(0);
    if (succeeded(child))
        CHECK(status_of(child) == 0);
    signal(SIGUSR1, note);
    CHECK(raise(SIGUSR1) == 0 && handled == SIGUSR1);
}

CASE(fork_and_signals)
{
    fail_each_allocation(use_processes);
}

static void *look_at_itself(void *unused)
{
    close(open("/proc/thread-self/comm", O_RDONLY));
    return unused;
}

static void use_threads(void)
{
    pthread_t thread;
    int error = try_to_start(&thread, look_at_itself, NULL);
    CHECK(error == 0 || error == EAGAIN);
    if (!error)
        join(thread);
}

CASE(threads)
{
    fail_each_allocation(use_threads);
}

static void use_exec(void)
{
    static char argument[3 * PAGE];
    memset(argument, 'x', sizeof argument - 1);
    close(2); /* a complaint from ld.so would take a frame, in the pipe */
    execl("/bin/script", "script", argument, NULL);
    CHECK(errno == ENOMEM);
}

CASE(exec)
{
    fail_each_allocation(use_exec);
}
