#include <pthread.h>
int main(void)
{
    pthread_mutex_t mutex;
    return pthread_mutex_lock(&mutex); /* BLAME uninitialised */
}
