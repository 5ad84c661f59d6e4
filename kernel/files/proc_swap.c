/* /proc/swap is Cutaway's own. Reading it gives the settings and counts of swapping, a line for
 * each. A program may write "replace POLICY", "frames N" or "reset". What it has set lasts until
 * the file is closed, so a program that crashes does not leave the machine with three frames. */
#include "kernel/files/proc.h"
#include "kernel/process/swapping.h"
#include "kernel/process/user.h"
#include "lib/string.h"
#include "mm/swap/replacement.h"
#include "mm/swap/swap.h"

static const struct file *writer; /* there is one at a time */
static struct swap_settings usual_settings;

void proc_swap_describe(struct buffer *text, const struct thread *thread)
{
    (void)thread;
    uint32_t limit = swap_settings.frame_limit;
    print(&text->sink, "disk %s\nreplace %s\nframes %u\n", swap_is_on ? swap_disk->name : "none",
          swap_settings.policy->name, limit == NO_FRAME_LIMIT ? 0 : limit);
    print(&text->sink, "faults %u\nevictions %u\nreads %u\nwrites %u\n", swap_counts.faults,
          swap_counts.evictions, swap_counts.reads, swap_counts.writes);
    print(&text->sink, "resident %u\nslots %u\nfree_slots %u\n", swap_frames_held, swap_slots_total,
          swap_slots_free);
}

static int swap_open(struct file *file)
{
    if (!file_is_writable(file))
        return 0;
    if (writer)
        return -EBUSY;
    if (!swap_is_on && !swapping_start_in_ram())
        return -ENOMEM;
    writer = file;
    usual_settings = swap_settings;
    return 0;
}

static void swap_close(struct file *file)
{
    if (file != writer)
        return;
    writer = NULL;
    swap_settings = usual_settings;
    swap_keep_to_limit();
}

static bool obey(const char *order)
{
    if (after_prefix(order, "replace "))
        return swapping_set_policy(after_prefix(order, "replace "));
    if (after_prefix(order, "frames "))
        return swapping_set_frames(after_prefix(order, "frames "));
    if (strcmp(order, "reset") != 0)
        return false;
    swap_reset();
    return true;
}

/* Obeys one line. */
static long swap_write(struct file *file, struct transfer *transfer)
{
    (void)file;
    char order[40] = {0};
    size_t size = MIN(transfer->size, sizeof order - 1);
    if (copy_from_user(order, transfer->buffer, size))
        return -EFAULT;
    size_t length = strcspn(order, "\n");
    order[length] = '\0';
    return obey(order) ? (long)MIN(size, length + 1) : -EINVAL;
}

const struct file_operations proc_swap_operations = {
    .open = swap_open,
    .close = swap_close,
    .read = proc_text_read,
    .write = swap_write,
    .is_seekable = true,
};
