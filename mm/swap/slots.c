#include "mm/swap/slots.h"

#include "mm/kmalloc.h"

struct slot {
    uint32_t users;
    uint32_t next_free;
};

uint32_t swap_slots_total, swap_slots_free;

static struct slot *slots;
static uint32_t free_list = NO_SLOT;

static paddr_t window; /* the frame that slot_view uses */
static uint32_t slot_in_window = NO_SLOT;

static void make_free(uint32_t slot)
{
    slots[slot] = (struct slot){.next_free = free_list};
    free_list = slot;
    swap_slots_free++;
}

bool slots_init(uint32_t pages)
{
    slots = kmalloc(pages * sizeof *slots);
    if (!slots || (window = frame_alloc()) == NO_FRAME) {
        kfree(slots);
        return false;
    }
    for (uint32_t slot = pages - 1; slot != NO_SLOT; slot--)
        make_free(slot);
    swap_slots_total = swap_slots_free;
    return true;
}

uint32_t slot_alloc(void)
{
    uint32_t slot = free_list;
    if (slot == NO_SLOT)
        return NO_SLOT;
    free_list = slots[slot].next_free;
    swap_slots_free--;
    return slot_hold(slot);
}

uint32_t slot_hold(uint32_t slot)
{
    if (slot != NO_SLOT)
        slots[slot].users++;
    return slot;
}

void slot_release(uint32_t slot)
{
    if (slot == NO_SLOT)
        return;
    ASSERT(slot <= swap_slots_total && slots[slot].users > 0);
    if (--slots[slot].users == 0)
        make_free(slot);
}

bool slot_is_shared(uint32_t slot)
{
    return slots[slot].users > 1;
}

void slot_write(uint32_t slot, paddr_t frame)
{
    ASSERT(slots[slot].users == 1); /* any other user would see the change */
    if (slot == slot_in_window)
        slot_in_window = NO_SLOT;
    swap_disk->transfer(slot, physical_to_kernel(frame), true);
}

void slot_read(uint32_t slot, paddr_t frame)
{
    ASSERT(slots[slot].users > 0);
    swap_disk->transfer(slot, physical_to_kernel(frame), false);
}

paddr_t slot_view(uint32_t slot)
{
    if (slot != slot_in_window)
        slot_read(slot, window);
    slot_in_window = slot;
    return window;
}
