#include "mm/frame.h"

#include "lib/string.h"
#include "mm/mmu.h"

union frame {
    uint32_t users;    /* while in use */
    paddr_t next_free; /* while free */
};

static union frame *frames;
static paddr_t stale_frames, zeroed_frames; /* the free ones, in two lists */
static uint32_t free_count, total_count;

uint32_t allocation_countdown;

static union frame *record_of(paddr_t frame)
{
    return &frames[frame / PAGE_SIZE];
}

static void make_free(paddr_t *list, paddr_t frame)
{
    record_of(frame)->next_free = *list;
    *list = frame;
    free_count++;
}

size_t frame_table_size(paddr_t memory_end)
{
    return memory_end / PAGE_SIZE * sizeof(union frame);
}

void frame_init(void *table)
{
    frames = table;
}

void frame_add_range(paddr_t start, paddr_t end)
{
    start = page_round_up(MAX(start, PAGE_SIZE));
    /* Downward, so that the lowest frames are handed out first. */
    for (end = page_round_down(end); end > start; end -= PAGE_SIZE) {
        make_free(&stale_frames, end - PAGE_SIZE);
        total_count++;
    }
}

static paddr_t take_from(paddr_t *list)
{
    paddr_t frame = *list;
    if (frame == NO_FRAME || allocation_should_fail())
        return NO_FRAME;
    *list = record_of(frame)->next_free;
    record_of(frame)->users = 1;
    free_count--;
    return frame;
}

paddr_t frame_alloc(void)
{
    return take_from(stale_frames != NO_FRAME ? &stale_frames : &zeroed_frames);
}

paddr_t frame_alloc_zeroed(void)
{
    if (zeroed_frames != NO_FRAME)
        return take_from(&zeroed_frames);
    paddr_t frame = take_from(&stale_frames);
    if (frame != NO_FRAME)
        memset(physical_to_kernel(frame), 0, PAGE_SIZE);
    return frame;
}

paddr_t frame_alloc_run(uint32_t count)
{
    paddr_t *start = &stale_frames; /* the link that leads to the run that is being counted */
    uint32_t length = 0;
    for (paddr_t *link = start; length < count; link = &record_of(*link)->next_free) {
        if (*link == NO_FRAME)
            return NO_FRAME;
        if (*link != *start + length * PAGE_SIZE) {
            start = link;
            length = 0;
        }
        length++;
    }
    paddr_t first = *start;
    while (count--)
        take_from(start);
    return first;
}

paddr_t frame_hold(paddr_t frame)
{
    record_of(frame)->users++;
    return frame;
}

void frame_release(paddr_t frame)
{
    ASSERT(frame != NO_FRAME && record_of(frame)->users > 0);
    if (--record_of(frame)->users == 0)
        make_free(&stale_frames, frame);
}

void frame_release_zeroed(paddr_t frame)
{
    ASSERT(record_of(frame)->users == 1);
    make_free(&zeroed_frames, frame);
}

bool frame_is_shared(paddr_t frame)
{
    return record_of(frame)->users > 1;
}

uint32_t frame_free_count(void)
{
    return free_count;
}

uint32_t frame_total_count(void)
{
    return total_count;
}
