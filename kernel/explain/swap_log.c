/* What the host learns of swapping: a line of --faults for each page that leaves RAM, and the
 * references from which `cutaway swap` works out the optimum (mm/swap/references.c). */
#include "kernel/devices/log.h"
#include "kernel/explain/explain.h"
#include "kernel/explain/names.h"
#include "kernel/host/link.h"
#include "mm/swap/resident.h"

/* tools/cutaway/swapping/optimum.py reads these. */
struct reference {
    enum {
        REFERENCE_JOINS,
        REFERENCE_LEAVES,
        REFERENCE_RESET
    } kind;
    uint32_t frame, slot, time;
};

static struct use shown; /* of the page that leaves: the current process's, if that has one */

static void choose_use(struct resident *page, struct use use)
{
    (void)page;
    if (!shown.space || use.space == current_process->space)
        shown = use;
}

static void print_owner(struct sink *line)
{
    if (shown.space != current_process->space) {
        for_each_process (process) {
            if (process->space == shown.space) {
                print(line, ", pid %d", process->pid);
                return;
            }
        }
    }
}

void swap_log_eviction(struct resident *page, bool was_written)
{
    shown.space = NULL;
    resident_visit(page, choose_use);
    struct sink *line = trace_line_begin(LINE_EVICTION);
    if (shown.space) {
        print(line, "evicted page 0x%08x (%s", shown.page,
              region_kind_name(region_containing(shown.space, shown.page)->kind));
        print_owner(line);
        print(line, ")");
    } else {
        print(line, "evicted a page of shared memory");
    }
    print(line, " from frame 0x%08x: ", resident_frame(page));
    if (page->slot == NO_SLOT)
        print(line, "clean, and still all zeros");
    else
        print(line, was_written ? "dirty, written to slot %u" : "clean, already in slot %u",
              page->slot);
    log_end();
}

static void send(struct reference reference)
{
    if (link_is_up && swap_settings.policy == &references_policy)
        link_send(MESSAGE_REFERENCE, &reference, sizeof reference);
}

void swap_log_joining(const struct resident *page)
{
    send((struct reference){REFERENCE_JOINS, resident_frame(page), page->slot, references_time});
}

void swap_log_leaving(const struct resident *page)
{
    send((struct reference){REFERENCE_LEAVES, resident_frame(page), page->slot,
                            page->was_accessed ? references_time : page->candidate.history});
}

void swap_log_reset(void)
{
    send((struct reference){REFERENCE_RESET, NO_FRAME, NO_SLOT, references_time});
}
