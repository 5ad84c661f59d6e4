#include "mm/frame.h"

#include "lib/string.h"
#include "mm/swap/hooks.h"

struct frame *frame_table;
uint32_t frame_table_length, frames_free, frames_total;

static paddr_t free_list = NO_FRAME;

/* The record of FRAME, which must be in STATE. */
static struct frame *record_of(paddr_t frame, enum frame_state state)
{
    ASSERT(page_offset(frame) == 0 && frame / PAGE_SIZE < frame_table_length);
    if (frame_table[frame / PAGE_SIZE].state != state)
        panic("frame 0x%08x is in the wrong state. Was it released once too often?", frame);
    return &frame_table[frame / PAGE_SIZE];
}

/* Puts FRAME, which has this RECORD, at the head of the free list. */
static void make_free(paddr_t frame, struct frame *record)
{
    *record = (struct frame){.state = FRAME_FREE, .next_free = free_list};
    free_list = frame;
    frames_free++;
}

void frame_init(struct frame *table, uint32_t length)
{
    frame_table = memset(table, 0, length * sizeof *table);
    frame_table_length = length;
}

void frame_add_range(paddr_t start, paddr_t end)
{
    start = page_round_up(MAX(start, PAGE_SIZE));
    /* Go downward, so that the lowest frames are handed out first. */
    for (end = page_round_down(end); end > start; end -= PAGE_SIZE) {
        make_free(end - PAGE_SIZE, record_of(end - PAGE_SIZE, FRAME_RESERVED));
        frames_total++;
    }
}

paddr_t frame_alloc(void)
{
    if (free_list == NO_FRAME && !(swap_is_on && swap_out_one()))
        return NO_FRAME;
    paddr_t frame = free_list;
    struct frame *record = record_of(frame, FRAME_FREE);
    free_list = record->next_free;
    frames_free--;
    *record = (struct frame){.state = FRAME_IN_USE, .users = 1};
    return frame;
}

paddr_t frame_alloc_zeroed(void)
{
    paddr_t frame = frame_alloc();
    if (frame != NO_FRAME)
        memset(physical_to_kernel(frame), 0, PAGE_SIZE);
    return frame;
}

paddr_t frame_hold(paddr_t frame)
{
    record_of(frame, FRAME_IN_USE)->users++;
    return frame;
}

void frame_release(paddr_t frame)
{
    struct frame *record = record_of(frame, FRAME_IN_USE);
    if (--record->users > 0)
        return;
    if (swap_is_on)
        swap_forget_frame(frame);
    if (CHECKED)
        memset(physical_to_kernel(frame), JUNK, PAGE_SIZE);
    make_free(frame, record);
}

bool frame_is_shared(paddr_t frame)
{
    return record_of(frame, FRAME_IN_USE)->users > 1;
}
