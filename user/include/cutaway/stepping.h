/* Runs one instruction at a time by breakpoints, as a debugger does on a CPU that cannot step.
 *
 * A breakpoint is the one-byte instruction int3, which raises SIGTRAP. It is written over the start
 * of whatever may run next. The x86's trap flag would be simpler, but some emulators ignore it. */
#pragma once

#include <signal.h>
#include <sys/mman.h>

#include "encoding.h"
#include "lesson.h"

#define OPCODE_INT3 0xcc

/* A conditional jump may go to two places. */
static struct breakpoint {
    uint8_t *address; /* NULL if this one is not in use */
    uint8_t covered;
} breakpoints[2];

/* The number of 0, 1 or 4 bytes that lies from START up to END. */
static inline int signed_between(const uint8_t *start, const uint8_t *end)
{
    return end == start ? 0 : end == start + 1 ? (int8_t)*start : (int)word_at(ADDRESS(start));
}

/* The value of the operand that the instruction's ModRM byte names. */
static inline unsigned operand_value(const struct encoding *code, const struct sigcontext *cpu)
{
    const unsigned long registers[] = {cpu->eax, cpu->ecx, cpu->edx, cpu->ebx,
                                       cpu->esp, cpu->ebp, cpu->esi, cpu->edi};
    const uint8_t *modrm = code->modrm;
    if (modrm_mode(modrm) == 3)
        return registers[modrm_base(modrm)];

    unsigned address = signed_between(code->displacement, code->constant), value;
    if (modrm_base(modrm) >= 0)
        address += registers[modrm_base(modrm)];
    if (modrm_has_index_byte(modrm) && modrm_middle(modrm + 1) != 4) /* 4 means no index */
        address += registers[modrm_middle(modrm + 1)] << (modrm[1] >> 6);
    if (!code->uses_gs)
        return word_at(address);
    __asm__ volatile("movl %%gs:(%1), %0" : "=r"(value) : "r"(address));
    return value;
}

/* Finds where the CPU may be after its next instruction. NEXT[1] is 0 if there is one place. */
static inline bool find_successors(const struct sigcontext *cpu, unsigned next[2])
{
    struct encoding code;
    if (!find_encoding((const uint8_t *)cpu->eip, &code))
        return false;
    unsigned opcode = code.opcode;
    bool is_conditional = opcode >> 4 == 0x7 || opcode >> 4 == 0x0f8 || /* je and its kin */
                          (opcode >= 0xe0 && opcode <= 0xe3);           /* loop and its kin */

    next[0] = ADDRESS(code.end), next[1] = 0;
    if (is_conditional)
        next[1] = next[0] + signed_between(code.constant, code.end);
    else if (opcode == 0xe8 || opcode == 0xe9 || opcode == 0xeb) /* call and jmp */
        next[0] += signed_between(code.constant, code.end);
    else if (opcode == 0xc2 || opcode == 0xc3) /* ret */
        next[0] = word_at(cpu->esp);
    else if (opcode == 0xff && (modrm_middle(code.modrm) == 2 || modrm_middle(code.modrm) == 4))
        next[0] = operand_value(&code, cpu); /* call and jmp through a pointer */
    else if (opcode == 0x0f34)               /* Linux returns from sysenter 2 bytes further on */
        next[0] += 2;

    if (next[1] == next[0])
        next[1] = 0;
    return next[0] != cpu->eip && next[1] != cpu->eip; /* a breakpoint there would hide it */
}

/* Lets the program write to its own code at ADDRESS. The first write gives it a copy of the page,
 * so the file and other processes see no change. */
static inline bool allow_breakpoint(unsigned address)
{
    int anything = PROT_READ | PROT_WRITE | PROT_EXEC;
    return mprotect((void *)(address & -(4 * KB)), 4 * KB, anything) == 0;
}

/* Writes the breakpoints. From then on, the caller must run no code that they could be in, such
 * as the C library's. Says false if a debugger's breakpoint hides an instruction. */
static inline bool plant_breakpoints(const unsigned addresses[2])
{
    for (int i = 0; i < 2 && addresses[i]; i++) {
        uint8_t *address = breakpoints[i].address = (uint8_t *)addresses[i];
        breakpoints[i].covered = __atomic_exchange_n(address, OPCODE_INT3, __ATOMIC_RELAXED);
        if (breakpoints[i].covered == OPCODE_INT3)
            return false;
    }
    return true;
}

/* Puts the code back. If the CPU has just run a breakpoint, it goes back to run what was there. */
static inline bool lift_breakpoints(struct sigcontext *cpu)
{
    bool was_hit = false;
    for (struct breakpoint *each = breakpoints; each < breakpoints + 2 && each->address; each++) {
        was_hit |= ADDRESS(each->address) == cpu->eip - 1;
        *each->address = each->covered;
        each->address = NULL;
    }
    cpu->eip -= was_hit;
    return was_hit;
}
