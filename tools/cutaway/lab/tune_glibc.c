/* Makes "glibc-tuned": it buys no more than it needs, gives nothing back, and never maps. */
#include <malloc.h>

__attribute__((constructor)) static void tune_glibc(void)
{
    mallopt(M_TOP_PAD, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
}
