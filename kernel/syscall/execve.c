/* execve copies the arguments and environment out of the address space that is about to go. */
#include "kernel/lifecycle/exec.h"
#include "kernel/process/user.h"

#define LONGEST_ARGUMENT (128 * KB)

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
    size_t limit = MAX(128 * KB, MIN(current_process->space->stack_limit / 4, 6 * MB));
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
    if (!error && current_thread->signals.must_end)
        error = -EINTR; /* another thread has been quicker */
    if (!error)
        error = exec_program(path, &arguments);
    buffer_clear(&arguments.strings);
    return error;
}
