/* The recorder's breakpoints. Each replaces the first byte of an instruction with int3.
 *
 * The byte is changed in the frame that the executable file itself uses. So no page is copied or
 * touched, and the program's page faults and page tables are those of a run without breakpoints.
 * But every process that runs the same file meets them. */
#pragma once

#include "lib/tree.h"
#include "mm/layout.h"

#define INT3 0xCC

/* What the host wants to hear of an instruction. */
enum point_kind {
    POINT_NOTE = 1, /* the registers */
    POINT_STOP,     /* the registers and memory */
    POINT_QUESTION, /* the same, and then the program waits for the host to add more points */
};

struct point {
    struct tree_node node; /* in order of address */
    vaddr_t address;
    uint8_t kind;    /* an enum point_kind */
    uint8_t covered; /* the instruction's own first byte */
    bool is_lifted;  /* that byte is in memory now */
    struct point *next_lifted;
};

/* These act on the current process's memory. */

struct point *point_at(vaddr_t address);

/* Adds a point, which starts lifted, or changes the kind of one. False if memory has run out. */
bool point_set(vaddr_t address, enum point_kind kind);

void point_lift(struct point *point);
void points_lift_all(void);

/* Lifts those in the page of ADDRESS, and says whether there are any. */
bool points_lift_page(vaddr_t address);

/* Puts every lifted point but EXCEPTION into memory. */
void points_plant(struct point *exception);
