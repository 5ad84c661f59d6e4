#include <math.h>

int main(void)
{
    double x;
    return sqrt(x) > 1; /* BLAME uninitialised */
}
