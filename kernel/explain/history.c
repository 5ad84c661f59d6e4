#include "kernel/explain/history.h"

#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/user_copy.h"

void history_clear(struct history *history)
{
    history->unmap_count = 0;
    history->refused_map.call = history->refused_brk.call = NULL;
}

void history_copy(struct history *to, const struct history *from)
{
    size_t kept = MIN(from->unmap_count, REMEMBERED_UNMAPS);
    memcpy(to, from, offsetof(struct history, unmaps) + kept * sizeof *from->unmaps);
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
