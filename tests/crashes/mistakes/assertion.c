#include <assert.h>

static int pop(int size)
{
    assert(size > 0); // here
    return size - 1;
}

int main(void)
{
    return pop(0);
}
