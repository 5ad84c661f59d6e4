/* Which bytes may be used. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/check/heap.h"
#include "lib/check/threads.h"

#define FURTHEST_SEARCH (16u << 20)

void *reserve(uint32_t address, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED_NOREPLACE : 0);
    void *start = mmap((void *)address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* The dynamic loader may call malloc before any constructor has run. */
void marks_start(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    if (!reserve(MARKS, UINT32_MAX / GRANULE) || !reserve(UNSET_BITS, STACK_TOP / 4)) {
        static const char text[] = "cutaway: --check has no room for its tables. The program's "
                                   "static data must be smaller than 380 MB.\n";
        _exit(write(STDERR_FILENO, text, sizeof text - 1) < 0 ? 126 : 125);
    }
    stack_start();
}

HOOK void __check_start(void)
{
    marks_start();
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = marks_start;

void mark(uint32_t start, uint32_t end, uint8_t value)
{
    if (start < end)
        memset(mark_of(start), value, end / GRANULE - start / GRANULE);
}

/* Whole pages of a table go back to the kernel, so that clearing them takes no RAM. */
void clear_table(uint8_t *start, uint8_t *end)
{
    while (start < end) {
        size_t pages = (uint32_t)start % PAGE ? 0 : (end - start) & -PAGE;
        if (pages && !madvise(start, pages, MADV_DONTNEED))
            start += pages;
        else if (*start++)
            start[-1] = 0;
    }
}

/* Makes both shadows say nothing about this memory. */
void forget_marks(uint32_t start, uint32_t end)
{
    clear_table(mark_of(start), mark_of(end));
    unset_forget(start, end);
}

/* Lets SIZE bytes from START be used, and gives the rest up to END the mark AFTER. The marks of
 * those bytes must be 0 already. */
void mark_object(uint32_t start, uint32_t size, uint32_t end, uint8_t after)
{
    mark(start + size, end, after);
    if (size % GRANULE)
        *mark_of(start + size) = size % GRANULE;
}

/* Nothing tells how far another thread's stack has grown, unless that thread has ended. */
static bool is_still_dead(uint32_t address)
{
    if (is_on_stack(address))
        return address < (uint32_t)entry_frame + sizeof(struct frame);
    return is_stack_of_ended_thread(address);
}

static bool may_use(uint32_t address)
{
    uint8_t *value = mark_of(address);
    if (*value == DEAD_FRAME && !is_still_dead(address))
        *value = 0; /* the stack has grown over it again */
    return !*value || (*value < GRANULE && address % GRANULE < *value);
}

size_t usable_bytes(const void *start, size_t most)
{
    uint32_t address = (uint32_t)start;
    size_t done = 0;
    while (done < most && address + done < STACK_TOP && may_use(address + done))
        done += *mark_of(address + done) ? 1 : GRANULE - (address + done) % GRANULE;
    return done < most && address + done < STACK_TOP ? done : most;
}

static uint32_t skip(uint32_t address, int step, bool usable)
{
    for (uint32_t left = FURTHEST_SEARCH; left && may_use(address) == usable; left--)
        address += step;
    return address;
}

static void note_nearest_object(uint32_t address)
{
    uint32_t below = skip(address, -1, false) + 1, above = skip(address, 1, false);
    bool is_first = mistake.mark == BEFORE_ARRAY || mistake.mark == BEFORE_FRAME;
    bool is_last = mistake.mark == AFTER_ARRAY || mistake.mark == AFTER_FRAME;
    bool is_below = is_last || (!is_first && address - below < above - address);
    mistake.nearest = is_below ? below - 1 : above;
}

static _Noreturn void refuse_access(uint32_t address, size_t size, bool is_write)
{
    mistake.address = address;
    mistake.size = size;
    mistake.is_write = is_write;
    mistake.mark = *mark_of(address) < GRANULE ? *mark_of(address + GRANULE) : *mark_of(address);
    if (mistake.mark == DEAD_FRAME && !is_on_stack(address)) {
        mistake.mark = ENDED_THREAD;
        stop(BAD_ACCESS, "dead-frame", "used a local of a thread that had ended");
    }
    if (mistake.mark == DEAD_FRAME || mistake.mark == KEPT_FRAME)
        stop(BAD_ACCESS, "dead-frame", "used a local of a function that had returned");
    if (mistake.mark == ENDED_BLOCK)
        stop(BAD_ACCESS, "dead-frame", "used a local of a block that had ended");

    const struct block *block = heap_nearest_block(address);
    mistake.block = (uint32_t)block;
    if (block && block->state == FREED)
        stop(BAD_ACCESS, "use-after-free", "used a heap block that had been freed");
    if (block && mistake.mark == PAST_SIZE)
        stop(BAD_ACCESS, "out-of-bounds", "went past the last element of a vector");
    if (block)
        stop(BAD_ACCESS, "heap-overflow", "went outside a heap block");
    note_nearest_object(address);
    stop(BAD_ACCESS, "out-of-bounds", "went outside a variable or a string literal");
}

void need_access(const void *start, size_t size, bool is_write)
{
    size_t usable = (uint32_t)start < NEAR_NULL ? size : usable_bytes(start, size);
    if (usable < size)
        refuse_access((uint32_t)start + usable, size, is_write);
}

HOOK void __check_access(const void *start, size_t size, bool is_write)
{
    ENTER();
    mistake.function = NULL;
    need_access(start, size, is_write);
}

/* The rest is what gcc's -fsanitize=address and libstdc++ call, in version 8 of that interface. */

struct global {
    uint32_t start, size, size_with_guard, unused[5];
};

EXPORTED void __asan_register_globals(const struct global *globals, size_t count)
{
    for (const struct global *each = globals; each < globals + count; each++)
        mark_object(each->start, each->size, each->start + each->size_with_guard, AFTER_GLOBAL);
}

/* A vector's elements used to end at OLD_END, and now end at NEW_END. */
EXPORTED void __sanitizer_annotate_contiguous_container(uint32_t start, uint32_t capacity_end,
                                                        uint32_t old_end, uint32_t new_end)
{
    (void)capacity_end;
    if (!heap_block_starting_at(start))
        return; /* an allocator of the program's own may put other data into the same granule */
    uint32_t low = old_end < new_end ? old_end : new_end, high = old_end + new_end - low;
    mark(low, new_end, 0);
    mark_object(start, new_end - start, high + -high % GRANULE, PAST_SIZE);
}

static void nothing(void)
{
}

#define NOT_NEEDED(name) EXPORTED void name(void) __attribute__((alias("nothing")))
NOT_NEEDED(__asan_init);
NOT_NEEDED(__asan_version_mismatch_check_v8);
NOT_NEEDED(__asan_unregister_globals);
NOT_NEEDED(__asan_before_dynamic_init);
NOT_NEEDED(__asan_after_dynamic_init);

/* Frames stay on the stack, so these are never called. */
EXPORTED const int __asan_option_detect_stack_use_after_return = 0;
#define NO_FRAMES_ELSEWHERE(size_class)           \
    NOT_NEEDED(__asan_stack_malloc_##size_class); \
    NOT_NEEDED(__asan_stack_free_##size_class)
NO_FRAMES_ELSEWHERE(0);
NO_FRAMES_ELSEWHERE(1);
NO_FRAMES_ELSEWHERE(2);
NO_FRAMES_ELSEWHERE(3);
NO_FRAMES_ELSEWHERE(4);
NO_FRAMES_ELSEWHERE(5);
NO_FRAMES_ELSEWHERE(6);
NO_FRAMES_ELSEWHERE(7);
NO_FRAMES_ELSEWHERE(8);
NO_FRAMES_ELSEWHERE(9);
NO_FRAMES_ELSEWHERE(10);
