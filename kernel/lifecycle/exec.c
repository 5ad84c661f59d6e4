#include "kernel/lifecycle/exec.h"

#include "kernel/cpu/x86.h"
#include "kernel/files/descriptors.h"
#include "kernel/files/path.h"
#include "kernel/lifecycle/lifecycle.h"
#include "lib/events.h"

/* Sets the registers for the first instruction of IMAGE. A program that needs libraries starts in
 * its interpreter, which maps them. */
static void reset_thread(struct thread *thread, const struct image *image)
{
    thread->tls = (struct tls_segments){0};
    segments_set_tls(&thread->tls);
    fpu_reset();
    *thread->frame = (struct trap_frame){
        .vector = VECTOR_NONE,
        .eip = image->interpreter.end ? image->interpreter.entry : image->program.entry,
        .esp = image->start.stack_pointer,
        .eflags = EFLAGS_INTERRUPTS | EFLAGS_ALWAYS_SET,
        .cs = USER_CODE,
        .ds = USER_DATA,
        .es = USER_DATA,
        .ss = USER_DATA,
    };
}

/* Replaces the old program with IMAGE. This is the point of no return, so nothing here can fail. */
static void commit(const struct image *image, struct inode *file, const char *path)
{
    struct process *process = current_process;
    inode_hold(file);
    thread_remain_alone();
    process_change_space(image->space);
    inode_release(process->executable);
    process->executable = file;
    thread_rename(current_thread, path_last_name(path));
    process->start = image->start;
    descriptors_close_for_exec(process->descriptors);
    signal_reset_for_exec();
    reset_thread(current_thread, image);
    event_program_replaced();
}

int exec_elf(struct inode *file, const char *path, const struct arguments *arguments)
{
    struct image image = {.space = space_create()};
    if (!image.space)
        return -ENOMEM;
    limits_apply(current_process, image.space);
    int error = elf_load(&image, file);
    if (!error)
        error = initial_stack_build(&image, path, arguments);
    if (error)
        space_release(image.space);
    else
        commit(&image, file, path);
    return error;
}
