#include "kernel/devices/random.h"

#include "kernel/cpu/features.h"
#include "kernel/devices/clock.h"

void random_fill(void *buffer, size_t size)
{
    static uint64_t state;
    if (!state)
        state = clock_boot_date() ^ cpu_cycles();

    /* Knuth's MMIX congruential generator; only its top bits are well mixed. */
    for (uint8_t *byte = buffer; size--; byte++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        *byte = state >> 56;
    }
}
