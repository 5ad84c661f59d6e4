/* Each job uses 8 MB, which is more than the machine has, in a different way, and checks it. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGES 2048
#define SIZE (PAGES * sizeof(page))
#define THREADS 4

typedef int page[1024];

static page *pages;

static void fill(int first, int end, int salt)
{
    for (int i = first; i < end; i++)
        pages[i][0] = pages[i][1023] = i + salt;
}

static void check(int first, int end, int salt)
{
    for (int i = first; i < end; i++)
        assert(pages[i][0] == i + salt && pages[i][1023] == i + salt && pages[i][500] == 0);
}

static int resident(int first, int end)
{
    static unsigned char flags[PAGES];
    int count = 0;
    assert(mincore(pages[first], (end - first) * sizeof(page), flags) == 0);
    for (int i = 0; i < end - first; i++)
        count += flags[i] & 1;
    return count;
}

static void in_child(void (*work)(void))
{
    int status;
    if (fork() == 0) {
        work();
        _exit(0);
    }
    assert(wait(&status) > 0 && status == 0);
}

static void change_all(void)
{
    check(0, PAGES, 1);
    fill(0, PAGES, 2);
}

static void job_fork(void)
{
    in_child(change_all);
    check(0, PAGES, 1);
}

static void job_shared(void)
{
    in_child(change_all);
    check(0, PAGES, 2);
    assert(madvise(pages, 10 * sizeof(page), MADV_REMOVE) == 0 && pages[3][0] == 0);
}

static void job_remap(void)
{
    assert(mprotect(pages, SIZE, PROT_NONE) == 0 && mprotect(pages, SIZE, PROT_READ) == 0);
    pages = mremap(pages, SIZE, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, 0x70000000);
    assert(pages == (page *)0x70000000);
    check(0, PAGES, 1);
}

static void *thread_work(void *number)
{
    int first = (int)(long)number * (PAGES / THREADS);
    check(first, first + PAGES / THREADS, 1);
    fill(first, first + PAGES / THREADS, 3);
    return NULL;
}

static void job_threads(void)
{
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        assert(pthread_create(&threads[i], NULL, thread_work, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    check(0, PAGES, 3);
}

/* The kernel's own write must make a clean page dirty. */
static void job_calls(void)
{
    int file = open("/tmp/copy", O_RDWR | O_CREAT, 0600);
    size_t size = 64 * sizeof(page);
    assert(resident(0, 128) == 0 && write(file, pages[0], size) == (ssize_t)size);
    assert(pread(file, pages[64], size, 0) == (ssize_t)size);
    check(128, PAGES, 1);
    assert(resident(64, 128) == 0);
    check(64, 128, 1 - 64);
}

static void job_locked(void)
{
    assert(resident(0, 100) == 0 && mlock(pages, 100 * sizeof(page)) == 0);
    check(100, PAGES, 1);
    assert(resident(0, 100) == 100 && munlock(pages, 100 * sizeof(page)) == 0);
    check(0, PAGES, 1);
    assert(resident(0, 100) == 0);
}

static void job_reading(void)
{
    struct rusage usage;
    check(0, PAGES, 1);
    check(0, PAGES, 1);
    assert(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_majflt > PAGES);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*work)(void);
    } jobs[] = {{"fork", job_fork},       {"shared", job_shared}, {"remap", job_remap},
                {"threads", job_threads}, {"calls", job_calls},   {"locked", job_locked},
                {"reading", job_reading}};
    int sharing = argc > 1 && strcmp(argv[1], "shared") == 0 ? MAP_SHARED : MAP_PRIVATE;
    pages = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    assert(pages != MAP_FAILED);
    fill(0, PAGES, 1);
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        if (argc > 1 && strcmp(argv[1], jobs[i].name) == 0) {
            jobs[i].work();
            puts("right");
        }
    }
}
