/* Faults in the machinery of calls: a bad function pointer, an overwritten frame, a full stack. */
#include "kernel/explain/code.h"
#include "kernel/explain/diagnosis.h"
#include "kernel/explain/threads.h"

#define BELOW_ESP 256      /* how far a push, pusha or enter reaches */
#define NEAR_EBP (64 * KB) /* how far a local or parameter is taken to lie from ebp */
#define LARGE_FRAME (1 * MB)

static void add_value_as_evidence(struct diagnosis *diagnosis, const char *what, uint32_t value)
{
    if (word_is_text(value))
        add_evidence(diagnosis, "%s reads 0x%08x, which is the text \"%.4s\".", what, value,
                     (const char *)&value);
    else
        add_evidence(diagnosis, "%s reads 0x%08x.", what, value);
}

static void conclude_smashed(struct diagnosis *diagnosis, const char *deed)
{
    conclude(diagnosis, "smashed-return-address", "%s", deed);
    add_evidence(diagnosis, "The usual reason is a write past the end of a local array.");
    diagnosis->backtrace.end = END_DAMAGED;
}

bool diagnose_jump(struct diagnosis *diagnosis)
{
    const struct trap_frame *frame = current_thread->frame;
    if (diagnosis->address != frame->eip || diagnosis->access[0] == 'w')
        return false;
    diagnosis->access = "execute";
    diagnosis->pc = diagnosis->backtrace.site_count = diagnosis->backtrace.depth = 0;

    /* A call leaves its return address at esp; a return leaves the address it took just below. */
    vaddr_t pushed = peek_word(frame->esp);
    enum call_kind call = code_call_before(pushed);
    bool was_popped = peek_word(frame->esp - 4) == frame->eip;
    if (was_popped && !(call == INDIRECT_CALL && frame->eip == 0)) {
        add_value_as_evidence(diagnosis, "The return address", frame->eip);
        conclude_smashed(diagnosis, "returned to an address that had been overwritten");
        return true;
    }
    if (call != NO_CALL) {
        diagnosis->pc = pushed - 1;
        backtrace_walk(&diagnosis->backtrace, pushed - 1, frame->esp + 4, frame->ebp);
    }
    if (frame->eip >= USER_START)
        return false; /* like any other bad address, now that the caller is known */
    conclude(diagnosis, "null-call", "%s a null function pointer",
             call ? "called" : "jumped through");
    add_evidence(diagnosis, "There is no code at 0x%08x: the lowest 64 KB are never mapped.",
                 frame->eip);
    return true;
}

bool diagnose_lost_frame(struct diagnosis *diagnosis)
{
    const struct trap_frame *frame = current_thread->frame;
    if (diagnosis->pc != frame->eip)
        return false;
    if (code_is_return(frame->eip) && diagnosis->address - frame->esp < 4) {
        /* main takes its esp back from a copy in its frame, 4 above the return address. */
        bool from_ecx = frame->ecx - 4 == frame->esp;
        add_value_as_evidence(diagnosis, "The stack pointer saved in its frame",
                              from_ecx ? frame->ecx : frame->esp);
        conclude_smashed(diagnosis, "could not return, because its frame had been overwritten");
        return true;
    }
    bool ebp_is_lost =
        frame->ebp < frame->esp || !region_containing(current_process->space, frame->ebp);
    if (ebp_is_lost && region_containing(current_process->space, frame->esp) &&
        diagnosis->address - frame->ebp + NEAR_EBP < 2 * NEAR_EBP &&
        code_keeps_frame_pointer(frame->eip)) {
        add_value_as_evidence(diagnosis, "Its ebp, which a function that it called had saved,",
                              frame->ebp);
        conclude_smashed(diagnosis, "lost its frame, because a saved ebp had been overwritten");
        return true;
    }
    return false;
}

static void describe_overflow(struct diagnosis *diagnosis, uint32_t frame_size, vaddr_t top,
                              uint32_t limit)
{
    const struct backtrace *backtrace = &diagnosis->backtrace;
    const struct call_site *busiest = backtrace_busiest(backtrace);
    uint32_t used = top - current_thread->frame->esp;

    if (frame_size >= limit || (frame_size >= LARGE_FRAME && busiest->count == 1)) {
        conclude(diagnosis, "stack-overflow", "has a frame too large for the stack");
        diagnosis->variant = "large-frame";
        add_evidence(diagnosis, "This one frame needs %s.", size_in_words(frame_size));
        if (used - frame_size >= LARGE_FRAME)
            add_evidence(diagnosis, "Its callers use %s.", size_in_words(used - frame_size));
    } else if (busiest->count > 1) {
        conclude(diagnosis, "stack-overflow", "recursed until the stack was full");
        diagnosis->variant = "recursion";
        add_evidence(diagnosis, "The stack is %u frames deep, and the one that repeats takes %s.",
                     backtrace->depth, size_in_words(busiest->frame_size));
    } else {
        conclude(diagnosis, "stack-overflow", "found the stack full");
    }
}

/* A thread's stack does not grow. A large frame can step over its guard page. */
static bool diagnose_thread_overflow(struct diagnosis *diagnosis)
{
    const struct trap_frame *frame = current_thread->frame;
    struct thread_stack stack = thread_stack(current_thread);
    if (!stack.has_guard || diagnosis->pc != frame->eip || diagnosis->address >= stack.start ||
        diagnosis->address + BELOW_ESP < frame->esp)
        return false;
    bool has_frame = frame->ebp < stack.end && frame->ebp >= MAX(stack.start, frame->esp) &&
                     code_keeps_frame_pointer(frame->eip);
    bool is_in_guard = stack.start - diagnosis->address <= PAGE_SIZE;
    bool began_on_stack = has_frame && frame->esp < stack.start;
    if (!is_in_guard && !began_on_stack && frame->esp + NEAR_EBP < stack.start)
        return false;

    uint32_t size = page_round_up(stack.end - stack.start);
    describe_overflow(diagnosis, has_frame ? frame->ebp - frame->esp : 0, stack.end, size);
    add_evidence(diagnosis, "This thread's stack has %s, and cannot grow. The address is %s it.",
                 size_in_words(size),
                 is_in_guard ? "in the guard page below" : "beyond the guard page below");
    return true;
}

bool diagnose_stack_overflow(struct diagnosis *diagnosis)
{
    if (thread_origin(current_thread))
        return diagnose_thread_overflow(diagnosis);
    const struct trap_frame *frame = current_thread->frame;
    const struct region *stack = region_containing(current_process->space, STACK_TOP - 1);
    for (const struct region *below; stack && (below = region_previous(stack)); stack = below)
        if (below->kind != KIND_STACK)
            break;
    if (!stack || diagnosis->pc != frame->eip || diagnosis->address >= stack->start ||
        diagnosis->address + BELOW_ESP < frame->esp)
        return false;

    /* esp has left the stack: just now, or by the size of a frame whose top is still on it. */
    uint32_t reach = MIN(current_process->space->stack_limit, STACK_TOP);
    bool has_frame = frame->ebp < STACK_TOP && frame->ebp >= frame->esp &&
                     STACK_TOP - frame->ebp <= reach && code_keeps_frame_pointer(frame->eip);
    if (!has_frame && frame->esp + STACK_GUARD_GAP < MIN(stack->start, STACK_TOP - reach))
        return false;
    uint32_t limit = current_process->space->stack_limit, used = STACK_TOP - frame->esp;
    describe_overflow(diagnosis, has_frame ? frame->ebp - frame->esp : 0, STACK_TOP, limit);
    if (STACK_TOP - diagnosis->address > limit)
        add_evidence(diagnosis, "The stack's limit is %s.", size_in_words(limit));
    else
        add_evidence(diagnosis,
                     "At %s the stack has met another region, or the limit on the "
                     "address space.",
                     size_in_words(used));
    return true;
}
