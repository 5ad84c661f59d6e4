/* The memory calls. mm/ does the work; here descriptors become backings. */
#include "kernel/files/descriptors.h"
#include "kernel/files/root.h"
#include "kernel/lifecycle/elf_file.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/events.h"
#include "mm/adjusting.h"
#include "mm/swap/swap.h"

#define VALIDATED_FLAGS                                                                      \
    (MAP_TYPE | MAP_FIXED | MAP_ANONYMOUS | MAP_DENYWRITE | MAP_EXECUTABLE | MAP_GROWSDOWN | \
     MAP_LOCKED | MAP_NORESERVE | MAP_POPULATE | MAP_NONBLOCK | MAP_STACK | MAP_32BIT |      \
     MAP_UNINITIALIZED | MAP_HUGE_2MB | MAP_HUGE_1GB)

long sys_brk(vaddr_t requested)
{
    vaddr_t old = current_process->space->program_break,
            now = memory_brk(current_process->space, requested);
    if (page_round_up(now) < page_round_up(old))
        event_memory_unmapped("brk", page_round_up(now), page_round_up(old));
    if (requested > old && now == old)
        event_memory_refused("brk", requested - old, ENOMEM);
    return now;
}

/* Shared memory needs an owner that outlives each process's page tables: a file without a name. */
static int map_anonymous(struct map_request *request)
{
    request->first_index = 0;
    if (!(request->flags & MAP_SHARED))
        return memory_map(current_process->space, request);
    if (request->flags & MAP_GROWSDOWN)
        return -EINVAL;
    if (!(request->flags & MAP_NORESERVE) &&
        request->length / PAGE_SIZE > frames_total + swap_slots_total)
        return -ENOMEM;

    struct inode *memory = inode_create(S_IFREG | 0600);
    if (!memory)
        return -ENOMEM;
    memory->is_anonymous_memory = memory->backing.may_be_swapped = true;
    memory->size = request->length;
    request->backing = &memory->backing;
    int error = memory_map(current_process->space, request);
    inode_release(memory);
    return error;
}

static int map_file(struct map_request *request, const struct file *file)
{
    struct inode *inode = file->inode;
    bool shared = request->flags & MAP_SHARED;
    if ((request->flags & MAP_TYPE) == MAP_SHARED_VALIDATE && request->flags & ~VALIDATED_FLAGS)
        return -EOPNOTSUPP;
    if (!file_is_readable(file) ||
        (shared && request->protection & PROT_WRITE && !file_is_writable(file)))
        return -EACCES;
    if (inode->device != DEVICE_ZERO && inode->operations != &regular_operations)
        return -ENODEV;
    if (request->flags & MAP_GROWSDOWN)
        return -EINVAL;
    request->never_write = shared && !file_is_writable(file);
    if (inode->device == DEVICE_ZERO)
        return map_anonymous(request);
    inode_mark_accessed(inode);
    request->backing = &inode->backing;
    return memory_map(current_process->space, request);
}

/* ld.so reserves a library's whole span with MAP_DENYWRITE, and then maps each part over that. */
static enum region_kind kind_for(const struct map_request *request, const struct file *file)
{
    Elf32_Ehdr header;
    if (file && request->flags & MAP_DENYWRITE && elf_read_header(file->inode, &header))
        return KIND_LIBRARY;
    const struct region *old = request->flags & MAP_FIXED
                                   ? region_containing(current_process->space, request->address)
                                   : NULL;
    return old && old->kind == KIND_LIBRARY ? KIND_LIBRARY : KIND_MAPPING;
}

static bool is_huge_page_size(unsigned flags)
{
    unsigned shift = flags >> MAP_HUGE_SHIFT;
    return shift == 0 || (shift < 32 && 1u << shift == TABLE_SPAN);
}

static int map(struct map_request *request, int descriptor)
{
    bool anonymous = request->flags & MAP_ANONYMOUS;
    const struct file *file = anonymous ? NULL : descriptor_file(descriptor);
    int type = request->flags & MAP_TYPE;

    if (!anonymous && (!file || file->flags & O_PATH))
        return -EBADF;
    if (request->flags & MAP_HUGETLB) /* as on a Linux with no huge pages set aside */
        return anonymous && is_huge_page_size(request->flags) ? -ENOMEM : -EINVAL;
    int error = memory_place(current_process->space, request);
    if (error)
        return error;
    if (type != MAP_SHARED && type != MAP_PRIVATE && (anonymous || type != MAP_SHARED_VALIDATE))
        return -EINVAL;
    request->kind = kind_for(request, file);
    return file ? map_file(request, file) : map_anonymous(request);
}

long sys_mmap2(vaddr_t address, uint32_t length, int protection, int flags, int descriptor,
               uint32_t first_index)
{
    struct map_request request = {
        .address = address,
        .length = length,
        .protection = protection,
        .flags = flags,
        .first_index = first_index,
    };
    int error = map(&request, descriptor);
    if (!error)
        return request.address;
    event_memory_refused("mmap", length, -error);
    return error;
}

/* The original call, from when a call could have only five arguments. */
long sys_mmap(vaddr_t arguments)
{
    uint32_t words[6];
    if (copy_from_user(words, arguments, sizeof words))
        return -EFAULT;
    if (page_offset(words[5]))
        return -EINVAL;
    return sys_mmap2(words[0], words[1], words[2], words[3], words[4], words[5] / PAGE_SIZE);
}

long sys_munmap(vaddr_t start, uint32_t length)
{
    const struct region *first = region_from(current_process->space, start);
    vaddr_t lowest = first ? MAX(start, first->start) : KERNEL_BASE;
    int error = memory_unmap(current_process->space, start, length);
    if (!error && lowest < start + length)
        event_memory_unmapped("munmap", lowest, start + page_round_up(length));
    return error;
}

long sys_mremap(vaddr_t address, uint32_t old_length, uint32_t new_length, int flags,
                vaddr_t new_address)
{
    struct remap_request request = {address, new_address, old_length, new_length, flags};
    int error = memory_remap(current_process->space, &request);
    if (error) {
        event_memory_refused("mremap", new_length, -error);
        return error;
    }
    uint32_t kept = request.address == address ? page_round_up(new_length) : 0;
    if (kept < page_round_up(old_length) && !(flags & MREMAP_DONTUNMAP))
        event_memory_unmapped("mremap", address + kept, address + page_round_up(old_length));
    return request.address;
}

long sys_mprotect(vaddr_t start, uint32_t length, int protection)
{
    return memory_protect(current_process->space, start, length, protection);
}

long sys_madvise(vaddr_t start, uint32_t length, int advice)
{
    return memory_advise(current_process->space, start, length, advice);
}

long sys_msync(vaddr_t start, uint32_t length, int flags)
{
    return memory_sync(current_process->space, start, length, flags);
}

long sys_mincore(vaddr_t start, uint32_t length, vaddr_t vector)
{
    if (page_offset(start))
        return -EINVAL;
    if (!is_user_range(start, length))
        return -ENOMEM;
    if (!is_user_range(vector, page_round_up(length) / PAGE_SIZE))
        return -EFAULT;
    for (vaddr_t page = start; page < start + length; page += PAGE_SIZE) {
        int answer = memory_in_core(current_process->space, page);
        int error = answer < 0 ? answer : copy_to_user(vector++, &answer, 1);
        if (error)
            return error;
    }
    return 0;
}

long sys_mlock(vaddr_t start, uint32_t length)
{
    return memory_lock(current_process->space, start, length, 0);
}

long sys_mlock2(vaddr_t start, uint32_t length, int flags)
{
    return memory_lock(current_process->space, start, length, flags);
}

long sys_munlock(vaddr_t start, uint32_t length)
{
    return memory_unlock(current_process->space, start, length);
}

long sys_mlockall(int flags)
{
    return memory_lock_all(current_process->space, flags);
}

long sys_munlockall(void)
{
    return memory_unlock_all(current_process->space);
}
