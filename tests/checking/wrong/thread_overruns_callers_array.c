#include <pthread.h>
static void *fill(void *argument)
{
    int *part = argument;
    for (int i = 0; i <= 4; i++)
        part[i] = i; /* BLAME out-of-bounds */
    return NULL;
}
int main(void)
{
    pthread_t thread;
    int numbers[8];
    pthread_create(&thread, NULL, fill, numbers + 4);
    return pthread_join(thread, NULL);
}
