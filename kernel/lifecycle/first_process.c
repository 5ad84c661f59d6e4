/* The kernel makes the first process itself. Every other process is forked from that one. */
#include "kernel/devices/log.h"
#include "kernel/files/descriptors.h"
#include "kernel/files/root.h"
#include "kernel/lifecycle/exec.h"
#include "kernel/lifecycle/lifecycle.h"
#include "kernel/terminal/terminal.h"
#include "lib/events.h"

/* The first thread runs this in the kernel. When it returns, the program starts in ring 3. */
static void load_first_program(void)
{
    struct arguments arguments = {.strings = buffer_empty()};
    frontend->choose_program(&arguments);
    if (arguments.strings.failed)
        give_up("too little memory for the program's arguments");
    for (unsigned number = 0; number < 3; number++) { /* standard input, output and error */
        struct file *file = frontend->open_stream(number);
        if (!file || descriptor_install(file, 0, false) < 0)
            give_up("too little memory to open the standard streams");
    }

    char path[PATH_MAX];
    format_text(path, sizeof path, "%s", arguments.strings.bytes);
    int error = exec_program(path, &arguments);
    if (error)
        give_up("cannot run %s: %s", path, exec_error_in_words(error));
    buffer_clear(&arguments.strings);
    frontend->start_input();
    event_first_program_loaded();
}

struct process *first_process_create(void)
{
    struct process *process = process_create();
    if (!process || !(process->descriptors = descriptors_create(NULL)))
        give_up("too little memory to start a process");
    process->group = process->session = terminal.foreground = terminal.session = process->pid;
    process->working_directory = inode_hold(root_directory);
    process->umask = 022;
    limits_set_defaults(process);
    process->thread->start = load_first_program;
    first_process = process;
    event_process_created(process);
    return process;
}
