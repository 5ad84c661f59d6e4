/* The life of a frame. A pointer to a dead frame is caught only until the stack grows over that
 * frame again. So after each call, the caller moves its esp down past what has died, within limits.
 */
#include <sys/resource.h>

#include "lib/check/check.h"

#define MOST_KEPT (16u << 10) /* below one frame */
#define KEPT_ONLY_ABOVE (STACK_TOP - (512u << 10))
#define STACK_GROWTH 4 /* the frames of checked code are larger */
#define ARRAY_GUARD 32

EXPORTED uint32_t __check_floor = STACK_TOP; /* the lowest address of the last frame to die */

static struct rlimit usual_limit;
static uint32_t lowest_dead_array =
    STACK_TOP; /* of variable length, in the frame that is leaving */

void stack_start(void)
{
    getrlimit(RLIMIT_STACK, &usual_limit);
    struct rlimit larger = usual_limit;
    if (larger.rlim_cur < (STACK_TOP - STACK_BOTTOM) / STACK_GROWTH / 2)
        larger.rlim_cur *= STACK_GROWTH;
    setrlimit(RLIMIT_STACK, &larger);
}

static void begin(uint32_t start, uint32_t size)
{
    mark(start, start + size, 0);
    unset_fill(start, size);
}

/* Small frames whose variables have no guards are filled without a call. */
HOOK void __check_enter(uint32_t start, uint32_t size)
{
    begin(start, size);
}

/* Is called before esp moves, so that a frame that would overflow the usual stack still does. */
HOOK void __check_large_frame(uint32_t size)
{
    if (size > usual_limit.rlim_cur)
        setrlimit(RLIMIT_STACK, &usual_limit);
}

/* Gives the lowest address of the frames that are kept below START. They are kept no longer. */
static uint32_t release_below(uint32_t start)
{
    for (start -= start % GRANULE; *mark_of(start - GRANULE) == KEPT_FRAME; start -= GRANULE)
        *mark_of(start - GRANULE) = DEAD_FRAME;
    return start;
}

HOOK void __check_leave(uint32_t start, uint32_t size)
{
    if (is_on_stack(start)) {
        mark(start, start + size, DEAD_FRAME);
        start = release_below(start);
        __check_floor = lowest_dead_array < start ? lowest_dead_array : start;
    }
    lowest_dead_array = STACK_TOP;
}

/* The caller's own frame ends at BOTTOM. It then takes __check_floor for its esp. */
HOOK void __check_keep(uint32_t bottom)
{
    __check_floor &= ~15u;
    if (bottom - __check_floor <= MOST_KEPT && __check_floor >= KEPT_ONLY_ABOVE) {
        mark(__check_floor, bottom, KEPT_FRAME);
    } else {
        release_below(bottom);
        __check_floor = bottom;
    }
}

/* The rest is what gcc's -fsanitize=address calls. */

EXPORTED void __asan_alloca_poison(uint32_t start, uint32_t size)
{
    uint32_t end = start + size + -size % ARRAY_GUARD + ARRAY_GUARD;
    begin(start, size);
    mark(start - ARRAY_GUARD, start, BEFORE_ARRAY);
    mark_object(start, size, end, AFTER_ARRAY);
}

EXPORTED void __asan_allocas_unpoison(uint32_t start, uint32_t end)
{
    if (!start || start >= end)
        return;
    mark(start, end, is_on_stack(start) ? DEAD_FRAME : 0);
    if (is_on_stack(start) && start < lowest_dead_array)
        lowest_dead_array = start;
}

EXPORTED void __asan_poison_stack_memory(uint32_t start, uint32_t size)
{
    mark(start, start + size + -size % GRANULE, ENDED_BLOCK);
}

EXPORTED void __asan_unpoison_stack_memory(uint32_t start, uint32_t size)
{
    mark(start, start + size, 0);
    mark_object(start, size, start + size, 0);
}

/* longjmp or an exception will leave some frames without their epilogues. Which ones is not known,
 * so all live frames lose their guards. */
EXPORTED void __asan_handle_no_return(void)
{
    uint32_t here = (uint32_t)__builtin_frame_address(0);
    if (is_on_stack(here))
        mark(here, STACK_TOP, 0);
}
