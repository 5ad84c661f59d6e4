/* /proc: files whose text is read from the running machine. */
#pragma once

#include "kernel/files/file.h"

struct process;
struct thread;

/* proc.c: the directories. A process gets its own when it is first asked for. */

void proc_init(struct inode *directory);

/* Called before NAME, or with NULL every name, is looked for in any DIRECTORY. */
void proc_prepare(struct inode *directory, const char *name);
void proc_forget(struct process *process);
void proc_forget_thread(const struct thread *thread);

/* Where /dev/fd leads; and where /dev/stdin or a link in /proc/PID/fd does. Each may give NULL. */
struct inode *proc_own_descriptors(struct inode *link);
struct inode *proc_descriptor_target(struct inode *link);

/* proc_files.c: what is in them. */

struct proc_file {
    const char *name;
    uint32_t mode;
    const struct file_operations *operations;
    void (*describe)(struct buffer *text, const struct thread *thread);
    struct inode *(*leads_to)(struct inode *link);
};

/* Those of /proc/PID, of /proc/PID/task/TID, and of /proc itself. Each list ends with a null name.
 */
extern const struct proc_file proc_files[], proc_thread_files[], proc_machine_files[];

/* Reads the text that the file's `describe` gives. */
long proc_text_read(struct file *file, struct transfer *transfer);

/* proc_swap.c */
extern const struct file_operations proc_swap_operations;
void proc_swap_describe(struct buffer *text, const struct thread *thread);

/* If not NULL, one more file for each /proc/PID. */
extern const struct proc_file *proc_extra_file;
