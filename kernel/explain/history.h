/* The little that is remembered of each process, so that a later fault can be explained: what it
 * has given back, what it has been refused, and who asked. */
#pragma once

#include "kernel/process/process.h"

#define REMEMBERED_UNMAPS 32
#define REMEMBERED_STACK 384 /* enough for GDB to unwind from inside free() to its caller */

struct memory_event {
    const char *call; /* NULL: there has been no such event */
    vaddr_t start;
    uint32_t size;
    int error;
    vaddr_t eip, esp, ebp;
    uint32_t stack_size;
    char stack[REMEMBERED_STACK];
};

struct history {
    uint32_t unmap_count; /* ever; the newest REMEMBERED_UNMAPS are kept, in a ring */
    struct memory_event refused_map, refused_brk;
    struct memory_event unmaps[REMEMBERED_UNMAPS];
};

/* Starts the history of a new PROCESS, as a copy of its parent's. If memory is short it gets none,
 * and a report on it has less to say. */
void history_create(const struct process *process);

/* The rest is about the current process. */
const struct history *history_current(void);
void history_clear(void);
void history_destroy(void);
void history_note_unmap(const char *call, vaddr_t start, vaddr_t end);
void history_note_refusal(const char *call, uint32_t size, int error);

/* The latest remembered unmap that covered ADDRESS, or NULL. */
const struct memory_event *history_find_unmap(vaddr_t address);
