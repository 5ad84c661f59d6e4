/* A file that starts with "#!" is run by the interpreter that its first line names. */
#include "kernel/files/path.h"
#include "kernel/lifecycle/exec.h"
#include "lib/string.h"

#define SCRIPT_LINE_SIZE 256
#define SCRIPT_DEPTH_LIMIT 5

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

const char *exec_error_in_words(int error)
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
