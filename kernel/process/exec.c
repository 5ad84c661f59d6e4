#include "kernel/process/exec.h"

#include "kernel/cpu/x86.h"
#include "kernel/files/path.h"
#include "kernel/gdb/gdb.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/string.h"

#define SCRIPT_LINE_SIZE 256
#define SCRIPT_DEPTH_LIMIT 5
#define LONGEST_ARGUMENT (128 * KB)

static void reset_signals(struct signal_state *signals)
{
    /* The handlers are gone with the old code; what was ignored stays ignored. */
    for (int number = 1; number <= LAST_SIGNAL; number++) {
        bool ignored = signals->actions[number].handler == HANDLER_IGNORE;
        signals->actions[number] = (struct signal_action){.handler = ignored};
    }
    signals->alternate_stack = (struct signal_stack){0};
    signals->last_trap = (struct trap_record){0};
}

/* The point of no return: nothing here can fail. */
static void commit(const struct image *image, struct inode *file, const char *path)
{
    process_change_space(image->space);
    inode_hold(file);
    inode_release(current->executable);
    current->executable = file;
    format_text(current->name, sizeof current->name, "%s", path_last_name(path));
    current->start = image->start;
    descriptors_close_for_exec(&current->descriptors);
    reset_signals(&current->signals);
    history_clear(&current->history);
    current->tls = (struct tls_segments){0};
    segments_set_tls(&current->tls);
    fpu_reset();
    *current->frame = (struct trap_frame){
        .vector = VECTOR_NONE,
        .eip = image->interpreter.end ? image->interpreter.entry : image->program.entry,
        .esp = image->start.stack_pointer,
        .eflags = EFLAGS_INTERRUPTS | 2,
        .cs = USER_CODE,
        .ds = USER_DATA,
        .es = USER_DATA,
        .ss = USER_DATA,
    };
    gdb_after_exec();
}

static int exec_elf(struct inode *file, const char *path, const struct arguments *arguments)
{
    struct image image = {.space = space_create()};
    if (!image.space)
        return -ENOMEM;
    process_apply_limits(current, image.space);
    int error = elf_load(&image, file);
    if (!error)
        error = initial_stack_build(&image, path, arguments);
    if (error)
        space_release(image.space);
    else
        commit(&image, file, path);
    return error;
}

static char *skip_blanks(char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Rewrites ARGUMENTS for the script at PATH, whose first LINE is "#!interpreter [one argument]".
 * Returns the interpreter, which lies in LINE. */
static char *prefix_interpreter(char *line, const char *path, struct arguments *arguments)
{
    size_t length = strcspn(line, "\n");
    while (line[length - 1] == ' ' || line[length - 1] == '\t')
        length--;
    line[length] = '\0';
    char *interpreter = skip_blanks(line + 2);
    char *end = interpreter + strcspn(interpreter, " \t"), *option = skip_blanks(end);
    bool has_option = *option;
    *end = '\0';

    struct buffer old = arguments->strings, *new = &arguments->strings;
    size_t old_name_size = strlen(old.bytes) + 1;
    *new = buffer_empty();
    buffer_append(new, interpreter, strlen(interpreter) + 1);
    buffer_append(new, option, has_option ? strlen(option) + 1 : 0);
    buffer_append(new, path, strlen(path) + 1);
    buffer_append(new, old.bytes + old_name_size, old.size - old_name_size);
    buffer_clear(&old);
    arguments->argument_count += 1 + has_option;
    return interpreter;
}

int exec_program(const char *path, struct arguments *arguments)
{
    char lines[SCRIPT_DEPTH_LIMIT + 1][SCRIPT_LINE_SIZE] = {0};
    const char *next = path;

    for (int depth = 0; depth <= SCRIPT_DEPTH_LIMIT; depth++) {
        struct inode *file;
        int error = arguments->strings.failed ? -ENOMEM : path_find_executable(next, &file);
        if (error)
            return error;
        contents_read(file, 0, lines[depth], SCRIPT_LINE_SIZE - 1);
        if (!after_prefix(lines[depth], "#!"))
            return exec_elf(file, path, arguments);
        next = prefix_interpreter(lines[depth], next, arguments);
        if (!*next || next + strlen(next) == lines[depth] + SCRIPT_LINE_SIZE - 1) /* or cut short */
            return -ENOEXEC;
    }
    return -ELOOP;
}

static int append_string(struct buffer *strings, vaddr_t string)
{
    char piece[256];
    for (size_t done = 0; done < LONGEST_ARGUMENT; done += sizeof piece) {
        int length = copy_text_from_user(piece, string + done, sizeof piece);
        if (length == -EFAULT)
            return length;
        buffer_append(strings, piece, length >= 0 ? length + 1u : sizeof piece);
        if (length >= 0)
            return strings->failed ? -ENOMEM : 0;
    }
    return -E2BIG;
}

/* Appends the strings of a null-terminated ARRAY, and counts them in *COUNT. */
static int append_array(struct arguments *arguments, vaddr_t array, unsigned *count)
{
    /* Linux allows a quarter of the stack, pointers included, within these bounds. */
    size_t limit = MAX(128 * KB, MIN(current->space->stack_limit / 4, 6 * MB));
    for (vaddr_t string; array; array += sizeof string, ++*count) {
        int error = copy_from_user(&string, array, sizeof string);
        if (error || !string || (error = append_string(&arguments->strings, string)))
            return error;
        unsigned pointers = arguments->argument_count + arguments->environment_count + 1;
        if (arguments->strings.size + pointers * sizeof string > limit)
            return -E2BIG;
    }
    return 0;
}

long sys_execve(vaddr_t user_path, vaddr_t argv, vaddr_t envp)
{
    char path[PATH_MAX];
    struct arguments arguments = {.strings = buffer_empty()};

    int error = copy_text_from_user(path, user_path, sizeof path);
    if (error >= 0)
        error = append_array(&arguments, argv, &arguments.argument_count);
    if (!error && arguments.argument_count == 0) { /* every program may count on an argv[0] */
        buffer_append(&arguments.strings, "", 1);
        arguments.argument_count = 1;
    }
    if (!error)
        error = append_array(&arguments, envp, &arguments.environment_count);
    if (!error)
        error = exec_program(path, &arguments);
    buffer_clear(&arguments.strings);
    return error;
}
