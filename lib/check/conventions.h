#pragma once

#include "lib/check/check.h"

/* A call into or out of assembly that has not returned yet. */
struct call {
    uint32_t site, target; /* the target is 0 if the call is indirect */
    uint32_t *slot;        /* of the return address */
    uint32_t ebx, esi, edi, ebp;
};

/* Gives this thread ROOM to remember COUNT calls. */
void conventions_start(struct call *room, unsigned count);
