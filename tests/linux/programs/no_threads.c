/* Asks for threads, which Cutaway lacks, and goes on without them. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *work(void *argument)
{
    return argument;
}

int main(void)
{
    pthread_t thread;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int error = 0;
    for (int attempt = 0; attempt < 1000; attempt++)
        error = pthread_create(&thread, NULL, work, NULL);
    pthread_mutex_lock(&lock);
    puts(strerror(error));
    pthread_mutex_unlock(&lock);
}
