/* Makes the first process by hand; every other one is forked from it. */
#include "kernel/boot_options.h"
#include "kernel/devices/terminal.h"
#include "kernel/files/path.h"
#include "kernel/files/root.h"
#include "kernel/gdb/gdb.h"
#include "kernel/host/launch.h"
#include "kernel/host/link.h"
#include "kernel/host/streams.h"
#include "kernel/log.h"
#include "kernel/process/exec.h"
#include "kernel/process/process.h"
#include "lib/string.h"

void switch_stack(uint32_t *saved_esp, uint32_t next_esp);

static void set_default_limits(struct rlimit64 *limits)
{
    for (int resource = 0; resource < RLIM_NLIMITS; resource++)
        limits[resource] = (struct rlimit64){RLIM64_INFINITY, RLIM64_INFINITY};
    limits[RLIMIT_STACK].rlim_cur = 8 * MB;
    limits[RLIMIT_CORE].rlim_cur = 0;
    limits[RLIMIT_MEMLOCK] = (struct rlimit64){8 * MB, 8 * MB};
    limits[RLIMIT_NOFILE] = (struct rlimit64){DESCRIPTOR_LIMIT, DESCRIPTOR_LIMIT};
    limits[RLIMIT_NPROC] = (struct rlimit64){PROCESS_LIMIT, PROCESS_LIMIT};
    limits[RLIMIT_SIGPENDING] = (struct rlimit64){REALTIME_QUEUE_LIMIT, REALTIME_QUEUE_LIMIT};
}

static struct process *create(void)
{
    static struct process model = {.umask = 022};
    set_default_limits(model.limits);
    struct process *process = process_create(&model);
    if (!process)
        give_up("too little memory to start a process");
    process->descriptors.count = 0;
    process->working_directory = inode_hold(root_directory);
    process_admit(process);
    process->group = process->session = terminal.foreground = terminal.session = process->pid;
    return process;
}

static void open_standard_streams(void)
{
    for (unsigned number = 0; number < 3; number++) {
        struct file *file = link_is_up ? streams_open(number) : file_create(console_inode, O_RDWR);
        if (!file || descriptor_install(file, 0, false) < 0)
            give_up("too little memory to open the standard streams");
    }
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

static const char *exec_problem(int error)
{
    switch (-error) {
    case ENOENT:
    case ENOTDIR:
        return "it, or the interpreter that it names, is not in the archive";
    case EACCES:
        return "it is not an executable file";
    case ENOMEM:
        return "too little memory, or its segments do not fit in the address space";
    case ELIBBAD:
        return "the interpreter that it names is damaged";
    default:
        return "it is not a whole i386 ELF executable";
    }
}

void first_process_start(void)
{
    struct arguments arguments = {.strings = buffer_empty()};
    current = first_process = create();
    if (link_is_up)
        launch_read(&arguments);
    else
        read_command_line(&arguments);
    if (arguments.strings.failed)
        give_up("too little memory for the program's arguments");
    open_standard_streams();

    char path[PATH_MAX];
    format_text(path, sizeof path, "%s", arguments.strings.bytes);
    int error = exec_program(path, &arguments);
    if (error)
        give_up("cannot run %s: %s", path, exec_problem(error));
    buffer_clear(&arguments.strings);
    if (link_is_up)
        link_listen();
    if (launch.wishes & WAIT_FOR_GDB)
        gdb_attach();

    uint32_t abandoned;
    fpu_save(&current->fpu);
    switch_stack(&abandoned, current->saved_esp);
    panic("the boot stack was resumed");
}
