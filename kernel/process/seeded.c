#include "kernel/process/seeded.h"

#include "kernel/cpu/features.h"
#include "kernel/devices/apic_timer.h"
#include "kernel/devices/log.h"
#include "kernel/devices/random.h"
#include "kernel/process/process.h"
#include "lib/string.h"

#define DATE_OF_BOOT (1735689600 * SECOND) /* 1 January 2025 */
#define TIME_OF_CALL MICROSECOND
#define TIME_OF_IDLE_TICK (4 * MILLISECOND)

#define LONG_TURN 250000
#define WAY_OUT 48 /* more instructions than lie between starting the timer and the program */
#define TURNS_PER_DOUBLING 128

bool schedule_is_seeded;

static void (*tick)(void);
static nanoseconds_t now;

/* Two kinds of run find different races. In an even one, a thread that creates others goes on until
 * it waits, and then they all start together. In the other kind, some threads get longer turns than
 * others, so that one can catch up with another that had a long start. */
static bool is_even;
static uint8_t speeds[64]; /* by tid */

static struct {
    int32_t left;    /* instructions */
    int tid;         /* of the thread that the length was chosen for; 0 if it was alone */
    unsigned number; /* since a thread was last created */
} turn;

static uint32_t resumed_at;
static bool interrupt_is_stale; /* the timer ran out in the kernel, and not in the program */

/* The kernel's instructions on the way out and in again. To measure them, the first trips have a
 * timer that has run out already, so that the program runs none. */
static int32_t overhead;
static unsigned trips_to_measure = 2;

static void pass_time(int32_t time)
{
    now += time;
    clock_set(DATE_OF_BOOT, MAX(now, clock_now()));
}

static uint32_t random_below(uint32_t bound)
{
    uint32_t word;
    random_fill(&word, sizeof word);
    return word % bound;
}

/* Turns of every scale, from a few instructions to thousands, find the most races. They grow as the
 * same threads go on, so that a long computation does not spend its time on switching. */
static void choose_length(bool has_created)
{
    turn.number = has_created ? 0 : turn.number + 1;
    turn.tid = current_thread->tid;
    unsigned scale = random_below(9) + speeds[turn.tid % COUNT_OF(speeds)] % 6 +
                     MIN(turn.number / TURNS_PER_DOUBLING, is_even ? 12 : 9);
    turn.left = is_even && has_created ? LONG_TURN : WAY_OUT + random_below(1 << scale);
}

/* Brings a random one of the waiting threads to the front of the queue. */
static void choose_next(void)
{
    unsigned count = 0;
    for (const struct list *link = run_queue.next; link != &run_queue; link = link->next)
        count++;
    for (unsigned skipped = count ? random_below(count) : 0; skipped > 0; skipped--) {
        struct list *first = run_queue.next;
        list_remove(first);
        list_append(&run_queue, first);
    }
}

static void end_turn(void)
{
    tick();
    choose_next();
    turn.tid = 0; /* until the next thread is known */
    turn.left = LONG_TURN;
}

/* The instructions of trap_entry.asm differ a little with the vector. An int3 counts as the
 * kernel's, since a debugger may have put it there. */
static int32_t overhead_of(unsigned vector)
{
    return overhead + (vector == VECTOR_BREAKPOINT) - (vector == VECTOR_PAGE_FAULT);
}

void seeded_trap_begins(const struct trap_frame *frame)
{
    int32_t elapsed = (uint32_t)cpu_cycles() - resumed_at;
    if (trips_to_measure) {
        trips_to_measure--;
        overhead = elapsed;
        return;
    }
    turn.left -= elapsed - overhead_of(frame->vector);
    pass_time(elapsed - overhead_of(frame->vector));
    if (frame->vector == VECTOR_FIRST_IRQ + IRQ_APIC_TIMER && !interrupt_is_stale)
        end_turn();
}

void seeded_program_resumes(void)
{
    static unsigned known_threads;
    bool has_created = thread_count > known_threads;
    known_threads = thread_count;
    if ((has_created || turn.tid != current_thread->tid) && !list_is_empty(&run_queue))
        choose_length(has_created);
    /* A stale interrupt brings us straight back. The count is volatile, so that the compiler moves
     * no branch to after the reading of the cycles. */
    interrupt_is_stale = apic_timer_stop();
    volatile uint32_t count = interrupt_is_stale ? 0 : trips_to_measure ? 1 : MAX(turn.left, 1);
    resumed_at = cpu_cycles();
    apic_timer_start(count);
}

void seeded_call_ends(void)
{
    pass_time(TIME_OF_CALL);
}

/* While no thread can run, the timer's ticks move the clock. */
static void on_timer(void)
{
    if (current_thread->state == RUNNABLE || !list_is_empty(&run_queue))
        return;
    pass_time(TIME_OF_IDLE_TICK);
    tick();
}

void seeded_start(const char *seed, void (*on_tick)(void))
{
    if (!apic_timer_init())
        give_up("schedule= needs a CPU with an APIC");
    schedule_is_seeded = true;
    turn.left = LONG_TURN;
    tick = on_tick;
    random_seed(parse_number(&seed, 10));
    is_even = random_below(2);
    if (!is_even)
        random_fill(speeds, sizeof speeds);
    clock_set(DATE_OF_BOOT, 0);
    irq_attach(IRQ_TIMER, on_timer);
}
