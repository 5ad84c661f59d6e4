/* Three threads each fill an arena of glibc's past its first mapping, and free some small blocks:
 * more of one size than a tcache holds, and one that belongs to another thread. */
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define THREADS 3
#define EACH 40

static struct block {
    char *pointer;
    unsigned usable, freed;
} blocks[THREADS * EACH];

static pthread_barrier_t filled, emptied;

static void release(struct block *block)
{
    free(block->pointer);
    block->freed = 1;
}

static void *fill(void *first)
{
    struct block *own = first;
    for (int i = 0; i < EACH; i++) {
        own[i].pointer = malloc(i % 2 ? 24 : 70000);
        own[i].usable = malloc_usable_size(own[i].pointer);
    }
    pthread_barrier_wait(&filled);
    release(&blocks[(own - blocks + EACH + 1) % (THREADS * EACH)]);
    for (int i = 3; i < 22; i += 2)
        release(&own[i]);
    pthread_barrier_wait(&emptied);
    pause();
    return NULL;
}

static void look(void)
{
}

int main(void)
{
    pthread_t thread;
    mallopt(M_ARENA_MAX, 1 + THREADS);
    pthread_barrier_init(&filled, NULL, THREADS);
    pthread_barrier_init(&emptied, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&thread, NULL, fill, &blocks[i * EACH]);
    pthread_barrier_wait(&emptied);
    look();
    return 0;
}
