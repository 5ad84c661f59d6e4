/* The files of /proc, in Linux's formats. */
#include "kernel/files/path.h"
#include "kernel/files/proc.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "mm/peek.h"
#include "mm/region_edit.h"
#include "mm/swap/swap.h"

#define MAPS_NAME_COLUMN 49

/* A file in /proc/PID tells of the oldest thread, if the first one has ended. */
static struct thread *thread_of(const struct inode *inode)
{
    const struct process *process = process_find(inode->pid);
    struct thread *thread = process      ? process->thread
                            : inode->pid ? thread_find(inode->pid)
                                         : current_thread;
    return thread && thread->process->space ? thread : NULL;
}

static struct process *subject_of(const struct inode *inode)
{
    const struct thread *thread = thread_of(inode);
    return thread ? thread->process : NULL;
}

static void describe_path(struct buffer *text, const struct inode *file)
{
    struct buffer path = buffer_empty();
    path_print(&path.sink, file);
    for (size_t i = 0; i < path.size; i++)
        print(&text->sink, path.bytes[i] == '\n' ? "\\012" : "%c", path.bytes[i]);
    text->failed |= path.failed;
    buffer_clear(&path);
}

static void describe_mapping(struct buffer *text, const struct process *process,
                             const struct region *region, vaddr_t end)
{
    const struct address_space *space = process->space;
    const struct inode *file = region->backing ? inode_of(region->backing) : NULL;
    bool is_heap = region->start <= space->program_break && end >= space->break_start;
    bool is_stack =
        region->start <= process->start.stack_pointer && end >= process->start.stack_pointer;
    size_t line_start = text->size;

    print(&text->sink, "%08x-%08x %s%c %08llx 00:%02x %u ", region->start, end,
          protection_letters(region->protection), region->flags & REGION_SHARED ? 's' : 'p',
          file ? (uint64_t)region->first_index * PAGE_SIZE : 0, file ? DEVICE_FILE_SYSTEM : 0,
          file ? file->number : 0);
    if (file || is_heap || is_stack) {
        size_t column = text->size - line_start;
        print(&text->sink, "%*s", column < MAPS_NAME_COLUMN ? (int)(MAPS_NAME_COLUMN - column) : 1,
              "");
        if (file)
            describe_path(text, file);
        else
            print(&text->sink, is_heap ? "[heap]" : "[stack]");
    }
    print(&text->sink, "\n");
}

static void describe_maps(struct buffer *text, const struct thread *thread)
{
    const struct process *process = thread->process;
    for_each_region (region, process->space) {
        const struct region *first = region;
        region = region_run_end(first);
        describe_mapping(text, process, first, region->end);
    }
}

struct sizes { /* in pages */
    uint32_t resident, resident_in_files, code, stack;
};

static struct sizes measure(const struct address_space *space)
{
    struct sizes sizes = {0};
    for_each_region (region, space) {
        uint32_t resident = space_count_resident(space, region->start, region->end);
        sizes.resident += resident;
        sizes.resident_in_files += region->backing ? resident : 0;
        sizes.code += region->kind == KIND_CODE ? (region->end - region->start) / PAGE_SIZE : 0;
        sizes.stack +=
            region->flags & REGION_GROWS_DOWN ? (region->end - region->start) / PAGE_SIZE : 0;
    }
    return sizes;
}

static void describe_statm(struct buffer *text, const struct thread *thread)
{
    const struct process *process = thread->process;
    const struct memory_totals *used = &process->space->policy.used;
    struct sizes sizes = measure(process->space);
    print(&text->sink, "%u %u %u %u 0 %u 0\n", used->total / PAGE_SIZE, sizes.resident,
          sizes.resident_in_files, sizes.code, used->data / PAGE_SIZE + sizes.stack);
}

static void describe_status(struct buffer *text, const struct thread *thread)
{
    const struct process *process = thread->process;
    static const char *const states[] = {
        [RUNNABLE] = "R (running)", [SLEEPING] = "S (sleeping)", [STOPPED] = "T (stopped)"};
    const struct memory_totals *used = &process->space->policy.used;
    struct sizes sizes = measure(process->space);
    print(&text->sink, "Name:\t%s\nState:\t%s\n", thread->name, states[thread->state]);
    print(&text->sink, "Tgid:\t%d\nPid:\t%d\nPPid:\t%d\n", process->pid, thread->tid,
          process_parent_pid(process));
    print(&text->sink, "Uid:\t%d\t%d\t%d\t%d\n", USER_ID, USER_ID, USER_ID, USER_ID);
    print(&text->sink, "VmSize:\t%8u kB\nVmLck:\t%8u kB\nVmRSS:\t%8u kB\n", used->total / KB,
          used->locked / KB, sizes.resident * (PAGE_SIZE / KB));
    print(&text->sink, "VmData:\t%8u kB\nVmStk:\t%8u kB\nVmExe:\t%8u kB\n", used->data / KB,
          sizes.stack * (PAGE_SIZE / KB), sizes.code * (PAGE_SIZE / KB));
    if (swap_is_on)
        print(&text->sink, "VmSwap:\t%8u kB\n", process->space->swapped * (PAGE_SIZE / KB));
    unsigned threads = 0;
    for_each_thread_of (each, process)
        threads++;
    print(&text->sink, "Threads:\t%u\n", threads);
}

static void describe_name(struct buffer *text, const struct thread *thread)
{
    print(&text->sink, "%s\n", thread->name);
}

static long name_write(struct file *file, struct transfer *transfer)
{
    struct thread *thread = thread_of(file->inode);
    char name[sizeof thread->name] = {0};
    if (!thread || thread->process != current_process)
        return thread ? -EINVAL : -ESRCH;
    if (copy_from_user(name, transfer->buffer, MIN(transfer->size, sizeof name - 1)))
        return -EFAULT;
    thread_rename(thread, name);
    return transfer->size;
}

static void append_memory(struct buffer *text, const struct process *process, vaddr_t start,
                          vaddr_t end)
{
    char byte;
    for (vaddr_t at = start; at < end && space_peek(process->space, &byte, at, 1); at++)
        buffer_append(text, &byte, 1);
}

static void describe_cmdline(struct buffer *text, const struct thread *thread)
{
    const struct process *process = thread->process;
    append_memory(text, process, process->start.arguments_start, process->start.environment_start);
}

static void describe_environ(struct buffer *text, const struct thread *thread)
{
    const struct process *process = thread->process;
    append_memory(text, process, process->start.environment_start, process->start.environment_end);
}

static void describe_meminfo(struct buffer *text, const struct thread *thread)
{
    (void)thread;
    uint32_t free = frames_free * (PAGE_SIZE / KB);
    print(&text->sink, "MemTotal:       %8u kB\nMemFree:        %8u kB\nMemAvailable:   %8u kB\n",
          frames_total * (PAGE_SIZE / KB), free, free);
    if (swap_is_on)
        print(&text->sink, "SwapTotal:      %8u kB\nSwapFree:       %8u kB\n",
              swap_slots_total * (PAGE_SIZE / KB), swap_slots_free * (PAGE_SIZE / KB));
}

long proc_text_read(struct file *file, struct transfer *transfer)
{
    const struct thread *thread = thread_of(file->inode);
    struct buffer *text = &file->text;
    if (transfer->position == 0 || !text->bytes) {
        buffer_clear(text);
        if (thread)
            file->inode->proc_file->describe(text, thread);
    }
    if (text->failed)
        return -ENOMEM;
    if (transfer->position >= text->size)
        return 0;
    size_t count = transfer_chunk(transfer, text->size - transfer->position);
    return copy_to_user(transfer->buffer, text->bytes + transfer->position, count) ?: (long)count;
}

/* Cutaway's own: the 12 bytes at offset ADDRESS are the struct page_walk for that address. */
static long pagewalk_read(struct file *file, struct transfer *transfer)
{
    const struct process *process = subject_of(file->inode);
    if (!process || transfer->position > UINT32_MAX)
        return 0;
    if (transfer->size != sizeof(struct page_walk))
        return -EINVAL;
    struct page_walk walk = page_walk(process->space, transfer->position);
    return copy_to_user(transfer->buffer, &walk, sizeof walk) ?: (long)sizeof walk;
}

static struct inode *executable_of(struct inode *link)
{
    const struct process *process = subject_of(link);
    return process ? process->executable : NULL;
}

static struct inode *working_directory_of(struct inode *link)
{
    const struct process *process = subject_of(link);
    return process ? process->working_directory : NULL;
}

static const struct file_operations text = {.read = proc_text_read, .is_seekable = true};
static const struct file_operations comm = {
    .read = proc_text_read, .write = name_write, .is_seekable = true};
static const struct file_operations pagewalk = {.read = pagewalk_read, .is_seekable = true};

const struct proc_file proc_files[] = {
    {"maps", S_IFREG | 0444, &text, describe_maps, NULL},
    {"statm", S_IFREG | 0444, &text, describe_statm, NULL},
    {"status", S_IFREG | 0444, &text, describe_status, NULL},
    {"cmdline", S_IFREG | 0444, &text, describe_cmdline, NULL},
    {"environ", S_IFREG | 0444, &text, describe_environ, NULL},
    {"pagewalk", S_IFREG | 0444, &pagewalk, NULL, NULL},
    {"comm", S_IFREG | 0644, &comm, describe_name, NULL},
    {"task", S_IFDIR | 0555, NULL, NULL, NULL},
    {"fd", S_IFDIR | 0555, NULL, NULL, NULL},
    {"exe", S_IFLNK | 0777, NULL, NULL, executable_of},
    {"cwd", S_IFLNK | 0777, NULL, NULL, working_directory_of},
    {0},
};

const struct proc_file proc_thread_files[] = {
    {"maps", S_IFREG | 0444, &text, describe_maps, NULL},
    {"status", S_IFREG | 0444, &text, describe_status, NULL},
    {"comm", S_IFREG | 0644, &comm, describe_name, NULL},
    {0},
};

const struct proc_file proc_machine_files[] = {
    {"meminfo", S_IFREG | 0444, &text, describe_meminfo, NULL},
    {"swap", S_IFREG | 0666, &proc_swap_operations, proc_swap_describe, NULL},
    {0},
};
