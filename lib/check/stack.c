/* The life of a frame. A pointer to a dead frame is caught only until the stack grows over that
 * frame again. So after each call, the caller moves its esp down past what has died, within limits.
 */
#include <sys/resource.h>

#include "lib/check/check.h"

#define MOST_KEPT (16u << 10) /* below one frame */
#define KEPT_ONLY_IN_TOP (512u << 10)
#define ARRAY_GUARD 32

/* A thread that the C library makes for itself keeps this value, and so has no dead frames. */
PER_THREAD struct stack own_stack = {STACK_BOTTOM, STACK_TOP, STACK_TOP - KEPT_ONLY_IN_TOP};

/* The lowest address of the last frame to die. */
EXPORTED PER_THREAD uint32_t __check_floor = STACK_TOP;

/* Of variable length, in the frame that is leaving. */
static PER_THREAD uint32_t lowest_dead_array = STACK_TOP;

static PER_THREAD uint32_t lowest_frame = STACK_TOP; /* that has ever had marks */
static struct rlimit usual_limit;

void stack_start(void)
{
    getrlimit(RLIMIT_STACK, &usual_limit);
    struct rlimit larger = usual_limit;
    if (larger.rlim_cur < (STACK_TOP - STACK_BOTTOM) / STACK_GROWTH / 2)
        larger.rlim_cur *= STACK_GROWTH;
    setrlimit(RLIMIT_STACK, &larger);
}

/* A new thread may have been given the stack of one that has ended. */
void stack_adopt(uint32_t bottom, uint32_t top)
{
    uint32_t quarter = (top - bottom) / 4;
    own_stack = (struct stack){bottom, top,
                               top - (quarter < KEPT_ONLY_IN_TOP ? quarter : KEPT_ONLY_IN_TOP)};
    forget_marks(bottom, top);
}

/* The thread is ending, perhaps by pthread_exit, which leaves frames without their epilogues. Gives
 * the lowest address that its variables have had. */
uint32_t stack_abandon(void)
{
    forget_marks(own_stack.bottom, own_stack.top);
    __check_floor = STACK_TOP;
    return lowest_frame;
}

static void begin(uint32_t start, uint32_t size)
{
    if (start < lowest_frame && is_on_stack(start))
        lowest_frame = start;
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
    if (bottom - __check_floor <= MOST_KEPT && __check_floor >= own_stack.lowest_kept) {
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
        mark(here, own_stack.top, 0);
}
