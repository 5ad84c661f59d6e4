/* The link as the frontend: the `cutaway` command has started the machine, and speaks for it. */
#include "kernel/devices/log.h"
#include "kernel/devices/power.h"
#include "kernel/host/launch.h"
#include "kernel/host/link.h"
#include "kernel/host/streams.h"
#include "kernel/host/time_limit.h"
#include "kernel/process/process.h"
#include "kernel/terminal/terminal.h"
#include "lib/string.h"

static struct sink *line;

static struct sink *begin_line(enum line_kind kind)
{
    static const enum message_type types[] = {
        [LINE_NOTICE] = MESSAGE_LOG,
        [LINE_CALL] = MESSAGE_CALL_LINE,
        [LINE_FAULT] = MESSAGE_FAULT_LINE,
        [LINE_EVICTION] = MESSAGE_EVICTION_LINE,
    };
    line = link_begin(types[kind]);
    print(line, kind == LINE_NOTICE ? "cutaway: " : "");
    return line;
}

static void end_line(void)
{
    print(line, "\n");
    link_end();
}

static void stop(const char *verdict, const char *detail)
{
    print(link_begin(MESSAGE_VERDICT), "%s %s", verdict, detail);
    link_end();
    if (strcmp(verdict, VERDICT_PANIC) == 0)
        halt(); /* the host will look at the kernel through QEMU, and then end the machine */
    power_off();
}

static void obey(enum message_type type, const char *payload, size_t size)
{
    if (type == MESSAGE_INPUT) {
        streams_receive_input(payload, size);
    } else if (type == MESSAGE_OUTPUT_CLOSED) {
        streams_close_output(payload[0]);
    } else if (type == MESSAGE_SIGNAL) {
        signal_group(terminal.foreground, payload[0]);
        if (first_process->signals.is_stopped) /* nobody else would wake it */
            signal_send(first_process, kernel_signal(SIGCONT));
    } else if (type == MESSAGE_TIMEOUT) {
        process_kill(first_process, KILL_FOR_TIMEOUT);
    } else if (type == MESSAGE_WINDOW) {
        memcpy(&terminal.size, payload, sizeof terminal.size);
        signal_group(terminal.foreground, SIGWINCH);
    } else if (type != MESSAGE_NOTHING) {
        link_debugger(type, payload, size);
    }
}

static void start_input(void)
{
    link_listen(obey);
}

const struct frontend host_frontend = {
    .begin_line = begin_line,
    .end_line = end_line,
    .choose_program = launch_read,
    .open_stream = streams_open,
    .terminal = &host_terminal_operations,
    .start_input = start_input,
    .tick = time_limit_tick,
    .stop = stop,
    .plays_init = true,
};
