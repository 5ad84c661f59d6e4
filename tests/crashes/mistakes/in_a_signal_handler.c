#include <signal.h>

static int *counter;

static void on_alarm(int number)
{
    *counter += number; // here
}

int main(void)
{
    signal(SIGALRM, on_alarm);
    raise(SIGALRM);
}
