/* The part of an activation record that is the same in every function. */
#pragma once

#include "lesson.h"

#ifdef __OPTIMIZE__
#error "this needs -O0: optimised calls may have no frames, and the pictures would be false"
#endif

/* The frame pointer of the function in which this is written. */
#define EBP ADDRESS(__builtin_frame_address(0))

/* The saved ebp: every frame starts with the address of its caller's. */
static inline unsigned control_link(unsigned ebp)
{
    return word_at(ebp);
}

static inline unsigned return_address(unsigned ebp)
{
    return word_at(ebp + 4);
}
