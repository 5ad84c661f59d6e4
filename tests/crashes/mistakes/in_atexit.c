#include <stdio.h>
#include <stdlib.h>

static char *log_name;

static void farewell(void)
{
    puts(log_name); // here
}

int main(void)
{
    atexit(farewell);
}
