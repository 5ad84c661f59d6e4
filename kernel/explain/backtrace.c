#include "kernel/explain/backtrace.h"

#include "kernel/explain/code.h"
#include "kernel/explain/threads.h"
#include "lib/string.h"
#include "mm/peek.h"

struct frame_record { /* what ebp points at */
    vaddr_t saved_ebp, return_address;
};

static struct call_site *find_site(struct backtrace *backtrace, vaddr_t pc)
{
    for (unsigned i = backtrace->site_count; i--;)
        if (backtrace->sites[i].pc == pc)
            return &backtrace->sites[i];
    return NULL;
}

/* Lists PC, and gives its function's prologue; or gives 0, and says why the walk ends here. */
static vaddr_t add_site(struct backtrace *backtrace, vaddr_t pc)
{
    struct function function;
    backtrace->end = END_TOO_LONG;
    if (backtrace->site_count == BACKTRACE_SITES)
        return 0;

    bool is_known = code_find_function(pc, &function);
    bool is_main = is_known && strcmp(function.name, "main") == 0;
    backtrace->sites[backtrace->site_count++] = (struct call_site){pc, 1, 0, is_main};
    backtrace->depth++;
    backtrace->end = is_main ? END_AT_MAIN : END_NO_FRAME_POINTER;
    return is_known ? code_find_prologue(&function) : 0;
}

/* Only the innermost function can be caught with its frame half made or half gone. */
static vaddr_t unfinished_return_slot(vaddr_t pc, vaddr_t prologue, vaddr_t esp)
{
    if (code_copies_return_address(pc))
        return current_thread->frame->ecx - 4;
    return pc <= prologue || code_is_return(pc) ? esp : pc == prologue + 1 ? esp + 4 : 0;
}

void backtrace_walk(struct backtrace *backtrace, vaddr_t pc, vaddr_t esp, vaddr_t ebp)
{
    bool has_left_main = false; /* which ends the walk, unless the program itself called main */
    backtrace->site_count = backtrace->depth = 0;
    for (;;) {
        struct call_site *site = find_site(backtrace, pc);
        vaddr_t slot = 0;
        if (site) {
            site->count++;
            backtrace->depth++;
        } else {
            if (backtrace->depth > 0 && threads_begin_above(esp) && !code_keeps_frame_pointer(pc) &&
                code_call_before(pc + 1) != NO_CALL) {
                backtrace->end = END_AT_MAIN;
                return;
            }
            if ((backtrace->depth > 0 && code_call_before(pc + 1) == NO_CALL) ||
                (has_left_main && !code_keeps_frame_pointer(pc)))
                break;
            vaddr_t prologue = add_site(backtrace, pc);
            if (!prologue)
                return;
            site = find_site(backtrace, pc);
            slot = backtrace->depth == 1 ? unfinished_return_slot(pc, prologue, esp) : 0;
        }

        has_left_main = site->is_main;
        struct frame_record record = {ebp, slot ? peek_word(slot) : 0};
        if (!slot &&
            (ebp < esp || !space_peek(current_process->space, &record, ebp, sizeof record)))
            break;
        vaddr_t callers_esp = slot ? slot + 4 : ebp + sizeof record;
        site->frame_size = MAX(site->frame_size, callers_esp - esp);
        esp = callers_esp;
        ebp = record.saved_ebp;
        pc = record.return_address - 1;
    }
    backtrace->end = has_left_main ? END_AT_MAIN : END_DAMAGED;
}

const struct call_site *backtrace_busiest(const struct backtrace *backtrace)
{
    const struct call_site *busiest = NULL;
    for (unsigned i = 0; i < backtrace->site_count; i++)
        if (!busiest || backtrace->sites[i].count > busiest->count)
            busiest = &backtrace->sites[i];
    return busiest;
}
