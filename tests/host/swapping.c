/* Random processes fork, map, move, lock and use more memory than there is RAM. A model that has no
 * frames or disk says what each page must hold. The seed also chooses the policy, the limit, and
 * whether the disk is large enough. */
#include <string.h>

#include "check.h"
#include "machine.h"
#include "mm/adjusting.h"
#include "mm/peek.h"
#include "mm/swap/slots.h"
#include "mm/user_copy.h"

#define PROCESSES 4
#define PAGES 96
#define SHARED_PAGES 32
#define MOST_LOCKED 3                                         /* in each process */
#define BASE (MMAP_BASE + TABLE_SPAN - PAGES / 2 * PAGE_SIZE) /* across two tables */

static struct process {
    struct address_space *space;
    struct page {
        bool is_mapped, is_shared, is_locked;
        int protection;
        uint32_t value; /* or for shared memory, the index */
    } pages[PAGES];
} processes[PROCESSES];

static uint32_t shared_values[SHARED_PAGES];
static paddr_t shared_frames[SHARED_PAGES];
static bool may_run_out;

static enum fault_outcome get_page(struct backing *backing, uint32_t index, enum access access,
                                   paddr_t *frame)
{
    (void)backing, (void)access;
    if (!shared_frames[index])
        shared_frames[index] = frame_alloc_zeroed();
    *frame = shared_frames[index];
    CHECK(!(*frame & PTE_SWAPPED));
    return *frame ? FAULT_RESOLVED : FAULT_NO_MEMORY;
}

static bool has_page(struct backing *backing, uint32_t index)
{
    (void)backing;
    return index < SHARED_PAGES;
}

static paddr_t *find_page(struct backing *backing, uint32_t index)
{
    (void)backing;
    return shared_frames[index] ? &shared_frames[index] : NULL;
}

static void ignore(struct backing *backing)
{
    (void)backing;
}

static const struct backing_operations operations = {get_page, has_page, find_page,
                                                     NULL,     ignore,   ignore};
static struct backing shared_memory = {&operations, .may_be_swapped = true};

static vaddr_t address_of(uint32_t page)
{
    return BASE + page * PAGE_SIZE;
}

static uint32_t *value_of(struct page *page)
{
    return page->is_shared ? &shared_values[page->value] : &page->value;
}

/* A call that ran out of memory may have done half of its work, so the process is killed. */
static bool succeeds(struct process *process, bool has_succeeded)
{
    CHECK(has_succeeded || may_run_out);
    if (!has_succeeded) {
        space_activate(NULL);
        space_release(process->space);
        *process = (struct process){0};
    }
    return has_succeeded;
}

static void touch(struct process *process, uint32_t number)
{
    struct page *page = &process->pages[number];
    uint32_t word = random(), is_write = random_below(3) == 0;
    vaddr_t address = address_of(number);
    enum fault_outcome outcome =
        random_below(4) ? machine_access(process->space, address, is_write, &word)
        : is_write      ? space_write(process->space, address, &word, sizeof word)
                        : space_read(process->space, &word, address, sizeof word);
    if (!page->is_mapped)
        CHECK(outcome == FAULT_UNMAPPED);
    else if (!(page->protection & (is_write ? PROT_WRITE : PROT_READ)))
        CHECK(outcome == FAULT_FORBIDDEN);
    else if (succeeds(process, outcome == FAULT_RESOLVED) && is_write)
        *value_of(page) = word;
    else if (process->space)
        CHECK(word == *value_of(page));
}

static void map(struct process *process, uint32_t first, uint32_t count)
{
    bool is_shared = random_below(4) == 0;
    struct map_request request = {
        .address = address_of(first),
        .length = count * PAGE_SIZE,
        .protection = PROT_READ | PROT_WRITE,
        .flags = MAP_FIXED | (is_shared ? MAP_SHARED : MAP_PRIVATE) | MAP_NORESERVE * (first % 2),
        .backing = is_shared ? &shared_memory : NULL,
        .first_index = is_shared ? random_below(SHARED_PAGES - count) : 0,
        .kind = KIND_MAPPING,
    };
    if (!succeeds(process, memory_map(process->space, &request) == 0))
        return;
    for (uint32_t i = 0; i < count; i++)
        process->pages[first + i] = (struct page){true, is_shared, false, request.protection,
                                                  is_shared ? request.first_index + i : 0};
}

static void fork_from(struct process *parent)
{
    struct process *child = &processes[random_below(PROCESSES)];
    if (child == parent)
        return;
    if (child->space)
        space_release(child->space);
    child->space = NULL;
    struct address_space *space = space_fork(parent->space);
    CHECK(space || may_run_out);
    *child = space ? *parent : (struct process){0};
    child->space = space;
    for (int i = 0; i < PAGES; i++)
        child->pages[i].is_locked = false;
}

static void move(struct process *process, uint32_t from)
{
    const struct region *region = region_containing(process->space, address_of(from));
    uint32_t most = (region->end - address_of(from)) / PAGE_SIZE;
    uint32_t count = 1 + random_below(MIN(most, 12)), to = random_below(PAGES - count);
    if (to < from + count && from < to + count)
        return;
    struct remap_request request = {address_of(from), address_of(to), count * PAGE_SIZE,
                                    count * PAGE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED};
    if (!succeeds(process, memory_remap(process->space, &request) == 0))
        return;
    memcpy(&process->pages[to], &process->pages[from], count * sizeof(struct page));
    memset(&process->pages[from], 0, count * sizeof(struct page));
}

static void toggle_lock(struct process *process, uint32_t number)
{
    struct page *page = &process->pages[number];
    struct address_space *space = process->space;
    if (!page->is_locked &&
        (!page->protection || space->policy.used.locked >= MOST_LOCKED * PAGE_SIZE))
        return;
    page->is_locked = !page->is_locked;
    succeeds(process, (page->is_locked ? memory_lock(space, address_of(number), PAGE_SIZE, 0)
                                       : memory_unlock(space, address_of(number), PAGE_SIZE)) == 0);
}

/* Each of these needs a page that is mapped. */
static void change_page(struct process *process, uint32_t number)
{
    static const int protections[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE,
                                      PROT_READ | PROT_WRITE};
    struct page *page = &process->pages[number];
    struct address_space *space = process->space;
    vaddr_t address = address_of(number);
    uint32_t word = random();
    switch (random_below(6)) {
    case 0:
        page->protection = protections[random_below(COUNT_OF(protections))];
        succeeds(process, memory_protect(space, address, PAGE_SIZE, page->protection) == 0);
        break;
    case 1:
        move(process, number);
        break;
    case 2:
        toggle_lock(process, number);
        break;
    case 3:
        if (memory_advise(space, address, PAGE_SIZE, MADV_DONTNEED) == 0 && !page->is_shared)
            page->value = 0;
        break;
    case 4:
        memory_advise(space, address, PAGE_SIZE, MADV_PAGEOUT);
        break;
    default:
        if (!page->is_shared &&
            succeeds(process, space_poke(space, address, &word, sizeof word) == FAULT_RESOLVED))
            page->value = word;
    }
}

static void step(struct process *process)
{
    if (!process->space && !(process->space = space_create()))
        return;
    space_activate(process->space);
    uint32_t count = 1 + random_below(20), first = random_below(PAGES - count);
    uint32_t choice = random_below(100);
    if (choice < 10)
        map(process, first, count);
    else if (choice < 12)
        fork_from(process);
    else if (choice < 14 && succeeds(process, memory_unmap(process->space, address_of(first),
                                                           count * PAGE_SIZE) == 0))
        memset(&process->pages[first], 0, count * sizeof(struct page));
    else if (choice < 50 && process->pages[first].is_mapped)
        change_page(process, first);
    else
        for (uint32_t i = 0; i < count && process->space; i++)
            touch(process, first + i);
}

/* Looking finds every value, and changes no entry and no count. */
static void check_process(struct process *process)
{
    struct swap_counts before = swap_counts;
    uint32_t swapped = 0;
    for (uint32_t i = 0; i < PAGES; i++) {
        struct page *page = &process->pages[i];
        pte_t entry = page_lookup(process->space, address_of(i));
        uint32_t word;
        CHECK(space_peek(process->space, &word, address_of(i), sizeof word) == page->is_mapped);
        CHECK(!page->is_mapped || word == *value_of(page));
        CHECK(page_lookup(process->space, address_of(i)) == entry);
        CHECK(!page->is_locked || pte_has_frame(entry));
        swapped += pte_state(entry) == PAGE_SWAPPED_OUT;
    }
    CHECK(memcmp(&before, &swap_counts, sizeof before) == 0);
    CHECK(process->space->swapped == swapped);
    CHECK(process->space->resident == space_count_resident(process->space, 0, KERNEL_BASE));
}

static void check_that_all_comes_back(uint32_t frames_at_start)
{
    space_activate(NULL);
    for (int i = 0; i < PROCESSES; i++)
        if (processes[i].space)
            space_release(processes[i].space);
    for (int i = 0; i < SHARED_PAGES; i++)
        if (pte_has_frame(shared_frames[i]))
            frame_release(shared_frames[i]);
        else
            slot_release(pte_slot(shared_frames[i]));
    CHECK(frames_free == frames_at_start && swap_slots_free == swap_slots_total);
    CHECK(swap_frames_held == 0);
}

int main(int argc, char **argv)
{
    static const char *const policies[] = {"fifo", "clock", "aging"};
    static const uint32_t limits[] = {NO_FRAME_LIMIT, NO_FRAME_LIMIT, 1, 9};
    seed_from(argc, argv);
    uint32_t seed = strtoul(argv[1], NULL, 10);
    may_run_out = seed / 12 % 2;
    machine_init(56 * PAGE_SIZE);
    machine_start_swapping(may_run_out ? 40 : PROCESSES * PAGES + SHARED_PAGES);
    swap_settings = (struct swap_settings){swap_policy_named(policies[seed % 3]), limits[seed % 4]};

    uint32_t frames_at_start = frames_free;
    for (int steps = 0; steps < 2500; steps++) {
        struct process *process = &processes[random_below(PROCESSES)];
        step(process);
        CHECK(may_run_out || swap_frames_held <= swap_settings.frame_limit ||
              swap_frames_held - swap_settings.frame_limit <= PROCESSES * MOST_LOCKED);
        if (process->space)
            check_process(process);
    }
    CHECK(swap_counts.reads > 500 && swap_counts.writes > 500);
    check_that_all_comes_back(frames_at_start);
}
