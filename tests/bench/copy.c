/* Copies standard input to standard output. */
#include <unistd.h>

int main(void)
{
    static char buffer[1 << 16];
    ssize_t size;
    while ((size = read(0, buffer, sizeof buffer)) > 0)
        for (ssize_t done = 0, written; done < size; done += written)
            if ((written = write(1, buffer + done, size - done)) < 0)
                return 1;
    return size < 0;
}
