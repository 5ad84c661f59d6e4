/* Checks, and seeded random numbers. Each test program takes its seed as its one argument. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "lib/base.h"

#define CHECK ASSERT

static inline void seed_from(int argc, char **argv)
{
    CHECK(argc == 2);
    srandom(strtoul(argv[1], NULL, 10));
}

static inline uint32_t random_below(uint32_t limit)
{
    return random() % limit;
}
