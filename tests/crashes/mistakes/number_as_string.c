#include <stdio.h>

int main(void)
{
    int age = 21;
    printf("age: %s\n", age); // here
}
