#include "kernel/devices/log.h"

#include "kernel/devices/power.h"

const struct frontend *frontend;

static struct sink *destination;

/* A program chooses the names of its files and functions, but must not start a line with them. */
static void put_printable(struct sink *sink, char byte)
{
    (void)sink;
    destination->put(destination, (uint8_t)byte < ' ' ? '?' : byte);
}

struct sink *log_begin(enum line_kind kind)
{
    static struct sink printable = {put_printable};
    destination = frontend->begin_line(kind);
    return &printable;
}

void log_end(void)
{
    frontend->end_line();
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint(log_begin(LINE_NOTICE), format, arguments);
    log_end();
    va_end(arguments);
}

static uint32_t megabytes(uint64_t bytes)
{
    return (bytes + MB / 2) / MB;
}

void log_memory(uint64_t used, uint64_t found)
{
    if (found > used)
        log_line("using %u MB of %u MB of RAM: the rest does not fit in the kernel's 1 GB",
                 megabytes(used), megabytes(found));
    else
        log_line("using %u MB of RAM", megabytes(used));
}

void stop_machine(const char *verdict, const char *detail)
{
    frontend->stop(verdict, detail);
    power_off();
}

void give_up(const char *format, ...)
{
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vformat_text(reason, sizeof reason, format, arguments);
    va_end(arguments);
    log_line("%s", reason);
    stop_machine(VERDICT_ERROR, reason);
}
