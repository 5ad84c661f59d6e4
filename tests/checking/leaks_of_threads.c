/* Each block's line says how the search for leaks must class it. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static __thread void *own;
static sem_t ready;

static void *lose(void *unused)
{
    own = malloc(1); /* lost */
    return unused;
}

static void *hold(void *argument)
{
    void *local = malloc(2); /* reachable */
    own = malloc(3);         /* reachable */
    sem_post(&ready);
    pause();
    return local ? argument : NULL;
}

static void *finish(void *unused)
{
    void *local = malloc(4); /* reachable */
    exit(local == unused);
}

int main(void)
{
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, hold, malloc(5)); /* reachable */
    sem_wait(&ready);
    pthread_create(&thread, NULL, lose, NULL);
    pthread_join(thread, NULL);
    void *local = malloc(6); /* reachable */
    own = malloc(7);         /* reachable */
    pthread_create(&thread, NULL, finish, NULL);
    return pthread_join(thread, &local);
}
