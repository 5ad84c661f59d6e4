#include "kernel/process/exec.h"

#include "kernel/cpu/x86.h"
#include "kernel/files/path.h"
#include "kernel/gdb/gdb.h"
#include "kernel/process/process.h"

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

int exec_elf(struct inode *file, const char *path, const struct arguments *arguments)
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
