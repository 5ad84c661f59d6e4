#include "kernel/devices/clock.h"

#include "kernel/cpu/x86.h"
#include "kernel/devices/interrupts.h"

#define TIMER_COUNTER 0x40
#define TIMER_COMMAND 0x43
#define TIMER_HZ 1193182
#define COUNTS_PER_TICK (TIMER_HZ / 250)
#define NANOSECONDS_PER_COUNT (uint32_t)(SECOND / TIMER_HZ)
#define TICK (COUNTS_PER_TICK * SECOND / TIMER_HZ)

enum cmos_field {
    SECONDS = 0,
    MINUTES = 2,
    HOURS = 4,
    DAY = 7,
    MONTH = 8,
    YEAR = 9
};

static nanoseconds_t last_tick, boot_date;
static void (*tick_handler)(void);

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

static void tick(void)
{
    last_tick += TICK;
    tick_handler();
}

void clock_init(void (*on_tick)(void))
{
    uint32_t seconds;
    do /* again if the clock moved on between two fields */
        seconds = cmos_seconds_since_1970();
    while (seconds != cmos_seconds_since_1970());
    boot_date = seconds * SECOND;

    port_write8(TIMER_COMMAND, 0x34); /* counter 0 counts down, interrupts, and starts again */
    port_write8(TIMER_COUNTER, COUNTS_PER_TICK & 0xFF);
    port_write8(TIMER_COUNTER, COUNTS_PER_TICK >> 8);
    tick_handler = on_tick;
    irq_attach(IRQ_TIMER, tick);
}

nanoseconds_t clock_now(void)
{
    static nanoseconds_t latest;

    port_write8(TIMER_COMMAND, 0); /* hold the count still while it is read */
    uint32_t remaining = port_read8(TIMER_COUNTER);
    remaining |= port_read8(TIMER_COUNTER) << 8;
    nanoseconds_t now = last_tick + (COUNTS_PER_TICK - remaining) * NANOSECONDS_PER_COUNT;
    if (now < latest)
        now += TICK; /* the counter has started again, but its interrupt is still waiting */
    return latest = MAX(latest, now);
}

nanoseconds_t clock_boot_date(void)
{
    return boot_date;
}

nanoseconds_t clock_coarse_date(void)
{
    return boot_date + last_tick;
}
