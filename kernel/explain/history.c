#include "kernel/explain/history.h"

#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/user_copy.h"

#define INHERITED_STACKS 4 /* copying them all would be a good part of a fork */

void history_clear(struct history *history)
{
    history->unmap_count = 0;
    history->refused_map.call = history->refused_brk.call = NULL;
}

void history_copy(struct history *to, const struct history *from)
{
    memcpy(to, from, offsetof(struct history, unmaps));
    for (uint32_t age = 1; age <= MIN(from->unmap_count, REMEMBERED_UNMAPS); age++) {
        uint32_t index = (from->unmap_count - age) % REMEMBERED_UNMAPS;
        struct memory_event *event = &to->unmaps[index];
        memcpy(event, &from->unmaps[index], offsetof(struct memory_event, stack));
        if (age > INHERITED_STACKS)
            event->stack_size = 0;
        else
            memcpy(event->stack, from->unmaps[index].stack, event->stack_size);
    }
}

static void note(struct memory_event *event, const char *call, uint32_t size)
{
    const struct trap_frame *frame = current->frame;
    event->call = call;
    event->size = size;
    event->eip = frame->eip;
    event->esp = frame->esp;
    event->ebp = frame->ebp;
    event->stack_size = MIN(REMEMBERED_STACK, STACK_TOP - frame->esp);
    if (!space_peek(current->space, event->stack, frame->esp, event->stack_size))
        event->stack_size = 0;
}

void history_note_unmap(const char *call, vaddr_t start, vaddr_t end)
{
    struct history *history = &current->history;
    struct memory_event *event = &history->unmaps[history->unmap_count++ % REMEMBERED_UNMAPS];
    note(event, call, end - start);
    event->start = start;
    event->error = 0;
}

static void note_refusal(struct memory_event *event, const char *call, uint32_t size, int error)
{
    note(event, call, size);
    event->start = 0;
    event->error = error;
}

void history_note_refused_map(const char *call, uint32_t size, int error)
{
    note_refusal(&current->history.refused_map, call, size, error);
}

void history_note_refused_brk(uint32_t growth)
{
    note_refusal(&current->history.refused_brk, "brk", growth, ENOMEM);
}

const struct memory_event *history_find_unmap(vaddr_t address)
{
    const struct history *history = &current->history;
    for (uint32_t age = 1; age <= MIN(history->unmap_count, REMEMBERED_UNMAPS); age++) {
        const struct memory_event *event =
            &history->unmaps[(history->unmap_count - age) % REMEMBERED_UNMAPS];
        if (address - event->start < event->size)
            return event;
    }
    return NULL;
}
