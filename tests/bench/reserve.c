/* Prints how many page frames it costs to reserve 1 GB and touch one page of it. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#define GIGABYTE (1 << 30)

static long free_frames(void)
{
    struct sysinfo machine;
    sysinfo(&machine);
    return (long)((unsigned long long)machine.freeram * machine.mem_unit / 4096);
}

int main(void)
{
    free_frames(); /* so that its own code and stack are already in memory */
    long before = free_frames();
    volatile char *reserved = mmap(NULL, GIGABYTE, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED)
        return 1;
    reserved[GIGABYTE / 2] = 1;
    printf("%ld\n", before - free_frames());
    return 0;
}
