/* The lab's program. It is linked statically with one allocator, and replays one trace. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

/* The linker's --wrap gives the allocator these names, and sends the C library's own requests
 * elsewhere (library_heap.c), so that the allocator sees the trace and nothing else. */
void *__real_malloc(size_t size);
void *__real_realloc(void *pointer, size_t size);
void __real_free(void *pointer);

/* The replayer's own mappings pass the ledger by. */
__typeof__(mmap) __real_mmap;

/* Under QEMU's -icount, the time stamp counter counts instructions. */
static inline uint64_t instruction_count(void)
{
    uint64_t count;
    __asm__ volatile("rdtsc" : "=A"(count) : : "memory");
    return count;
}

/* replay.c: ends the run, saying what the allocator did wrong. */
_Noreturn void reject(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ledger.c: the memory that the allocator holds by brk and mmap. */
extern size_t ledger_peak;
extern uint64_t ledger_instructions; /* spent on keeping the ledger, not by the allocator */
void ledger_open(void);
bool ledger_holds(const char *start, size_t size);

/* library_heap.c */
bool library_heap_overlaps(const char *start, size_t size);

/* model.c: the blocks that the trace holds. Each function checks what the allocator did. */
struct live_block {
    char *start;
    size_t size;
};
extern struct live_block *model_blocks; /* by id */
extern size_t model_peak;
void model_open(size_t ids);
void model_allocated(size_t id, char *start, size_t size);
void model_will_resize(size_t id, size_t size);
void model_resized(size_t id, char *start, size_t size);
void model_will_free(size_t id);
void model_close(void);
