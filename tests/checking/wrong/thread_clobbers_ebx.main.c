#include <pthread.h>
int seven(void);
static void *work(void *unused)
{
    return seven() ? unused : NULL;
}
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    return pthread_join(thread, NULL);
}
