/* Regions promise more than there is. When a touched page finds no frame, some process must go. */
#include "kernel/process/process.h"
#include "mm/frame.h"

#define FRAMES_FOR_ONE_FAULT 4 /* the page, its table, and a file's record of it */

static uint32_t size_of(const struct process *process)
{
    uint32_t pages = process->space->resident;
    if (process->pid == INIT_PID)
        return 0;                                        /* as on Linux, it goes last */
    return process == first_process ? pages / 2 : pages; /* its end would be everyone's */
}

static struct process *largest_process(void)
{
    struct process *largest = current;
    uint32_t largest_size = size_of(current);
    for_each_process (process) {
        if (!process->space || process->space == current->space)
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
    if (frame_free_count() >= FRAMES_FOR_ONE_FAULT)
        return true; /* the failure was staged by a test */

    struct address_space *space = largest_process()->space;
    for_each_process (process)
        if (process->space == space)
            process_doom(process, DOOM_OUT_OF_MEMORY);
    if (space == current->space)
        return false;

    /* The victim will never run again, so its frames can go now. Its stack stays for the report,
     * unless that is all it has. */
    uint32_t before = frame_free_count();
    for_each_region (region, space)
        if (region->kind != KIND_STACK)
            space_release_pages(space, region->start, region->end);
    if (frame_free_count() == before)
        space_release_pages(space, 0, KERNEL_BASE);
    return true;
}
