#include "kernel/files/proc.h"

#include "kernel/files/descriptors.h"
#include "kernel/files/root.h"
#include "kernel/process/process.h"
#include "lib/string.h"

const struct proc_file *proc_extra_file;

static struct inode *proc_root;

static void make_empty(struct inode *directory)
{
    for (const struct entry *entry; (entry = directory_entry_from(directory, 0));) {
        if (S_ISDIR(entry->inode->mode))
            make_empty(entry->inode);
        directory_remove(directory, entry->name);
    }
}

void proc_forget(struct process *process)
{
    struct inode *directory = process->proc_directory;
    if (!directory)
        return;
    make_empty(directory);
    if (directory->entry)
        directory_remove(proc_root, directory->entry->name);
    inode_release(directory);
    process->proc_directory = NULL;
}

static void fill_in(struct inode *inode, const struct proc_file *file)
{
    inode->belongs_to_root = !(file->mode & S_IWUSR) || file->mode & S_IWOTH;
    inode->operations = file->operations ?: inode->operations;
    inode->leads_to = file->leads_to;
    inode->proc_file = file;
}

/* ID is the pid or the tid that the file tells of. */
static bool add_file(struct inode *directory, int id, const struct proc_file *file)
{
    struct inode *inode;
    if (directory_make(directory, file->name, file->mode, &inode) != 0)
        return false;
    fill_in(inode, file);
    inode->pid = id;
    return true;
}

static struct inode *directory_for(struct process *process)
{
    if (process->proc_directory || !(process->proc_directory = inode_create(S_IFDIR | 0555)))
        return process->proc_directory;
    char name[12];
    format_text(name, sizeof name, "%d", process->pid);
    process->proc_directory->belongs_to_root = true;
    bool made = !directory_find(proc_root, name) &&
                directory_add(proc_root, name, process->proc_directory) == 0;
    for (const struct proc_file *file = proc_files; made && file->name; file++)
        made = add_file(process->proc_directory, process->pid, file);
    if (made && proc_extra_file)
        made = add_file(process->proc_directory, process->pid, proc_extra_file);
    if (!made)
        proc_forget(process);
    return process->proc_directory;
}

struct inode *proc_descriptor_target(struct inode *link)
{
    const struct process *process = link->pid ? process_find(link->pid) : current_process;
    const struct file *file = process ? descriptors_find(process->descriptors, link->stream) : NULL;
    return file ? file->inode : NULL;
}

/* Gives DIRECTORY a link for NUMBER exactly if its process has that descriptor open. */
static void update_descriptor(struct inode *directory, const struct process *process,
                              unsigned number)
{
    char name[12];
    struct inode *link;
    format_text(name, sizeof name, "%u", number);
    if (!descriptors_find(process->descriptors, number)) {
        directory_remove(directory, name);
    } else if (!directory_find(directory, name) &&
               directory_make(directory, name, S_IFLNK | 0700, &link) == 0) {
        link->leads_to = proc_descriptor_target;
        link->pid = process->pid;
        link->stream = number;
    }
}

static void update_descriptors(struct inode *directory, const char *name)
{
    const struct process *process = process_find(directory->pid);
    if (!process || !directory->links)
        return;
    if (!process->descriptors)
        make_empty(directory);
    else if (name)
        update_descriptor(directory, process, parse_number(&name, 10));
    else
        for (unsigned number = process->descriptors->count; number--;)
            update_descriptor(directory, process, number);
}

static struct inode *tasks_of(const struct process *process)
{
    return process->proc_directory ? directory_find(process->proc_directory, "task") : NULL;
}

void proc_forget_thread(const struct thread *thread)
{
    struct inode *tasks = tasks_of(thread->process);
    if (!tasks)
        return;
    char name[12];
    format_text(name, sizeof name, "%d", thread->tid);
    struct inode *directory = directory_find(tasks, name);
    if (directory) {
        make_empty(directory);
        directory_remove(tasks, name);
    }
}

static struct inode *directory_for_thread(struct inode *tasks, const struct thread *thread)
{
    char name[12];
    format_text(name, sizeof name, "%d", thread->tid);
    struct inode *directory = directory_find(tasks, name);
    if (directory || directory_make(tasks, name, S_IFDIR | 0555, &directory) != 0)
        return directory_find(tasks, name);
    directory->belongs_to_root = true;
    for (const struct proc_file *file = proc_thread_files; file->name; file++) {
        if (!add_file(directory, thread->tid, file)) {
            proc_forget_thread(thread);
            return NULL;
        }
    }
    return directory;
}

static void update_tasks(struct inode *tasks, const char *name)
{
    const struct process *process = process_find(tasks->pid);
    int tid = name ? (int)parse_number(&name, 10) : 0;
    if (!process || tasks != tasks_of(process))
        return;
    for_each_thread_of (thread, process)
        if (!name || thread->tid == tid)
            directory_for_thread(tasks, thread);
}

void proc_prepare(struct inode *directory, const char *name)
{
    if (S_ISDIR(directory->mode) && directory->proc_file) {
        if (strcmp(directory->proc_file->name, "task") == 0)
            update_tasks(directory, name);
        else
            update_descriptors(directory, name);
    }
    if (directory != proc_root)
        return;
    int pid = name ? (int)parse_number(&name, 10) : 0;
    for_each_process (process)
        if (!name || process->pid == pid)
            directory_for(process);
}

static struct inode *own_directory(struct inode *link)
{
    (void)link;
    return directory_for(current_process);
}

struct inode *proc_own_descriptors(struct inode *link)
{
    const struct inode *directory = own_directory(link);
    return directory ? directory_find(directory, "fd") : NULL;
}

static struct inode *own_thread_directory(struct inode *link)
{
    struct inode *tasks = own_directory(link) ? tasks_of(current_process) : NULL;
    return tasks ? directory_for_thread(tasks, current_thread) : NULL;
}

void proc_init(struct inode *directory)
{
    proc_root = directory;
    root_make(directory, "self", S_IFLNK | 0777)->leads_to = own_directory;
    root_make(directory, "thread-self", S_IFLNK | 0777)->leads_to = own_thread_directory;
    for (const struct proc_file *file = proc_machine_files; file->name; file++)
        fill_in(root_make(directory, file->name, file->mode), file);
}
