/* --faults: a line for each page fault. What was done is found by looking at the page before and
 * after, so the log stays true even for a fault handler that a student has written. */
#include "kernel/devices/log.h"
#include "kernel/explain/explain.h"
#include "kernel/explain/names.h"
#include "kernel/files/inode.h"
#include "mm/peek.h"
#include "mm/swap/swap.h"

/* One record is enough, because a page fault never sleeps. */
static struct {
    bool is_open, is_write, is_by_kernel, had_region;
    vaddr_t address;
    uint32_t evictions; /* so far */
    pte_t entry, entry_on_disk;
} fault;

void fault_log_begin(vaddr_t address, bool is_write, bool is_by_kernel)
{
    fault.is_open = true;
    fault.address = address;
    fault.evictions = swap_counts.evictions;
    fault.is_write = is_write;
    fault.is_by_kernel = is_by_kernel;
    fault.had_region = region_containing(current_process->space, address);
    fault.entry = page_lookup(current_process->space, address);
    fault.entry_on_disk = swap_is_on ? swap_entry_of(current_process->space, address) : 0;
}

static const char *refusal(enum fault_outcome outcome)
{
    static const char *const reasons[] = {
        [FAULT_UNMAPPED] = "refused, since nothing is mapped there",
        [FAULT_FORBIDDEN] = "refused, since the region does not allow it",
        [FAULT_PAST_END] = "refused, since the file has no such page",
        [FAULT_NO_MEMORY] = "no free frame",
    };
    return (size_t)outcome < COUNT_OF(reasons) ? reasons[outcome] : "an unknown outcome";
}

static const char *what_was_done(const struct region *region, pte_t after)
{
    paddr_t old = pte_frame(fault.entry), new = pte_frame(after);
    if (!region || pte_state(after) != PAGE_RESIDENT || after == fault.entry)
        return "nothing was done";
    if (fault.entry_on_disk)
        return "swapped in";
    if (new == old && fault.evictions == swap_counts.evictions) /* or the frame is used anew */
        return fault.is_write ? "made writable, with no copy" : "made readable";
    if (new == zero_frame)
        return "shared zero page";
    if (new == region_backing_frame(region, fault.address))
        return "file page";
    if (pte_state(fault.entry) == PAGE_UNTOUCHED && region->backing)
        return "copy of a file page";
    return pte_state(fault.entry) == PAGE_UNTOUCHED || old == zero_frame ? "zero-fill"
                                                                         : "copy-on-write";
}

void fault_log_end(enum fault_outcome outcome)
{
    if (!fault.is_open)
        return;
    fault.is_open = false;
    const struct region *region = region_containing(current_process->space, fault.address);
    const struct entry *file = region && region->backing ? inode_of(region->backing)->entry : NULL;
    const struct trap_frame *frame = current_thread->frame;
    bool is_jump = !fault.is_by_kernel && !fault.is_write && fault.address == frame->eip;
    pte_t after = page_lookup(current_process->space, fault.address);

    struct sink *line = trace_line_begin(LINE_FAULT);
    print(line, "page fault at 0x%08x (%s%s, %s", fault.address,
          fault.is_write ? "write"
          : is_jump      ? "execute"
                         : "read",
          fault.is_by_kernel ? " by the kernel" : "",
          region ? region_kind_name(region->kind) : "no region");
    if (file && (region->kind == KIND_LIBRARY || region->kind == KIND_MAPPING))
        print(line, " %s", file->name);
    print(line, ", eip 0x%08x): %s%s", frame->eip,
          region && !fault.had_region ? "stack growth, " : "",
          outcome == FAULT_RESOLVED ? what_was_done(region, after) : refusal(outcome));
    if (outcome == FAULT_RESOLVED && fault.entry_on_disk)
        print(line, " from slot %u", pte_slot(fault.entry_on_disk));
    if (outcome == FAULT_RESOLVED && pte_state(after) == PAGE_RESIDENT)
        print(line, ", frame 0x%08x", pte_frame(after));
    log_end();
}
