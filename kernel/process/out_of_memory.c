/* All regions together may be larger than RAM and swap. When a page fault can get no frame, the
 * kernel kills the process that holds the most. */
#include "kernel/process/process.h"
#include "mm/swap/swap.h"

#define FRAMES_FOR_ONE_FAULT 4 /* the page, its table, and a file's record of it */

static uint32_t size_of(const struct process *process)
{
    uint32_t pages = process->space->resident + process->space->swapped;
    if (process->pid == INIT_PID)
        return 0;                                        /* as on Linux, it goes last */
    return process == first_process ? pages / 2 : pages; /* its end would be everyone's */
}

static struct process *largest_process(void)
{
    struct process *largest = current_process;
    uint32_t largest_size = size_of(current_process);
    for_each_process (process) {
        if (!process->space || process->space == current_process->space)
            continue;
        uint32_t size = size_of(process);
        if (size > largest_size) {
            largest = process;
            largest_size = size;
        }
    }
    return largest;
}

bool out_of_memory(void)
{
    if (frames_free >= FRAMES_FOR_ONE_FAULT && (!swap_is_on || swap_make_room()))
        return true; /* there are frames, so a second try can succeed */

    struct address_space *space = largest_process()->space;
    for_each_process (process)
        if (process->space == space)
            process_kill(process, KILL_FOR_MEMORY);
    if (space == current_process->space)
        return false;

    /* The victim will never run again, so its frames can go now. Its stack stays for the report,
     * unless that is all it has. */
    uint32_t before = frames_free + swap_slots_free;
    for_each_region (region, space)
        if (region->kind != KIND_STACK)
            page_unmap_range(space, region->start, region->end);
    if (frames_free + swap_slots_free == before)
        page_unmap_range(space, 0, KERNEL_BASE);
    return true;
}
