#include <stdio.h>

int main(void)
{
    char line[80];
    FILE *file = fopen("absent.txt", "r");
    fgets(line, sizeof line, file); // here
}
