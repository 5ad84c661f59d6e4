#include <pthread.h>
#include <semaphore.h>
static sem_t go;
static void *work(void *number)
{
    sem_wait(&go);
    return *(int *)number ? number : NULL; /* BLAME dead-frame */
}
static pthread_t start(void)
{
    pthread_t thread;
    int number = 3;
    pthread_create(&thread, NULL, work, &number);
    return thread;
}
int main(void)
{
    sem_init(&go, 0, 0);
    pthread_t thread = start();
    sem_post(&go);
    return pthread_join(thread, NULL);
}
