#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "lib/heap/heap.h"

#define CHECK(truth)                                                        \
    do {                                                                    \
        if (!(truth)) {                                                     \
            fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #truth); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

/* Checks HEAP's structure, and returns how many blocks it believes that the program holds. The
 * bitmap heap counts each stretch of memory that other code took with sbrk as one more. */
size_t check_invariants(const struct heap *heap);
