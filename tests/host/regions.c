/* Random memory calls on mm/, against a model that is just an array of pages. */
#include <string.h>

#include "check.h"
#include "machine.h"
#include "mm/adjusting.h"
#include "mm/peek.h"

#define PAGES 96
#define WINDOW (MMAP_BASE + TABLE_SPAN - PAGES / 2 * PAGE_SIZE) /* it needs two page tables */
#define FIRST_HEAP_PAGE 8
#define PROCESSES 3
#define STEPS 30000
#define READ_WRITE (PROT_READ | PROT_WRITE)

struct page {
    bool is_mapped;
    int protection;
    uint32_t contents;
};

static struct process {
    struct address_space *space;
    struct page pages[PAGES + 1]; /* the last is the wall above the window */
    vaddr_t program_break;
} processes[PROCESSES], *current;

static bool is_sabotaged; /* an allocation was set to fail during this step */

static vaddr_t address_of(unsigned page)
{
    return WINDOW + page * PAGE_SIZE;
}

static unsigned page_above(vaddr_t address)
{
    return (page_round_up(address) - WINDOW) / PAGE_SIZE;
}

static void fill(unsigned first, unsigned count, bool is_mapped, int protection)
{
    while (count--)
        current->pages[first + count] = (struct page){is_mapped, protection, 0};
}

static bool is_free(unsigned first, unsigned count)
{
    while (count && !current->pages[first].is_mapped)
        first++, count--;
    return count == 0;
}

static unsigned first_fit(unsigned count)
{
    unsigned first = 0;
    while (first < PAGES && !is_free(first, count))
        first++;
    return first;
}

static int random_protection(void)
{
    static const int choices[] = {PROT_NONE, PROT_READ, READ_WRITE, READ_WRITE,
                                  PROT_READ | PROT_EXEC};
    return choices[random_below(COUNT_OF(choices))];
}

static bool allocation_failed(void)
{
    return is_sabotaged && allocation_countdown == 0;
}

static int map(struct map_request *request)
{
    int error = memory_place(current->space, request);
    return error ? error : memory_map(current->space, request);
}

static void try_map(unsigned first, unsigned count)
{
    static const int placements[] = {0, MAP_FIXED, MAP_FIXED_NOREPLACE};
    int placement = placements[random_below(3)];
    struct map_request request = {.address = address_of(first),
                                  .length = count * PAGE_SIZE - random_below(PAGE_SIZE),
                                  .protection = random_protection(),
                                  .flags = MAP_PRIVATE | placement,
                                  .kind = KIND_MAPPING};
    int error = map(&request);

    if (!placement && !is_free(first, count))
        first = first_fit(count);
    if (placement == MAP_FIXED_NOREPLACE && !is_free(first, count)) {
        CHECK(error == -EEXIST);
    } else if (first == PAGES || allocation_failed()) {
        CHECK(error == -ENOMEM);
    } else {
        CHECK(!error && request.address == address_of(first));
        fill(first, count, true, request.protection);
    }
}

static void try_unmap(unsigned first, unsigned count)
{
    int error = memory_unmap(current->space, address_of(first), count * PAGE_SIZE);
    CHECK(error == (allocation_failed() ? -ENOMEM : 0));
    if (!error)
        fill(first, count, false, 0);
}

static void try_protect(unsigned first, unsigned count)
{
    int protection = random_protection();
    allocation_countdown = 0; /* the model cannot say where it would have stopped */
    int error = memory_protect(current->space, address_of(first), count * PAGE_SIZE, protection);
    for (; count && current->pages[first].is_mapped; count--)
        current->pages[first++].protection = protection;
    CHECK(error == (count ? -ENOMEM : 0));
}

static void try_remap(unsigned first, unsigned count)
{
    const struct region *region = region_containing(current->space, address_of(first));
    if (!region)
        return;
    unsigned old = 1 + random_below(page_above(region->end) - first);
    int protection = current->pages[first].protection;
    struct remap_request request = {.address = address_of(first),
                                    .old_length = old * PAGE_SIZE,
                                    .new_length = count * PAGE_SIZE,
                                    .flags = MREMAP_MAYMOVE};
    allocation_countdown = 0;
    int error = memory_remap(current->space, &request);

    unsigned target = count <= old || is_free(first + old, count - old) ? first : first_fit(count);
    CHECK(error == (target == PAGES ? -ENOMEM : 0));
    if (error)
        return;
    CHECK(request.address == address_of(target));
    struct page kept[PAGES];
    memcpy(kept, &current->pages[first], old * sizeof *kept);
    fill(first, old, false, 0);
    fill(target, count, true, protection);
    memcpy(&current->pages[target], kept, MIN(old, count) * sizeof *kept);
}

static void try_brk(unsigned first, unsigned count)
{
    vaddr_t requested = address_of(first / 4 + count / 2) + random_below(PAGE_SIZE);
    unsigned old = page_above(current->program_break), new = page_above(requested);
    vaddr_t result = memory_brk(current->space, requested);

    bool is_blocked =
        new > old ? !is_free(old, new - old + 1) : new < old &&is_free(new, old - new);
    if (requested >= address_of(FIRST_HEAP_PAGE) && !is_blocked && !allocation_failed()) {
        fill(MIN(old, new), MAX(old, new) - MIN(old, new), new > old, READ_WRITE);
        current->program_break = requested;
    }
    CHECK(result == current->program_break);
}

static void try_access(unsigned first, unsigned count)
{
    for (; count-- && !allocation_failed(); first++) {
        struct page *page = &current->pages[first];
        enum access access = random_below(2) ? ACCESS_WRITE : ACCESS_READ;
        uint32_t word = random();
        enum fault_outcome outcome =
            machine_access(current->space, address_of(first) + 40, access, &word);
        if (!page->is_mapped)
            CHECK(outcome == FAULT_UNMAPPED);
        else if (access == ACCESS_WRITE ? !(page->protection & PROT_WRITE) : !page->protection)
            CHECK(outcome == FAULT_FORBIDDEN);
        else
            CHECK(outcome == (allocation_failed() ? FAULT_NO_MEMORY : FAULT_RESOLVED));
        if (outcome == FAULT_RESOLVED && access == ACCESS_WRITE)
            page->contents = word;
        CHECK(outcome != FAULT_RESOLVED || word == page->contents);
    }
}

/* Switches to another process, now and then after replacing it with a fork of this one. */
static void try_switch(unsigned first, unsigned count)
{
    struct process *other = &processes[first % PROCESSES];
    if (other != current && (count <= 3 || !other->space)) {
        struct address_space *copy = space_fork(current->space);
        CHECK(!copy == allocation_failed());
        if (!copy)
            return;
        if (other->space)
            space_release(other->space);
        *other = *current;
        other->space = copy;
        if (count % 2)
            return; /* the parent goes on, with whatever translations it had cached */
    }
    current = other;
    space_activate(current->space);
}

static void compare_with_model(void)
{
    struct address_space *space = current->space;
    for (unsigned i = 0; i < PAGES; i++) {
        const struct page *page = &current->pages[i];
        const struct region *region = region_containing(space, address_of(i));
        uint32_t word;
        CHECK(!region == !page->is_mapped);
        CHECK(space_peek(space, &word, address_of(i) + 40, sizeof word) == page->is_mapped);
        CHECK(!region || (region->protection == page->protection && word == page->contents));
    }
    uint32_t count = 0, total = 0;
    for_each_region (region, space) {
        const struct region *next = region_next(region);
        CHECK(region->start < region->end && (!next || region->end <= next->start));
        CHECK(!next || next->kind != region->kind || !region_continues(region, next));
        count++;
        total += region->end - region->start;
    }
    CHECK(count == space->region_count && total == space->policy.used.total);
    CHECK(space->resident == space_count_resident(space, 0, KERNEL_BASE));
}

/* Two walls leave the window as the only free part of the mmap area. */
static void start_first_process(void)
{
    current = &processes[0];
    current->space = space_create();
    current->pages[PAGES].is_mapped = true;
    current->program_break = address_of(FIRST_HEAP_PAGE);
    current->space->break_start = current->space->program_break = current->program_break;
    const vaddr_t walls[][2] = {{MMAP_BASE, WINDOW}, {address_of(PAGES), KERNEL_BASE}};
    for (size_t i = 0; i < COUNT_OF(walls); i++)
        CHECK(!map(&(struct map_request){.address = walls[i][0],
                                         .length = walls[i][1] - walls[i][0],
                                         .flags = MAP_PRIVATE | MAP_FIXED,
                                         .kind = KIND_LIBRARY}));
    space_activate(current->space);
}

int main(int argc, char **argv)
{
    static void (*const steps[])(unsigned first, unsigned count) = {
        try_map, try_map,    try_unmap,  try_unmap,  try_protect, try_remap,
        try_brk, try_access, try_access, try_access, try_switch};

    seed_from(argc, argv);
    machine_init(4 * MB);
    uint32_t free_at_start = frames_free;
    start_first_process();
    for (int step = 0; step < STEPS; step++) {
        unsigned first = random_below(PAGES), count = 1 + random_below(MIN(12, PAGES - first));
        is_sabotaged = random_below(8) == 0;
        allocation_countdown = is_sabotaged ? 1 + random_below(1 + random_below(20)) : 0;
        steps[random_below(COUNT_OF(steps))](first, count);
        allocation_countdown = 0;
        compare_with_model();
    }
    space_activate(NULL);
    for (current = processes; current < processes + PROCESSES; current++)
        space_release(current->space);
    CHECK(frames_free == free_at_start);
}
