/* Starting to swap, and the list of policies. */
#include "lib/events.h"
#include "lib/string.h"
#include "mm/swap/resident.h"

const struct replacement_policy *const replacement_policies[] = {
    &fifo_policy,
    &clock_policy,
    &aging_policy,
    NULL,
};

bool swap_is_on;
const struct swap_disk *swap_disk;
struct swap_settings swap_settings = {&clock_policy, NO_FRAME_LIMIT};
struct swap_counts swap_counts;

bool swap_start(const struct swap_disk *disk)
{
    if (!residents_init())
        return false;
    if (!slots_init(disk->pages)) {
        residents_destroy();
        return false;
    }
    swap_disk = disk;
    swap_is_on = true;
    LIST_FOR_EACH (space, &all_spaces, struct address_space, link)
        for_each_page_with_frame (page, space, 0, KERNEL_BASE)
            swap_note_entry(space, page, 0);
    return true;
}

const struct replacement_policy *swap_policy_named(const char *name)
{
    for (size_t i = 0; replacement_policies[i]; i++)
        if (strcmp(replacement_policies[i]->name, name) == 0)
            return replacement_policies[i];
    return strcmp(references_policy.name, name) == 0 ? &references_policy : NULL;
}

void swap_reset(void)
{
    swap_out_all();
    swap_counts = (struct swap_counts){.most_frames = swap_frames_held};
    event_swap_reset();
}
