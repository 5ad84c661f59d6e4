#include <pthread.h>
static void *add(void *sum)
{
    *(int *)sum += 1; /* BLAME uninitialised */
    return NULL;
}
int main(void)
{
    pthread_t thread;
    int sum;
    pthread_create(&thread, NULL, add, &sum);
    return pthread_join(thread, NULL);
}
