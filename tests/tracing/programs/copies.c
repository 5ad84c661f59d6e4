#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int *number = malloc(sizeof *number);
    *number = 1;
    if (fork() == 0) {
        *number = 2;
        while (argc > 1 && argv[1][0] == 's' && *number < 100000)
            ++*number;
        _exit(0);
    }
    wait(NULL);
    return *number;
}
