#include "kernel/devices/random.h"

#include "kernel/cpu/features.h"
#include "kernel/devices/clock.h"

static uint64_t state;

void random_seed(uint32_t seed)
{
    state = (seed + 1ull) * 0x9E3779B97F4A7C15ull; /* so that near seeds start far apart */
}

void random_fill(void *buffer, size_t size)
{
    if (!state)
        state = clock_boot_date() ^ cpu_cycles();

    /* Knuth's MMIX congruential generator; only its top bits are well mixed. */
    for (uint8_t *byte = buffer; size--; byte++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        *byte = state >> 56;
    }
}
