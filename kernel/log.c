#include "kernel/log.h"

#include "kernel/devices/console.h"
#include "kernel/devices/power.h"
#include "kernel/host/link.h"
#include "kernel/process/signal.h"
#include "mm/layout.h"

#define PANIC_FRAMES 16

static struct sink *destination;

static void put_on_console(struct sink *sink, char byte)
{
    (void)sink;
    if (byte == '\n')
        console_put_raw('\r');
    console_put_raw(byte);
}

/* A program chooses the names of its files and functions, but must not start a line with them. */
static void put_printable(struct sink *sink, char byte)
{
    (void)sink;
    destination->put(destination, (uint8_t)byte < ' ' ? '?' : byte);
}

struct sink *log_begin(void)
{
    static struct sink console = {put_on_console}, printable = {put_printable};
    if (!link_is_up)
        console_fresh_line();
    destination = link_is_up ? link_begin(MESSAGE_LOG) : &console;
    print(destination, "cutaway: ");
    return &printable;
}

void log_end(void)
{
    destination->put(destination, '\n');
    if (link_is_up)
        link_end();
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint(log_begin(), format, arguments);
    log_end();
    va_end(arguments);
}

static _Noreturn void finish(const char *verdict, const char *detail)
{
    if (link_is_up) {
        print(link_begin(MESSAGE_VERDICT), "%s %s", verdict, detail);
        link_end();
    }
    power_off();
}

void log_verdict(int status)
{
    char number[12];
    format_text(number, sizeof number, "%d", status);
    if (status & 0x7F)
        log_line("signal %s", signal_name(status & 0x7F));
    else
        log_line("exit %d", status >> 8);
    finish("status", number);
}

void give_up(const char *format, ...)
{
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vformat_text(reason, sizeof reason, format, arguments);
    va_end(arguments);
    log_line("%s", reason);
    finish("error", reason);
}

void panic(const char *format, ...)
{
    static char reason[200];
    if (*reason)
        power_off(); /* a panic while printing one */
    va_list arguments;
    va_start(arguments, format);
    vformat_text(reason, sizeof reason, format, arguments);
    va_end(arguments);

    log_line("panic: %s", reason);
    log_line("backtrace, for `addr2line -fpe build/kernel.elf`:");
    const uint32_t *frame = __builtin_frame_address(0);
    for (int depth = 0; depth < PANIC_FRAMES && (vaddr_t)frame >= KERNEL_BASE; depth++) {
        log_line("  0x%08x", frame[1]);
        frame = (const uint32_t *)frame[0];
    }
    finish("panic", reason);
}
