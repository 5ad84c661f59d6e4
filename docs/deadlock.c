#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t knife_lock = PTHREAD_MUTEX_INITIALIZER;

static void *guest(void *unused)
{
    pthread_mutex_lock(&knife_lock);
    pthread_mutex_lock(&fork_lock);
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_mutex_lock(&fork_lock);
    pthread_create(&thread, NULL, guest, NULL);
    usleep(100000);
    pthread_mutex_lock(&knife_lock);
    return 0;
}
