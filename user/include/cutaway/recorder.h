/* Records the registers at every instruction of a statement.
 *
 * With its trap flag set, the CPU raises SIGTRAP after each instruction. A debugger needs that flag
 * for itself, so a forked copy of the program is recorded, and then the program runs the same
 * statement, from the same state, undisturbed. The statement should therefore print nothing. */
#pragma once

#include <sys/wait.h>

#include "faults.h"
#include "frame.h"
#include "instructions.h"

#define MAX_STEPS 512

/* The machine as it is just before an instruction. */
struct step {
    unsigned eip, esp, ebp, eax, ecx, edx;
    unsigned stack[4]; /* the words from esp upward */
    uint8_t code[LONGEST_INSTRUCTION];
};

static struct recording {
    int count; /* the last step is the state after the statement */
    struct step steps[MAX_STEPS];
} * recording;

#define END_MARK "\x0f\x1f\x00" /* nopl (%eax), which does nothing */

#define RECORD(statement)                                                         \
    do {                                                                          \
        if (fork_recorder())                                                      \
            __asm__ volatile("pushf; orl $0x100, (%%esp); popf; nop" : : : "cc"); \
        statement;                                                                \
        __asm__ volatile("nopl (%eax) # end of RECORD");                          \
    } while (0)

static inline void note_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    const struct sigcontext *cpu = (struct sigcontext *)&((ucontext_t *)context)->uc_mcontext;
    struct step *step = &recording->steps[recording->count++];
    step->eip = cpu->eip, step->esp = cpu->esp, step->ebp = cpu->ebp;
    step->eax = cpu->eax, step->ecx = cpu->ecx, step->edx = cpu->edx;
    memcpy(step->stack, (const void *)cpu->esp, sizeof step->stack);
    memcpy(step->code, (const void *)cpu->eip, sizeof step->code);

    if (memcmp(step->code, END_MARK, 3) == 0)
        _exit(0);
    if (recording->count == MAX_STEPS)
        _exit(EXIT_FAILURE);
}

/* Says true in the copy, and false in the program once the copy has finished. */
static inline bool fork_recorder(void)
{
    if (!recording)
        recording = (struct recording *)mmap(NULL, sizeof *recording, PROT_READ | PROT_WRITE,
                                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(recording != MAP_FAILED, "mmap");
    recording->count = 0;

    int status;
    pid_t copy = fork();
    if (copy == 0) {
        handle_aside(SIGTRAP, note_step);
        return true;
    }
    require(copy > 0 && waitpid(copy, &status, 0) == copy, "fork");
    if (status != 0)
        give_up("RECORD: the statement crashed, or ran for too many instructions");
    return false;
}

static inline const char *instruction_at(const struct step *step)
{
    return spell_instruction(step->code, step->eip);
}

static inline const struct step *first_step(void)
{
    return recording->steps;
}

static inline const struct step *last_step(void)
{
    return recording->steps + recording->count - 1;
}

/* The state in which the statement's first call finds the machine. */
static inline const struct step *step_at_entry(void)
{
    const struct step *step = first_step();
    while (step < last_step() - 1 && step->code[0] != OPCODE_CALL)
        step++;
    return step + 1;
}

/* The state just after that call has returned. */
static inline const struct step *step_after_return(void)
{
    const struct step *entry = step_at_entry(), *step = entry;
    while (step < last_step() && step->eip != entry->stack[0])
        step++;
    return step;
}

/* Draws the steps from FROM up to TO: each instruction, and esp and ebp once it has run. */
static inline void draw_steps(const struct step *from, const struct step *to)
{
    for (const struct step *step = from; step < to; step++) {
        const struct step *next = step + 1;
        char moved[16] = "";
        if (next->esp != step->esp)
            snprintf(moved, sizeof moved, "%+d", (int)(next->esp - step->esp));
        printf("  %-10s %-24s 0x%08x %4s  0x%08x%s\n", name_at(step->eip), instruction_at(step),
               next->esp, moved, next->ebp, next->ebp != step->ebp ? " moved" : "");
    }
}

static inline void draw_first_step(void)
{
    printf("  %-10s %-24s %-15s  %s\n", "in", "instruction", "esp after it", "ebp after it");
    printf("  %-10s %-24s 0x%08x %4s  0x%08x\n", "", "(at the start)", first_step()->esp, "",
           first_step()->ebp);
}
