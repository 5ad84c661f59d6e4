/* What a new program is told: its arguments and its environment. */
#pragma once

#include "mm/buffer.h"

/* The arguments and then the environment, each string with its final zero, end to end. */
struct arguments {
    struct buffer strings;
    unsigned argument_count, environment_count;
};
