#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static volatile int alarms;

static void leave_zeros(void)
{
    volatile char zeros[400] = {0};
    (void)zeros;
}

static void read_things(void)
{
    int numbers[3];
    char word[8];
    struct timespec never;
    scanf("%d %7s", &numbers[1], word);
    clock_getres(CLOCK_REALTIME, &never);
    printf("%d %s\n", numbers[1], word);
}

static void on_alarm(int number)
{
    alarms += number == SIGALRM;
}

static int twice(int number)
{
    return 2 * number;
}

int main(void)
{
    leave_zeros();
    read_things();
    signal(SIGALRM, on_alarm);
    ualarm(1000, 0);
    int sum = 0;
    for (int count = 0; count < 20; count++)
        sum += twice(count);
    while (!alarms)
        usleep(1000);
    return sum != 380;
}
