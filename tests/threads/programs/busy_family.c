/* Processes, sleeps, a timer, input and chance all have a say in what this prints. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned *order;

static void note_timer(int number)
{
    *order = *order * 31 + number;
}

int main(void)
{
    order = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    signal(SIGALRM, note_timer);
    ualarm(1000, 1000);
    for (int child = 1; child <= 3; child++) {
        if (fork() != 0)
            continue;
        for (unsigned char chance; read(0, &chance, 1) == 1; usleep(chance)) {
            getrandom(&chance, 1, 0);
            for (int i = 0; i < 100 * chance; i++)
                *order = *order * 31 + child;
            write(1, &"-abc"[child], 1);
        }
        return 0;
    }
    while (wait(NULL) > 0)
        continue;
    printf("\n%08x %ld %ld\n", *order, (long)time(NULL), (long)clock());
    return 0;
}
