#include "kernel/cpu/fpu.h"

#include "kernel/cpu/features.h"
#include "kernel/cpu/x86.h"

#define CR0_MONITOR_FPU (1 << 1)
#define CR0_EMULATE_FPU (1 << 2)
#define CR0_TASK_SWITCHED (1 << 3)
#define CR0_NATIVE_FPU_ERRORS (1 << 5)
#define CR4_FXSAVE (1 << 9)
#define CR4_SSE_EXCEPTIONS (1 << 10)
#define FEATURE_SSE (1 << 25)

static uint32_t mxcsr_valid_bits;

void fpu_init(void)
{
    uint32_t cr0 = READ_REGISTER(cr0) & ~(CR0_EMULATE_FPU | CR0_TASK_SWITCHED);
    WRITE_REGISTER(cr0, cr0 | CR0_MONITOR_FPU | CR0_NATIVE_FPU_ERRORS);
    WRITE_REGISTER(cr4, READ_REGISTER(cr4) | CR4_FXSAVE |
                            (cpu_features() & FEATURE_SSE ? CR4_SSE_EXCEPTIONS : 0));

    static struct fpu_state probe;
    fpu_save(&probe);
    mxcsr_valid_bits = probe.mxcsr_mask ? probe.mxcsr_mask : 0xFFBF; /* SDM 1, 11.6.6 */
}

void fpu_reset(void)
{
    static const struct fpu_state all_exceptions_masked = {.control = 0x037F, .mxcsr = 0x1F80};
    fpu_restore(&all_exceptions_masked);
}

void fpu_export(struct fpu_state *state, struct x87_state *x87)
{
    fpu_save(state);
    __asm__ volatile("fnsave %0" : "=m"(*x87));
    fpu_reset();
}

void fpu_import(struct fpu_state *state, const struct x87_state *x87)
{
    state->mxcsr &= mxcsr_valid_bits; /* a reserved bit would fault, here in the kernel */
    fpu_restore(state);
    __asm__ volatile("fnclex; frstor %0" : : "m"(*x87)); /* and so would a pending exception */
}
