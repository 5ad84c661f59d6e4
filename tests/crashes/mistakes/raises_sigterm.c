#include <signal.h>

int main(void)
{
    raise(SIGTERM); // here
}
