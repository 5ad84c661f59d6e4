/* What every starter must be able to run: glibc, malloc, a child and a thread. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *greet(void *word)
{
    puts(word);
    return NULL;
}

int main(void)
{
    char *word = strdup("thread");
    pthread_t thread;
    if (fork() == 0) {
        word[0] = 'T';
        puts("child");
        exit(0);
    }
    wait(NULL);
    pthread_create(&thread, NULL, greet, word);
    pthread_join(thread, NULL);
    free(word);
}
