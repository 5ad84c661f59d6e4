#include "page.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#include "misuse.h"
#include "system.h"

/* Filler before a block is written and checked only this far, to keep malloc and free quick. */
#define FILLER_BEFORE 64u

struct pages page_state;
static struct pages *const pages = &page_state;

static bool page_start_up(void)
{
    /* Every block takes a frame, however small. Leave half of the frames to the program. */
    struct sysinfo machine;
    sysinfo(&machine);
    uint64_t frames = (uint64_t)machine.freeram * machine.mem_unit / HEAP_PAGE_SIZE;
    pages->live_limit = frames / 2 < PAGE_LIVE_LIMIT ? frames / 2 : PAGE_LIVE_LIMIT;
    pages->tables = system_map(ALIGN_UP(sizeof *pages->tables, HEAP_PAGE_SIZE));
    return pages->tables;
}

static uint16_t *page_owner(const void *address)
{
    return &pages->tables->owner[(uintptr_t)address / HEAP_PAGE_SIZE % PAGE_NUMBERS];
}

static void page_set_owner(const struct page_record *record, size_t index)
{
    for (size_t offset = 0; offset < record->length; offset += HEAP_PAGE_SIZE)
        *page_owner(record->start + offset) = index;
}

static char *page_guard(const struct page_record *record)
{
    return (char *)ALIGN_UP(record->pointer + record->size, HEAP_PAGE_SIZE);
}

static char *page_filler_start(const struct page_record *record)
{
    bool has_room = (size_t)(record->pointer - record->start) > FILLER_BEFORE;
    return has_room ? record->pointer - FILLER_BEFORE : record->start;
}

static bool page_is_filler(const char *from, const char *to)
{
    while (from < to && *from == (char)PAGE_FILLER)
        from++;
    return from == to;
}

bool page_filler_is_intact(const struct page_record *record)
{
    return page_is_filler(page_filler_start(record), record->pointer) &&
           page_is_filler(record->pointer + record->size, page_guard(record));
}

/* Forgets the block that was freed longest ago, and lets the kernel reuse its addresses. */
static void page_end_quarantine(void)
{
    struct page_record *record = pages->oldest;
    pages->oldest = record->next;
    pages->quarantined--;
    pages->quarantined_bytes -= record->length;
    page_set_owner(record, 0);
    system_unmap(record->start, record->length);
    record->status = PAGE_UNUSED;
    record->next = pages->unused;
    pages->unused = record;
}

/* Maps pages for a block, and fills in where it lies. */
static bool page_place(struct page_record *place, size_t size, size_t alignment)
{
    size_t spare = alignment > HEAP_PAGE_SIZE ? alignment : 0;
    size_t length = ALIGN_UP(size, HEAP_PAGE_SIZE) + spare + HEAP_PAGE_SIZE;
    char *start;
    while (!(start = system_map(length))) {
        if (pages->quarantined_bytes < length)
            return false;
        page_end_quarantine();
    }
    char *end = start + length;
    char *pointer = (char *)ALIGN_DOWN(end - HEAP_PAGE_SIZE - size, alignment);
    *place = (struct page_record){
        .status = PAGE_LIVE, .pointer = pointer, .size = size, .start = start, .length = length};
    if (system_forbid(page_guard(place), end - page_guard(place)))
        return true;
    system_unmap(start, length);
    return false;
}

static void *page_allocate_unguarded(size_t size, size_t alignment)
{
    if (!pages->has_passed_limit)
        heap_print(STDERR_FILENO,
                   "heap: the page heap can guard %zu live blocks, and this program has more. "
                   "Mistakes with the others, and their leaks, will go unnoticed.\n",
                   pages->live_limit);
    pages->has_passed_limit = true;
    void *pointer = composite_heap.allocate(size, alignment);
    pages->unguarded += pointer != NULL;
    return pointer;
}

static void *page_allocate(size_t size, size_t alignment)
{
    if (!pages->tables && !page_start_up())
        return NULL;
    if (pages->live >= pages->live_limit)
        return page_allocate_unguarded(size, alignment);
    struct call_stack callers;
    call_stack_capture(&callers);
    struct page_record place;
    if (!page_place(&place, size, alignment))
        return NULL;

    struct page_record *record = pages->unused;
    if (record)
        pages->unused = record->next;
    else
        record = &pages->tables->record[++pages->records];
    *record = place;
    record->allocated_by = callers;
    page_set_owner(record, record - pages->tables->record);
    pages->live++;

    char *before = page_filler_start(record), *after = record->pointer + size;
    memset(before, PAGE_FILLER, record->pointer - before);
    memset(after, PAGE_FILLER, page_guard(record) - after);
    return record->pointer;
}

/* The record of the block that the program passed to free or realloc; NULL if it is unguarded. */
static struct page_record *page_record_of(void *pointer)
{
    size_t index = pages->tables ? *page_owner(pointer) : 0;
    if (!index && pages->unguarded)
        return NULL;
    if (!index || pages->tables->record[index].pointer != pointer)
        misuse_stop(MISUSE_INVALID_FREE, pointer);
    struct page_record *record = &pages->tables->record[index];
    if (record->status == PAGE_FREED)
        misuse_stop(MISUSE_DOUBLE_FREE, pointer);
    if (!page_filler_is_intact(record))
        misuse_stop(MISUSE_OVERRUN, pointer);
    return record;
}

static void page_release(void *pointer)
{
    struct page_record *record = page_record_of(pointer);
    if (!record) {
        composite_heap.release(pointer);
        pages->unguarded--;
        return;
    }
    if (record->allocated_by.address[0]) /* if not, the caller may be the unwinder */
        call_stack_capture(&record->freed_by);
    system_forbid(record->start, record->length);
    record->status = PAGE_FREED;
    pages->live--;

    record->next = NULL;
    *(pages->oldest ? &pages->newest->next : &pages->oldest) = record;
    pages->newest = record;
    pages->quarantined++;
    pages->quarantined_bytes += record->length;
    while (pages->quarantined > PAGE_QUARANTINE_BLOCKS ||
           pages->quarantined_bytes > PAGE_QUARANTINE_BYTES)
        page_end_quarantine();
}

/* A guarded block always moves, so that a pointer kept from before the realloc is caught. */
static void *page_resize(void *pointer, size_t size)
{
    return page_record_of(pointer) ? NULL : composite_heap.resize(pointer, size);
}

static size_t page_usable_size(void *pointer)
{
    struct page_record *record = page_record_of(pointer);
    return record ? record->size : composite_heap.usable_size(pointer);
}

const struct heap page_heap = {"page", page_allocate, page_release, page_resize, page_usable_size};
