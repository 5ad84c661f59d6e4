#include <pthread.h>
#include <stdlib.h>
static void *work(void *mutex)
{
    pthread_mutex_lock(mutex); /* BLAME use-after-free */
    return NULL;
}
int main(void)
{
    pthread_t thread;
    pthread_mutex_t *mutex = malloc(sizeof *mutex);
    pthread_mutex_init(mutex, NULL);
    free(mutex);
    pthread_create(&thread, NULL, work, mutex);
    return pthread_join(thread, NULL);
}
