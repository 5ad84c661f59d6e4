/* Threads allocate at the same time and free one another's blocks, while main forks. */
#include <assert.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKERS 3
#define SLOTS 64
#define FORKS 15

static _Atomic(unsigned *) slots[SLOTS];
static atomic_bool is_over;

/* The first, middle and last words of a block hold its number of words. */
static unsigned *filled(unsigned *block, unsigned words)
{
    assert(block && malloc_usable_size(block) >= words * sizeof *block);
    block[0] = block[words / 2] = block[words - 1] = words;
    return block;
}

static unsigned *checked(unsigned *block)
{
    assert(!block || (block[*block / 2] == *block && block[*block - 1] == *block));
    return block;
}

static void churn(unsigned *seed)
{
    unsigned words = 1 + rand_r(seed) % (rand_r(seed) % 8 ? 30 : 900);
    unsigned *old = checked(atomic_exchange(&slots[rand_r(seed) % SLOTS], NULL));
    unsigned *block = filled(realloc(old, words * sizeof *block), words);
    free(checked(atomic_exchange(&slots[rand_r(seed) % SLOTS], block)));
}

static void *work(void *seed)
{
    while (!is_over)
        churn(seed);
    return NULL;
}

int main(void)
{
    pthread_t workers[WORKERS];
    unsigned seeds[WORKERS + 1] = {1, 2, 3, 4};
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&workers[i], NULL, work, &seeds[i]);
    for (int i = 0, status; i < FORKS; i++) {
        if (fork() == 0) {
            for (int round = 0; round < 50; round++)
                churn(&seeds[WORKERS]);
            _exit(0);
        }
        assert(wait(&status) > 0 && status == 0);
    }
    is_over = 1;
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    for (int i = 0; i < SLOTS; i++)
        free(checked(slots[i]));
    puts("ok");
    return 0;
}
