/* The stages of the assignment futex. */
#include "../stage.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <time.h>

#define ANY FUTEX_BITSET_MATCH_ANY

static uint32_t words[1025]; /* all 0, and that is what each waiter expects */

struct waiter {
    uint32_t *word, bits;
    pthread_t thread;
    volatile int tid, error;
    volatile bool has_returned;
};

static long futex(uint32_t *word, int operation, uint32_t value, const void *timeout,
                  uint32_t *other, uint32_t bits)
{
    return syscall(SYS_futex, word, operation, value, timeout, other, bits);
}

static bool is_asleep(pid_t process, pid_t tid)
{
    char text[200] = "";
    sprintf(text, "/proc/%d/task/%d/status", process, tid);
    int file = open(text, O_RDONLY);
    bool sleeps = read(file, text, sizeof text - 1) > 0 && strstr(text, "State:\tS");
    close(file);
    return sleeps;
}

/* Every other thread that can run will have done so. */
static void let_others_run(void)
{
    usleep(1000);
    sched_yield();
}

static void *wait_once(void *argument)
{
    struct waiter *waiter = argument;
    waiter->tid = gettid();
    if (futex(waiter->word, FUTEX_WAIT_BITSET_PRIVATE, 0, NULL, NULL, waiter->bits) != 0)
        waiter->error = errno;
    waiter->has_returned = true;
    return NULL;
}

/* Starts a thread, and returns when that sleeps on WORD. */
static struct waiter *sleeper(uint32_t *word, uint32_t bits)
{
    struct waiter *waiter = malloc(sizeof *waiter);
    *waiter = (struct waiter){.word = word, .bits = bits};
    step("a thread began to wait on a futex");
    expect(pthread_create(&waiter->thread, NULL, wait_once, waiter) == 0, "pthread_create failed");
    for (int i = 0; i < 10 && !waiter->has_returned && !is_asleep(getpid(), waiter->tid); i++)
        let_others_run();
    expect(!waiter->error, "a wait failed with %s", strerrorname_np(waiter->error));
    expect(!waiter->has_returned, "a wait returned although nobody had woken it");
    expect(is_asleep(getpid(), waiter->tid),
           "a waiting thread is not asleep, so it wastes the CPU");
    return waiter;
}

static int wake(uint32_t *word, int most, uint32_t bits)
{
    step("the program woke the waiters of a futex");
    return futex(word, FUTEX_WAKE_BITSET_PRIVATE, most, NULL, NULL, bits);
}

static void expect_count(int count, int wanted)
{
    expect(count == wanted, "a wake said that it woke %d threads, but it should wake %d", count,
           wanted);
    let_others_run();
}

static void expect_woken(const struct waiter *waiter)
{
    expect(waiter->has_returned, "a waiter that should have been woken still sleeps");
    expect(!waiter->error, "a woken wait failed with %s", strerrorname_np(waiter->error));
}

STAGE(sleep, "a waiter sleeps until it is woken")
{
    struct waiter *waiter = sleeper(words, ANY);
    expect_count(wake(words, 1, ANY), 1);
    expect_woken(waiter);
    expect(wake(words, 1, ANY) == 0, "a wake found a waiter that had already returned");
}

static void on_signal(int number)
{
    (void)number;
}

STAGE(leaving, "a wait that ends by a timeout or a signal leaves nothing behind")
{
    struct timespec moment = {.tv_nsec = 2000000};
    struct waiter *waiter = sleeper(words, ANY);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
    step("a signal came to a waiting thread");
    pthread_kill(waiter->thread, SIGUSR1);
    let_others_run();
    expect(waiter->error == EINTR, "a wait that a signal interrupts should fail with EINTR");
    expect(wake(words, 1, ANY) == 0, "an interrupted waiter was left in its queue");

    expect_error(futex(words, FUTEX_WAIT_PRIVATE, 0, &moment, NULL, 0), ETIMEDOUT,
                 "a wait with a timeout of 2 ms");
    expect(wake(words, 1, ANY) == 0, "a waiter whose time ran out was left in its queue");

    waiter = sleeper(words, ANY);
    expect_count(wake(words, INT_MAX, ANY), 1);
    expect_woken(waiter);
}

STAGE(counts, "a wake wakes as many as it is asked to, the oldest first")
{
    struct waiter *waiters[4];
    for (int i = 0; i < 4; i++)
        waiters[i] = sleeper(words, ANY);
    expect_count(wake(words, 1, ANY), 1);
    expect(!waiters[3]->has_returned, "a wake of one thread woke the newest waiter");
    expect_woken(waiters[0]);

    /* These follow each other so closely that no woken thread has run between them. */
    int first = futex(words, FUTEX_WAKE_PRIVATE, 2, NULL, NULL, 0);
    int second = futex(words, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    expect_count(first, 2);
    expect(second <= 1, "a waiter was woken twice: it stayed in its queue until it next ran");
    expect_count(second, 1);
    for (int i = 1; i < 4; i++)
        expect_woken(waiters[i]);
}

STAGE(choosing, "a wake finds only the waiters of its own word and bits")
{
    struct waiter *low = sleeper(words, 0x1), *high = sleeper(words, 0x6);
    step("the program woke a thousand other words");
    for (int i = 1; i < 1025; i++)
        expect(futex(words + i, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0) == 0,
               "a wake of one word woke the waiter of another");
    expect(futex(words, FUTEX_WAKE, 1, NULL, NULL, 0) == 0,
           "a wake that is not private woke a private waiter: the keys must differ in is_private");
    expect(wake(words, 1, 0x8) == 0, "a wake woke a waiter with which it has no bit in common");
    expect_count(wake(words, 1, 0xC), 1);
    expect(!low->has_returned, "a wait returned although nobody had woken it");
    expect_woken(high);
    expect_count(wake(words, 1, 0x1), 1);
    expect_woken(low);
}

STAGE(requeue, "waiters can be moved to another word")
{
    struct waiter *waiters[4];
    for (int i = 0; i < 4; i++)
        waiters[i] = sleeper(words, ANY);
    step("the program woke one waiter, and moved two to another word");
    int count = futex(words, FUTEX_CMP_REQUEUE_PRIVATE, 1, (void *)2, words + 1, 0);
    expect(count == 3, "waking one waiter and moving two should count 3, not %d", count);
    let_others_run();
    expect(!waiters[1]->has_returned, "a waiter that was moved has been woken");
    expect_count(wake(words + 1, INT_MAX, ANY), 2);
    expect_woken(waiters[1]);
    expect_woken(waiters[2]);

    step("the program moved a waiter to the word that it was already waiting on");
    expect(futex(words, FUTEX_CMP_REQUEUE_PRIVATE, 0, (void *)5, words, 0) == 1,
           "one waiter was moved to its own word, but was not counted exactly once");
    expect_count(wake(words, INT_MAX, ANY), 1);
}

static pid_t sleeping_child(uint32_t *word)
{
    step("a child process began to wait on a futex");
    pid_t child = start_child();
    if (child == 0)
        _exit(futex(word, FUTEX_WAIT, 0, NULL, NULL, 0) != 0);
    for (int i = 0; i < 10 && !is_asleep(child, child); i++)
        let_others_run();
    expect(is_asleep(child, child), "a waiting process is not asleep");
    return child;
}

STAGE(processes, "processes meet at a word of shared memory, whatever its address")
{
    int file = memfd_create("words", 0);
    expect(ftruncate(file, 2 * PAGE) == 0, "ftruncate failed");
    uint32_t *whole = mmap(NULL, 2 * PAGE, READ_WRITE, MAP_SHARED, file, 0);
    uint32_t *second_page = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, file, PAGE);
    pid_t child = sleeping_child(second_page + 1);
    step("the parent woke words of the memory that it shares with its child");
    expect(futex(whole + 1, FUTEX_WAKE, 1, NULL, NULL, 0) == 0 &&
               futex(second_page, FUTEX_WAKE, 1, NULL, NULL, 0) == 0,
           "a wake of one shared word woke the waiter of another");
    expect(futex(whole + PAGE / 4 + 1, FUTEX_WAKE, 1, NULL, NULL, 0) == 1,
           "a wake missed a process that waits on the same shared word at another address");
    expect_good_end(wait_for(child));

    child = sleeping_child(words);
    expect(futex(words, FUTEX_WAKE, 1, NULL, NULL, 0) == 0,
           "a wake woke another process, whose word has the same address but is not shared");
    step("a waiting child was killed");
    kill(child, SIGKILL);
    wait_for(child);

    expect_error(futex((void *)((char *)words + 1), FUTEX_WAKE, 1, NULL, NULL, 0), EINVAL,
                 "a wake at an address that is no multiple of 4");
    expect_error(futex((void *)UNMAPPED, FUTEX_WAKE, 1, NULL, NULL, 0), EFAULT,
                 "a wake of an unmapped word without FUTEX_PRIVATE_FLAG");
}

#define ITEMS 200

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int slot, total; /* the slot holds an item, or 0 */
static volatile int consumer_tid;

static void *consume(void *unused)
{
    consumer_tid = gettid();
    for (int i = 0; i < ITEMS / 4; i++) {
        pthread_mutex_lock(&lock);
        while (slot == 0)
            pthread_cond_wait(&changed, &lock);
        sched_yield(); /* so that the others find the mutex locked */
        total += slot;
        slot = 0;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

STAGE(program, "a producer and four consumers use glibc's mutex and condition variable")
{
    pthread_t consumers[4];
    step("threads passed items through a slot, and were joined");
    for (int i = 0; i < 4; i++)
        expect(pthread_create(&consumers[i], NULL, consume, NULL) == 0, "pthread_create failed");
    for (int i = 0; i < 10 && !is_asleep(getpid(), consumer_tid); i++)
        let_others_run();
    expect(is_asleep(getpid(), consumer_tid), "a consumer with nothing to do is not asleep");
    for (int item = 1; item <= ITEMS; item++) {
        pthread_mutex_lock(&lock);
        while (slot != 0)
            pthread_cond_wait(&changed, &lock);
        slot = item;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&lock);
    }
    for (int i = 0; i < 4; i++)
        pthread_join(consumers[i], NULL);
    expect(total == ITEMS * (ITEMS + 1) / 2, "the consumers' total is %d: an item was lost", total);
}
