#include "kernel/explain/history.h"

#include "lib/string.h"
#include "mm/kmalloc.h"
#include "mm/peek.h"

#define INHERITED_STACKS 4 /* copying them all would be a good part of a fork */

static struct history *histories[PROCESS_LIMIT]; /* by slot */

const struct history *history_current(void)
{
    static const struct history empty;
    return histories[current_process->slot] ?: &empty;
}

static void clear(struct history *history)
{
    history->unmap_count = 0;
    history->refused_map.call = history->refused_brk.call = NULL;
}

static void copy_event(struct memory_event *to, const struct memory_event *from, bool with_stack)
{
    to->call = from->call;
    if (!from->call)
        return;
    to->start = from->start;
    to->size = from->size;
    to->error = from->error;
    to->eip = from->eip;
    to->esp = from->esp;
    to->ebp = from->ebp;
    to->stack_size = with_stack ? from->stack_size : 0;
    if (with_stack)
        memcpy(to->stack, from->stack, from->stack_size);
}

static void copy(struct history *to, const struct history *from)
{
    to->unmap_count = from->unmap_count;
    copy_event(&to->refused_map, &from->refused_map, true);
    copy_event(&to->refused_brk, &from->refused_brk, true);
    for (uint32_t age = 1; age <= MIN(from->unmap_count, REMEMBERED_UNMAPS); age++) {
        uint32_t index = (from->unmap_count - age) % REMEMBERED_UNMAPS;
        copy_event(&to->unmaps[index], &from->unmaps[index], age <= INHERITED_STACKS);
    }
}

void history_create(const struct process *process)
{
    struct history *history = histories[process->slot] = kmalloc(sizeof *history);
    if (history && process->parent && histories[process->parent->slot])
        copy(history, histories[process->parent->slot]);
    else if (history)
        clear(history);
}

void history_clear(void)
{
    if (histories[current_process->slot])
        clear(histories[current_process->slot]);
}

void history_destroy(void)
{
    kfree(histories[current_process->slot]);
    histories[current_process->slot] = NULL;
}

static void note(struct memory_event *event, const char *call, uint32_t size)
{
    const struct trap_frame *frame = current_thread->frame;
    event->call = call;
    event->size = size;
    event->eip = frame->eip;
    event->esp = frame->esp;
    event->ebp = frame->ebp;
    event->stack_size = MIN(REMEMBERED_STACK, STACK_TOP - frame->esp);
    if (!space_peek(current_process->space, event->stack, frame->esp, event->stack_size))
        event->stack_size = 0;
}

void history_note_unmap(const char *call, vaddr_t start, vaddr_t end)
{
    struct history *history = histories[current_process->slot];
    if (!history)
        return;
    struct memory_event *event = &history->unmaps[history->unmap_count++ % REMEMBERED_UNMAPS];
    note(event, call, end - start);
    event->start = start;
    event->error = 0;
}

void history_note_refusal(const char *call, uint32_t size, int error)
{
    struct history *history = histories[current_process->slot];
    if (!history)
        return;
    struct memory_event *event =
        strcmp(call, "brk") == 0 ? &history->refused_brk : &history->refused_map;
    note(event, call, size);
    event->start = 0;
    event->error = error;
}

const struct memory_event *history_find_unmap(vaddr_t address)
{
    const struct history *history = history_current();
    for (uint32_t age = 1; age <= MIN(history->unmap_count, REMEMBERED_UNMAPS); age++) {
        const struct memory_event *event =
            &history->unmaps[(history->unmap_count - age) % REMEMBERED_UNMAPS];
        if (address - event->start < event->size)
            return event;
    }
    return NULL;
}
