#include "kernel/files/proc.h"

#include "kernel/boot_options.h"
#include "kernel/files/root.h"
#include "kernel/process/process.h"
#include "lib/string.h"

static struct inode *proc_root;

void proc_forget(struct process *process)
{
    struct inode *directory = process->proc_directory;
    if (!directory)
        return;
    for (const struct entry *entry; (entry = directory_entry_from(directory, 0));)
        directory_remove(directory, entry->name);
    if (directory->entry)
        directory_remove(proc_root, directory->entry->name);
    inode_release(directory);
    process->proc_directory = NULL;
}

static bool add_file(struct process *process, const struct proc_file *file)
{
    struct inode *inode;
    if (strcmp(file->name, "fail-nth") == 0 && !boot_options.failalloc)
        return true;
    if (directory_make(process->proc_directory, file->name, file->mode, &inode) != 0)
        return false;
    inode->belongs_to_root = true;
    inode->operations = file->operations ?: inode->operations;
    inode->leads_to = file->leads_to;
    inode->proc_file = file;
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
    if (!made)
        proc_forget(process);
    return process->proc_directory;
}

void proc_prepare(struct inode *directory, const char *name)
{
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
    return directory_for(current);
}

void proc_init(struct inode *directory)
{
    proc_root = directory;
    root_make(directory, "self", S_IFLNK | 0777)->leads_to = own_directory;
}
