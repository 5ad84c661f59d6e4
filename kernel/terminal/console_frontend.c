/* The console as the frontend: the machine is on its own, and runs init as Linux does. */
#include "boot/boot_options.h"
#include "kernel/devices/power.h"
#include "kernel/files/root.h"
#include "kernel/process/arguments.h"
#include "kernel/terminal/console.h"
#include "lib/string.h"

static void put_on_console(struct sink *sink, char byte)
{
    (void)sink;
    console_put_raw(byte);
}

static struct sink *begin_line(enum line_kind kind)
{
    static struct sink console = {put_on_console};
    (void)kind;
    console_fresh_line();
    print(&console, "cutaway: ");
    return &console;
}

static void add_string(struct arguments *arguments, unsigned *count, const char *string)
{
    buffer_append(&arguments->strings, string, strlen(string) + 1);
    ++*count;
}

/* The arguments and environment that Linux gives to init. */
static void read_command_line(struct arguments *arguments)
{
    add_string(arguments, &arguments->argument_count, boot_options.program);
    for (const char *word; (word = next_word(&boot_options.arguments));)
        add_string(arguments, &arguments->argument_count, word);
    add_string(arguments, &arguments->environment_count, "HOME=/");
    add_string(arguments, &arguments->environment_count, "TERM=linux");
}

static struct file *open_console(unsigned number)
{
    (void)number;
    return file_create(console_inode, O_RDWR);
}

/* The kernel's last line has already told the verdict. */
static void stop(const char *verdict, const char *detail)
{
    (void)verdict;
    (void)detail;
    power_off();
}

const struct frontend console_frontend = {
    .begin_line = begin_line,
    .end_line = console_fresh_line,
    .choose_program = read_command_line,
    .open_stream = open_console,
    .terminal = &console_operations,
    .start_input = console_start_input,
    .tick = console_tick,
    .stop = stop,
};
