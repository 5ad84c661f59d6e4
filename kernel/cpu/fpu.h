/* The x87 and SSE registers. The kernel never computes with them, so they hold the current
 * program's values until another program runs or a signal handler starts. */
#pragma once

#include "lib/base.h"

/* As fxsave writes it (Intel SDM 1, 10.5.1). */
struct fpu_state {
    _Alignas(16) uint16_t control;
    uint16_t status;
    uint8_t tags_in_use, reserved;
    uint16_t opcode;
    uint32_t instruction, instruction_segment, operand, operand_segment;
    uint32_t mxcsr, mxcsr_mask;
    uint8_t st[8][16], xmm[8][16], unused[224];
};

/* As the older fnsave writes it, which is how signal handlers and GDB see the x87. */
struct x87_state {
    uint32_t control, status, tags, instruction, instruction_segment, operand, operand_segment;
    uint8_t st[8][10];
};

void fpu_init(void);

/* Gives the registers the values that a new program starts with. */
void fpu_reset(void);

static inline void fpu_save(struct fpu_state *state)
{
    __asm__ volatile("fxsave %0" : "=m"(*state));
}

static inline void fpu_restore(const struct fpu_state *state)
{
    __asm__ volatile("fxrstor %0" : : "m"(*state));
}

/* Saves the registers in both forms, and resets them. */
void fpu_export(struct fpu_state *state, struct x87_state *x87);

/* Loads what fpu_export gave, after a program or debugger may have changed it. */
void fpu_import(struct fpu_state *state, const struct x87_state *x87);
