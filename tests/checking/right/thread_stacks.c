/* The memory of a thread's stack finds other uses, however the thread has ended. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MANY 150
#define OWN_STACK (256 << 10)

enum ending {
    RETURNS,
    EXITS,
    IS_CANCELLED,
    ENDINGS
};

static pthread_barrier_t all_started;
static pthread_key_t key;
static int cleanups;

static void clean_up(void *block)
{
    char text[40];
    cleanups += snprintf(text, sizeof text, "%d", *(int *)block) > 0;
    free(block);
}

static int descend(int depth, enum ending ending)
{
    char guarded[50];
    memset(guarded, depth, sizeof guarded);
    if (depth)
        return descend(depth - 1, ending) + guarded[7];
    if (ending == EXITS)
        pthread_exit(NULL);
    while (ending == IS_CANCELLED)
        pause();
    return 0;
}

static void *run(void *ending)
{
    pthread_setspecific(key, calloc(1, sizeof(int)));
    pthread_cleanup_push(clean_up, calloc(1, sizeof(int)));
    descend(40, *(enum ending *)ending);
    pthread_cleanup_pop(1);
    return NULL;
}

static void run_each_ending(const pthread_attr_t *attributes)
{
    for (enum ending ending = RETURNS; ending < ENDINGS; ending++) {
        pthread_t thread;
        pthread_create(&thread, attributes, run, &ending);
        if (ending == IS_CANCELLED)
            pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
}

static void *meet(void *unused)
{
    descend(5, RETURNS);
    pthread_barrier_wait(&all_started);
    return unused;
}

int main(void)
{
    pthread_key_create(&key, clean_up);
    run_each_ending(NULL);

    pthread_attr_t attributes;
    char *own = malloc(OWN_STACK);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, own, OWN_STACK);
    run_each_ending(&attributes);
    memset(own, 1, OWN_STACK);
    free(own);

    pthread_t threads[MANY];
    int failures = 0;
    pthread_barrier_init(&all_started, NULL, MANY);
    for (int i = 0; i < MANY; i++)
        failures += pthread_create(&threads[i], NULL, meet, NULL) != 0;
    for (int i = 0; i < MANY; i++)
        pthread_join(threads[i], NULL);

    /* Most of those stacks have been unmapped, so this takes their addresses. */
    size_t size = 60 << 20;
    char *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long sum = 0;
    for (size_t at = 0; at < size; at += 256)
        sum += mapped[at];
    printf("%d %d %ld\n", cleanups, failures, sum);
    fflush(stdout);
    pthread_exit(NULL);
}
