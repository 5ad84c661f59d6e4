#include "kernel/files/proc.h"

#include "kernel/files/descriptors.h"
#include "kernel/files/root.h"
#include "kernel/process/process.h"
#include "lib/string.h"

const struct proc_file *proc_extra_file;

static struct inode *proc_root;

static void make_empty(struct inode *directory)
{
    for (const struct entry *entry; (entry = directory_entry_from(directory, 0));)
        directory_remove(directory, entry->name);
}

void proc_forget(struct process *process)
{
    struct inode *directory = process->proc_directory;
    if (!directory)
        return;
    struct inode *descriptors = directory_find(directory, "fd");
    if (descriptors)
        make_empty(descriptors);
    make_empty(directory);
    if (directory->entry)
        directory_remove(proc_root, directory->entry->name);
    inode_release(directory);
    process->proc_directory = NULL;
}

static void fill_in(struct inode *inode, const struct proc_file *file)
{
    inode->belongs_to_root = true;
    inode->operations = file->operations ?: inode->operations;
    inode->leads_to = file->leads_to;
    inode->proc_file = file;
}

static bool add_file(struct process *process, const struct proc_file *file)
{
    struct inode *inode;
    if (directory_make(process->proc_directory, file->name, file->mode, &inode) != 0)
        return false;
    fill_in(inode, file);
    inode->pid = process->pid;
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
        made = add_file(process, file);
    if (made && proc_extra_file)
        made = add_file(process, proc_extra_file);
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

void proc_prepare(struct inode *directory, const char *name)
{
    if (S_ISDIR(directory->mode) && directory->proc_file)
        update_descriptors(directory, name);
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

void proc_init(struct inode *directory)
{
    proc_root = directory;
    root_make(directory, "self", S_IFLNK | 0777)->leads_to = own_directory;
    for (const struct proc_file *file = proc_machine_files; file->name; file++)
        fill_in(root_make(directory, file->name, file->mode), file);
}
