#include <string.h>

struct pupil {
    char name[6];
    int age;
};

int main(void)
{
    struct pupil p = {"", 9};
    strcpy(p.name, "Margaret"); /* BLAME out-of-bounds */
    return p.age;
}
