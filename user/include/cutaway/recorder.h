/* Records the registers at every instruction of a statement.
 *
 * It stops after each instruction at a breakpoint that it has written into the code. So that the
 * program and its debugger never see those, a forked copy of the program is recorded. Then the
 * program runs the same statement, from the same state. The statement should print nothing. */
#pragma once

#include <sys/wait.h>

#include "faults.h"
#include "frame.h"
#include "instructions.h"
#include "stepping.h"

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
    const char *failure; /* NULL only once the whole statement has been recorded */
} * recording;

static bool is_recorded_copy;

#define END_MARK "\x0f\x1f\x00" /* nopl (%eax), which does nothing */

#define RECORD(statement)                                \
    do {                                                 \
        if (fork_recorder())                             \
            __asm__ volatile("int3");                    \
        statement;                                       \
        __asm__ volatile("nopl (%eax) # end of RECORD"); \
        if (is_recorded_copy)                            \
            end_recording("it missed a breakpoint");     \
    } while (0)

__attribute__((noreturn)) static inline void end_recording(const char *failure)
{
    recording->failure = failure;
    _exit(0);
}

static inline void run_until(const unsigned next[2])
{
    if (!allow_breakpoint(next[0]) || (next[1] && !allow_breakpoint(next[1])))
        end_recording("the statement jumped to an address that holds no code");
    if (!plant_breakpoints(next))
        end_recording("another breakpoint hides one of the statement's instructions");
}

static inline void note_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    struct sigcontext *cpu = (struct sigcontext *)&((ucontext_t *)context)->uc_mcontext;
    if (!lift_breakpoints(cpu)) { /* this is RECORD's own int3, just before the statement */
        if (recording->count > 0)
            end_recording("it missed a breakpoint");
        const unsigned first[2] = {(unsigned)cpu->eip, 0};
        run_until(first);
        return;
    }

    struct step *step = &recording->steps[recording->count++];
    step->eip = cpu->eip, step->esp = cpu->esp, step->ebp = cpu->ebp;
    step->eax = cpu->eax, step->ecx = cpu->ecx, step->edx = cpu->edx;
    memcpy(step->stack, (const void *)cpu->esp, sizeof step->stack);
    memcpy(step->code, (const void *)cpu->eip, sizeof step->code);

    unsigned next[2];
    if (memcmp(step->code, END_MARK, 3) == 0)
        end_recording(NULL);
    if (recording->count == MAX_STEPS)
        end_recording("the statement ran for too many instructions");
    if (!find_successors(cpu, next))
        end_recording("the statement has an instruction that it cannot follow");
    run_until(next);
}

/* Says true in the copy, and false in the program once the copy has finished. */
static inline bool fork_recorder(void)
{
    if (!recording)
        recording = (struct recording *)mmap(NULL, sizeof *recording, PROT_READ | PROT_WRITE,
                                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(recording != MAP_FAILED, "mmap");
    recording->count = 0;
    recording->failure = "the statement crashed, or ended the program";

    pid_t copy = fork();
    if (copy == 0) {
        handle_aside(SIGTRAP, note_step);
        return is_recorded_copy = true;
    }
    require(copy > 0 && waitpid(copy, NULL, 0) == copy, "fork");
    if (recording->failure) {
        fprintf(stderr, "RECORD: %s\n", recording->failure);
        exit(EXIT_FAILURE);
    }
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
    for (; step->code[0] != OPCODE_CALL; step++)
        if (step == last_step())
            give_up("RECORD: the statement called no function by its name");
    return step + 1;
}

/* The state just after that call has returned. */
static inline const struct step *step_after_return(void)
{
    const struct step *entry = step_at_entry(), *step = entry;
    for (; step->eip != entry->stack[0]; step++)
        if (step == last_step())
            give_up("RECORD: the statement's first call did not return");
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
