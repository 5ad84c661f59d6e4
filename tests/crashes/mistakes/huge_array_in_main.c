#include <stdio.h>

int main(void)
{
    int grid[2000][2000];
    puts("start"); // here
    return grid[1][1] = 0;
}
