/* One mistake with threads for each argument. A comment names each line that a test looks for. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ready = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t both;
static sem_t items;

static pthread_t start(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    pthread_attr_t wishes;
    pthread_attr_init(&wishes);
    pthread_attr_setstacksize(&wishes, 256 * 1024);
    pthread_create(&thread, &wishes, work, argument); /* CREATE */
    return thread;
}

static void *idle(void *argument)
{
    return argument;
}

static void *store(void *argument)
{
    int *nowhere = NULL, *mine = argument;
    sem_wait(&items); /* until main has left clone, out of which a plain GDB cannot unwind */
    *nowhere = *mine; /* NULL */
    return NULL;
}

static int descend(int depth)
{
    return depth < 0 ? 0 : descend(depth + 1) + 1; /* RECURSION */
}

static void *recurse(void *argument)
{
    return argument ? NULL : (void *)descend(0);
}

static void *large_frame(void *argument)
{
    char huge[4 << 20]; /* LARGE */
    huge[0] = 1;
    return huge[0] ? argument : NULL;
}

static void *forward(void *argument)
{
    pthread_mutex_lock(&left);
    pthread_barrier_wait(&both);
    pthread_mutex_lock(&right); /* FORWARD */
    return argument;
}

static void *backward(void *argument)
{
    pthread_mutex_lock(&right);
    pthread_barrier_wait(&both);
    pthread_mutex_lock(&left); /* BACKWARD */
    return argument;
}

static void *lock_left(void *argument)
{
    pthread_mutex_lock(&left); /* LEFT */
    return argument;
}

static void *await_signal(void *argument)
{
    pthread_mutex_lock(&left);
    pthread_cond_wait(&ready, &left); /* CONDITION */
    return argument;
}

static void *read_table(void *argument)
{
    pthread_rwlock_rdlock(&table); /* READ */
    return argument;
}

static void *spin(void *argument)
{
    while (!argument) /* SPIN */
        continue;
    return argument;
}

static void *fork_and_recurse(void *argument)
{
    if (fork() == 0)
        recurse(NULL);
    wait(NULL);
    return argument;
}

static void post(int number)
{
    (void)number;
    sem_post(&items);
}

int main(int argc, char **argv)
{
    const char *which = argc > 1 ? argv[1] : "";
    int answer = 42;
    pthread_t last = start(idle, NULL);
    pthread_join(last, NULL);
    pthread_barrier_init(&both, NULL, 2);
    sem_init(&items, 0, 0);

    if (strcmp(which, "null") == 0) {
        start(store, &answer);
        sem_post(&items);
        spin(NULL);
    } else if (strcmp(which, "recursion") == 0) {
        last = start(recurse, NULL);
    } else if (strcmp(which, "large") == 0) {
        last = start(large_frame, NULL);
    } else if (strcmp(which, "fork") == 0) {
        last = start(fork_and_recurse, NULL);
    } else if (strcmp(which, "spin") == 0) {
        last = start(spin, NULL);
    } else if (strcmp(which, "circle") == 0 || strcmp(which, "partial") == 0) {
        start(forward, NULL);
        last = start(backward, NULL);
        if (*which == 'p')
            spin(NULL);
    } else if (strcmp(which, "abandoned") == 0) {
        pthread_join(start(lock_left, NULL), NULL);
        lock_left(NULL);
    } else if (strcmp(which, "twice") == 0) {
        lock_left(NULL);
        lock_left(NULL);
    } else if (strcmp(which, "condition") == 0) {
        for (int i = 0; i < 8; i++)
            last = start(await_signal, NULL);
        start(idle, NULL);
    } else if (strcmp(which, "rwlock") == 0) {
        pthread_rwlock_wrlock(&table);
        start(read_table, NULL);
        sem_wait(&items); /* SEMAPHORE */
    } else {              /* no mistake: a handler ends the wait */
        signal(SIGALRM, post);
        ualarm(50000, 0);
        sem_wait(&items);
        return 0;
    }
    puts("waiting");
    fflush(stdout);
    pthread_join(last, NULL); /* JOIN */
    return 0;
}
