/* Threads that run checked code at the same time, and so interrupt one another everywhere. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#define WORKERS 4
#define ROUNDS 3000

struct job {
    int number;
    long total;
    char *done;
    atomic_int *rounds;
};

struct padded {
    char letter;
    double weight;
    int never_set;
};

static __thread int calls, history[4];
static _Atomic(char *) passed_on;

static double weigh(struct padded copy, int depth)
{
    char text[depth + 16];
    history[++calls % 4] = snprintf(text, sizeof text, "%c%d", copy.letter, depth);
    return depth ? weigh(copy, depth - 1) + (double)strlen(text) : copy.weight;
}

static void *work(void *argument)
{
    struct job *job = argument;
    for (int round = 0; round < ROUNDS; round++) {
        struct padded item;
        item.letter = 'a', item.weight = job->number;
        char *block = realloc(calloc(1, 1 + round % 900), 1000);
        job->total += (long)weigh(item, 3) + block[0];
        free(atomic_exchange(&passed_on, block));
        atomic_fetch_add(job->rounds, 1);
    }
    *job->done = 1;
    return job;
}

static void *release(void *block)
{
    free(block);
    return NULL;
}

static int post(void *semaphore)
{
    return sem_post(semaphore) + 7;
}

int main(void)
{
    pthread_t workers[WORKERS];
    struct job jobs[WORKERS];
    char done[WORKERS];
    atomic_int rounds;
    atomic_store(&rounds, 0);
    for (int i = 0; i < WORKERS; i++) {
        jobs[i] = (struct job){i, 0, &done[i], &rounds};
        pthread_create(&workers[i], NULL, work, &jobs[i]);
    }
    for (int i = 0; i < 5; i++) {
        int status;
        if (fork() == 0) {
            pthread_create(&workers[0], NULL, release, malloc(10));
            _exit(pthread_join(workers[0], NULL));
        }
        wait(&status);
        printf("child %d\n", status);
    }
    for (int i = 0; i < WORKERS; i++) {
        void *result;
        pthread_join(workers[i], &result);
        printf("%ld %d\n", ((struct job *)result)->total, done[i]);
    }
    free(passed_on);

    sem_t posted;
    thrd_t poster;
    int result;
    sem_init(&posted, 0, 0);
    thrd_create(&poster, post, &posted);
    sem_wait(&posted);
    thrd_join(poster, &result);
    printf("%d %d %d\n", rounds, result, calls);
    return 0;
}
