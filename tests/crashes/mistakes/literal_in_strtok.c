#include <string.h>

int main(void)
{
    char *words = "one two";
    strtok(words, " "); // here
}
