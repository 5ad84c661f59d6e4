/* Random reference strings give the faults and the writes that the textbook's algorithms give. */
#include <string.h>

#include "check.h"
#include "machine.h"
#include "mm/mapping.h"
#include "mm/swap/swap.h"

#define PAGES 12

/* The textbook's frames: a fixed array, and a hand that goes round it. */
static struct {
    struct model_frame {
        int page;
        bool referenced;
        uint8_t history;
        uint32_t rank; /* among equal histories, the lowest goes first */
    } frames[PAGES];
    bool is_dirty[PAGES];
    uint32_t used, hand, ranks, faults, writes;
} model;

static bool is_older(const struct model_frame *one, const struct model_frame *other)
{
    return one->history != other->history ? one->history < other->history : one->rank < other->rank;
}

static uint32_t aging_victim(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        model.frames[i].history = model.frames[i].history >> 1 | model.frames[i].referenced << 7;
        model.frames[i].referenced = false;
    }
    uint32_t ranks[PAGES] = {0}, victim = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < count; j++)
            ranks[i] += is_older(&model.frames[j], &model.frames[i]);
    for (uint32_t i = 0; i < count; i++)
        if ((model.frames[i].rank = ranks[i]) == 0)
            victim = i;
    return victim;
}

static uint32_t choose(const char *policy, uint32_t count)
{
    if (strcmp(policy, "aging") == 0)
        return aging_victim(count);
    for (; strcmp(policy, "clock") == 0 && model.frames[model.hand].referenced;
         model.hand = (model.hand + 1) % count)
        model.frames[model.hand].referenced = false;
    uint32_t victim = model.hand;
    model.hand = (model.hand + 1) % count;
    return victim;
}

static void model_reference(const char *policy, uint32_t count, int page, bool is_write)
{
    uint32_t at = 0;
    while (at < model.used && model.frames[at].page != page)
        at++;
    if (at == model.used) {
        model.faults++;
        if (model.used < count) {
            model.used++;
        } else {
            at = choose(policy, count);
            model.writes += model.is_dirty[model.frames[at].page];
            model.is_dirty[model.frames[at].page] = false;
        }
        model.frames[at] = (struct model_frame){.page = page, .rank = PAGES + model.ranks++};
    }
    model.frames[at].referenced = true;
    model.is_dirty[page] |= is_write;
}

static void try_string(const char *policy, uint32_t frames)
{
    struct address_space *space = space_create();
    struct map_request request = {.length = PAGES * PAGE_SIZE,
                                  .protection = PROT_READ | PROT_WRITE,
                                  .flags = MAP_PRIVATE | MAP_ANONYMOUS,
                                  .kind = KIND_MAPPING};
    CHECK(space && memory_place(space, &request) == 0 && memory_map(space, &request) == 0);
    space_activate(space);
    swap_settings = (struct swap_settings){swap_policy_named(policy), frames};
    swap_reset();
    memset(&model, 0, sizeof model);

    for (int step = 0; step < 300; step++) {
        int page = random_below(1 + random_below(PAGES)); /* some pages are used more than others */
        uint32_t word = step, is_write = random_below(4) == 0;
        CHECK(machine_access(space, request.address + page * PAGE_SIZE,
                             is_write ? ACCESS_WRITE : ACCESS_READ, &word) == FAULT_RESOLVED);
        model_reference(policy, frames, page, is_write);
        CHECK(swap_counts.faults == model.faults && swap_counts.writes == model.writes);
    }
    space_activate(NULL);
    space_release(space);
}

int main(int argc, char **argv)
{
    static const char *const policies[] = {"fifo", "clock", "aging"};
    seed_from(argc, argv);
    machine_init(1 * MB);
    machine_start_swapping(PAGES + 1);
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        for (uint32_t frames = 1; frames <= PAGES; frames++)
            try_string(policies[i], frames);
}
