/* Backtraces by the chain of saved ebps. The chain is followed only through functions whose code
 * shows that they keep it, since through any other it would skip frames without a sign. */
#pragma once

#include "mm/layout.h"

#define BACKTRACE_SITES 48

enum backtrace_end {
    END_AT_MAIN,          /* or at the function that a thread was started with */
    END_NO_FRAME_POINTER, /* the last function keeps none, or has no symbol to find its start by */
    END_DAMAGED,          /* its frame does not hold a return address */
    END_TOO_LONG,
};

/* Recursion comes back to the same places, so each is listed once, with a count. */
struct call_site {
    vaddr_t pc; /* within the instruction that the frame is at */
    uint32_t count;
    uint32_t frame_size; /* the largest; 0 if unknown */
    bool is_main;
};

struct backtrace {
    struct call_site sites[BACKTRACE_SITES];
    unsigned site_count;
    uint32_t depth;
    enum backtrace_end end;
};

/* Walks the current process's frames, outward from one that is at PC. */
void backtrace_walk(struct backtrace *backtrace, vaddr_t pc, vaddr_t esp, vaddr_t ebp);

/* The site with the highest count, or NULL if there are none. */
const struct call_site *backtrace_busiest(const struct backtrace *backtrace);
