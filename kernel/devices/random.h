/* Bytes that differ from boot to boot. They are no good for secrets. */
#pragma once

#include "lib/base.h"

void random_fill(void *buffer, size_t size);

/* Makes all the bytes from here on depend on SEED alone. */
void random_seed(uint32_t seed);
