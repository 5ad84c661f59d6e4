/* Following a program's pointer works as long as the pointer is good and its page is resident, so
 * the mistake hides. With supervisor-mode access prevention (SMAP, Intel SDM 3A, 4.6), it faults
 * every time. */
#include "kernel/check/check.h"
#include "kernel/cpu/features.h"
#include "kernel/cpu/x86.h"
#include "kernel/devices/log.h"

#define FEATURE_SMAP (1 << 20)
#define CR4_SMAP (1 << 21)

static bool has_smap;

void user_pointers_forbid(void)
{
    unsigned eax, features = 0, ecx, edx;
    __get_cpuid_count(7, 0, &eax, &features, &ecx, &edx);
    has_smap = features & FEATURE_SMAP;
    if (has_smap)
        WRITE_REGISTER(cr4, READ_REGISTER(cr4) | CR4_SMAP);
    else
        log_line("this CPU has no SMAP, so the kernel's use of programs' pointers is not checked");
}

/* A program can set the flag that suspends SMAP, and a trap does not clear it. */
void user_pointers_forbid_again(void)
{
    if (has_smap)
        __asm__ volatile("clac" : : : "memory");
}
