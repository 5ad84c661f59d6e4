/* What the CPU says about itself. */
#pragma once

#include <cpuid.h>

#include "lib/base.h"

/* The time-stamp counter: the CPU's cycles since it was switched on. */
static inline uint64_t cpu_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

/* The feature bits of cpuid's leaf 1. */
static inline uint32_t cpu_features(void)
{
    uint32_t eax, ebx, ecx, features;
    __cpuid(1, eax, ebx, ecx, features);
    return features;
}
