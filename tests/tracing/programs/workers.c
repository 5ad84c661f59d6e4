#include <pthread.h>
#include <stdlib.h>

struct job {
    int number, *results;
};

static pthread_barrier_t all_have_begun;

static void *work(void *given)
{
    struct job *job = given;
    int square = job->number * job->number;
    pthread_barrier_wait(&all_have_begun);
    job->results[job->number - 2] = square;
    return NULL;
}

int main(void)
{
    int *results = calloc(2, sizeof *results);
    struct job jobs[2] = {{2, results}, {3, results}};
    pthread_t threads[2];
    pthread_barrier_init(&all_have_begun, NULL, 2);
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &jobs[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return results[0] + results[1];
}
