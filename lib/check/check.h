/* The run-time part of --check. tools/cutaway/toolchain/instrument puts calls of it into gcc's
 * assembly. docs/checking.md explains the method.
 *
 * Two tables, called shadows, describe all memory. The first has a mark for each 8 bytes, which
 * says how many of them may be used; gcc's -fsanitize=address writes the marks around variables.
 * The second has a bit for each byte that has never been set. Such a byte also holds UNSET_BYTE,
 * which is far quicker to test for, and which shows whether a library has set the byte since. */
#pragma once

#include <stddef.h>

#include "lib/check/mistake.h"

#define MARKS 0x20000000u /* gcc's choice */
#define ARENA 0x60000000u
#define UNSET_BITS 0x88000000u   /* one byte for each word */
#define STACK_BOTTOM 0xB8000000u /* of the first thread */
#define STACK_TOP 0xC0000000u
#define STACK_GROWTH 4 /* the frames of checked code are larger */
#define NEAR_NULL 0x10000u

#define UNSET_BYTE 0xF7      /* it is in no UTF-8 text, and four of it are no user's address */
#define MOST_UNSET (1 << 20) /* of one block or frame, since the filling takes RAM */
#define GRANULE 8
#define PAGE 4096

/* A mark from 1 to 7 means that only so many bytes may be used, and 0 means all. */
enum mark {
    BEFORE_ARRAY = 0xCA, /* of variable length */
    AFTER_ARRAY = 0xCB,
    BEFORE_FRAME = 0xF1, /* and 0xF2 lies between its variables */
    AFTER_FRAME = 0xF3,
    ENDED_THREAD = 0xF4, /* only in the record of a mistake */
    DEAD_FRAME = 0xF5,   /* it counts only below esp or in an ended thread; nothing clears it */
    KEPT_FRAME = 0xF6,   /* a dead frame that esp has been moved past */
    ENDED_BLOCK = 0xF8,
    AFTER_GLOBAL = 0xF9,
    BLOCK_HEADER = 0xFA,
    AFTER_BLOCK = 0xFB,
    PAST_SIZE = 0xFC, /* of a vector */
    FREED_BLOCK = 0xFD,
};

/* Each thread has such a variable of its own. Without the C library there are no threads. */
#ifdef WITHOUT_LIBC
#define PER_THREAD
#else
#define PER_THREAD __thread __attribute__((tls_model("local-exec")))
#endif

#define EXPORTED __attribute__((visibility("default")))
/* A hook is called between any two instructions, so it changes no register. */
#define HOOK EXPORTED __attribute__((no_caller_saved_registers, target("general-regs-only")))
/* The program's calls of NAME come here instead. */
#define WRAPPER(type, name, ...) EXPORTED type __check_wrap_##name(__VA_ARGS__)

struct frame {
    const struct frame *saved_ebp;
    uint32_t return_address;
};

/* Each entry from the program begins with this, so that a report knows where the program was. */
extern PER_THREAD const struct frame *entry_frame;
#define ENTER() (entry_frame = __builtin_frame_address(0))

static inline uint8_t *mark_of(uint32_t address)
{
    return (uint8_t *)(MARKS + address / GRANULE);
}

struct stack {
    uint32_t bottom, top;
    uint32_t lowest_kept; /* dead frames are kept only above this */
};

extern PER_THREAD struct stack own_stack;

static inline bool is_within(const struct stack *stack, uint32_t address)
{
    return address >= stack->bottom && address < stack->top;
}

/* Of this thread. A signal handler or a coroutine may run on some other memory. */
static inline bool is_on_stack(uint32_t address)
{
    return is_within(&own_stack, address);
}

/* For a call that leads to the program's code, whose guards need esp to be a multiple of 16. */
static inline void *call_aligned(const void *function, uintptr_t argument)
{
    void *result;
    __asm__ volatile("mov %%esp, %%esi; and $-16, %%esp; sub $12, %%esp; push %%edx;"
                     "call *%%eax; mov %%esi, %%esp"
                     : "=a"(result), "+d"(argument)
                     : "a"(function)
                     : "ecx", "esi", "cc", "memory");
    return result;
}

/* stop.c */
extern PER_THREAD struct mistake mistake;
_Noreturn void stop_as_noted(enum mistake_kind kind, const char *cause, const char *deed);
_Noreturn void stop(enum mistake_kind kind, const char *cause, const char *deed);

/* marks.c */
void marks_start(void);
void *reserve(uint32_t address, size_t size);
void clear_table(uint8_t *start, uint8_t *end);
void mark(uint32_t start, uint32_t end, uint8_t value);
void forget_marks(uint32_t start, uint32_t end);
void mark_object(uint32_t start, uint32_t size, uint32_t end, uint8_t after);
size_t usable_bytes(const void *start, size_t most);
void need_access(const void *start, size_t size, bool is_write);

/* unset.c */
void unset_fill(uint32_t start, size_t size);
void unset_clear(const void *start, size_t size);
void unset_forget(uint32_t start, uint32_t end);
void unset_clear_run(uint32_t start, size_t most);
void unset_copy(void *to, const void *from, size_t size);
bool is_unset(const void *byte);
void need_set(const void *start, size_t size);

/* stack.c */
void stack_start(void);
void stack_adopt(uint32_t bottom, uint32_t top);
uint32_t stack_abandon(void);
