#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc > 1)
        return 7;
    if (fork() == 0)
        *(volatile int *)0 = 1;
    int status;
    wait(&status);
    execl(argv[0], argv[0], "again", NULL);
}
