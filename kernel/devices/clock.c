#include "kernel/devices/clock.h"

#include "boot/boot_options.h"
#include "kernel/cpu/features.h"
#include "kernel/devices/interrupts.h"
#include "kernel/devices/ports.h"

#define TIMER_COUNTER 0x40
#define TIMER_COMMAND 0x43
#define TIMER_HZ 1193182
#define TICKS_PER_SECOND 250
#define LONGEST_PERIOD 0x10000
#define COUNTS_PER_TRIAL (TIMER_HZ / 1000)
#define TRIALS 3
#define FRACTION_BITS 24

enum cmos_field {
    SECONDS = 0,
    MINUTES = 2,
    HOURS = 4,
    DAY = 7,
    MONTH = 8,
    YEAR = 9
};

static nanoseconds_t boot_date;
static uint64_t cycles_at_boot, cycles_at_pause;
static unsigned pauses;
static nanoseconds_t set_time = NEVER;
static uint32_t cycle_length; /* in nanoseconds, with FRACTION_BITS bits after the point */

static unsigned cmos_read(enum cmos_field field)
{
    port_write8(0x70, field);
    unsigned two_digits = port_read8(0x71);
    return (two_digits >> 4) * 10 + (two_digits & 15);
}

static uint32_t cmos_seconds_since_1970(void)
{
    static const uint16_t days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    unsigned year = 2000 + cmos_read(YEAR), month = (cmos_read(MONTH) + 11) % 12;
    unsigned leap_days = (year - 1968 - (month < 2)) / 4;
    unsigned days = (year - 1970) * 365 + leap_days + days_before[month] + cmos_read(DAY) - 1;
    return ((days * 24 + cmos_read(HOURS)) * 60 + cmos_read(MINUTES)) * 60 + cmos_read(SECONDS);
}

/* The timer then counts down from PERIOD, interrupts, and starts again. */
static void timer_start(uint32_t period)
{
    port_write8(TIMER_COMMAND, 0x34);
    port_write8(TIMER_COUNTER, period & 0xFF);
    port_write8(TIMER_COUNTER, period >> 8);
    port_read8(0x61); /* a pause, since the period takes effect one count later */
}

static uint16_t timer_read(void)
{
    port_write8(TIMER_COMMAND, 0); /* hold the count still while it is read */
    uint8_t low = port_read8(TIMER_COUNTER);
    return low | port_read8(TIMER_COUNTER) << 8;
}

/* The CPU does not say how long its cycle is, so count the cycles in a millisecond of the timer. */
static uint32_t measure_cycle_length(void)
{
    uint64_t first_cycle = cpu_cycles();
    uint16_t first_count = timer_read(), counts;
    do
        counts = first_count - timer_read();
    while (counts < COUNTS_PER_TRIAL);
    uint64_t cycles = cpu_cycles() - first_cycle;
    return (counts * SECOND / TIMER_HZ << FRACTION_BITS) / cycles;
}

void clock_init(void (*on_tick)(void))
{
    uint32_t seconds;
    do /* again if the clock moved on between two fields */
        seconds = cmos_seconds_since_1970();
    while (seconds != cmos_seconds_since_1970());
    boot_date = seconds * SECOND;
    cycles_at_boot = cpu_cycles();

    /* A busy host can only add cycles to a trial, so the longest result is the truest. */
    timer_start(LONGEST_PERIOD);
    for (int trial = 0; trial < TRIALS; trial++) {
        uint32_t length = boot_options.counted ? 1 << FRACTION_BITS : measure_cycle_length();
        cycle_length = MAX(cycle_length, length);
    }
    timer_start(TIMER_HZ / TICKS_PER_SECOND);
    irq_attach(IRQ_TIMER, on_tick);
}

nanoseconds_t clock_now(void)
{
    if (set_time != NEVER)
        return set_time;
    /* In two parts, since the whole product would overflow after 18 minutes. */
    uint64_t cycles = (pauses ? cycles_at_pause : cpu_cycles()) - cycles_at_boot;
    uint64_t high = cycles >> FRACTION_BITS, low = cycles % (1 << FRACTION_BITS);
    return high * cycle_length + (low * cycle_length >> FRACTION_BITS);
}

void clock_pause(void)
{
    if (pauses++ == 0)
        cycles_at_pause = cpu_cycles();
}

void clock_resume(void)
{
    if (--pauses == 0)
        cycles_at_boot += cpu_cycles() - cycles_at_pause;
}

void clock_set(nanoseconds_t date, nanoseconds_t now)
{
    boot_date = date;
    set_time = now;
}

nanoseconds_t clock_boot_date(void)
{
    return boot_date;
}

nanoseconds_t clock_date(void)
{
    return boot_date + clock_now();
}
