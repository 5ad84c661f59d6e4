/* Three threads add to a counter with no lock. ORDER comes to depend on every switch. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static int counter, rounds;
static unsigned order;
static __thread int mine;
static void *add(void *arg)
{
    for (int i = 0; i < rounds; i++) {
        counter++;
        mine++;
        order = order * 31 + (int)arg;
    }
    printf("done %d at %d\n", (int)arg, counter);
    return NULL;
}
int main(int argc, char **argv)
{
    pthread_t t[3];
    rounds = argc > 1 ? atoi(argv[1]) : 1000;
    for (int i = 0; i < 3; i++)
        pthread_create(&t[i], NULL, add, (void *)(i + 1));
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
    printf("%d %08x\n", counter, order);
}
