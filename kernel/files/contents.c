/* A file's bytes lie in page frames, and mmap maps those very frames. That is all it takes for
 * read, write and shared mappings to agree. A page that was never written has no frame. */
#include "kernel/files/file.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/string.h"
#include "mm/adjusting.h"
#include "mm/kmalloc.h"
#include "mm/swap/slots.h"

struct file_page {
    struct tree_node node;
    uint32_t index;
    paddr_t frame; /* or, while shared memory is swapped out, an entry that names its slot */
};

static struct file_page *page_of(const struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct file_page, node) : NULL;
}

static bool index_precedes(const struct tree_node *node, const void *index)
{
    return page_of(node)->index < *(const uint32_t *)index;
}

static struct file_page *page_from(const struct inode *inode, uint32_t index)
{
    return page_of(tree_search(&inode->pages, index_precedes, &index));
}

static paddr_t frame_if_any(const struct inode *inode, uint32_t index)
{
    const struct file_page *page = page_from(inode, index);
    return page && page->index == index ? page->frame : NO_FRAME;
}

static size_t storage_per_page(const struct inode *inode)
{
    return inode->is_anonymous_memory ? 0 : PAGE_SIZE;
}

static int frame_for(struct inode *inode, uint32_t index, paddr_t *frame)
{
    struct file_page *next = page_from(inode, index);
    if (next && next->index == index) {
        *frame = next->frame;
        return 0;
    }
    if (!storage_take(storage_per_page(inode)))
        return -ENOSPC;
    struct file_page *page = kmalloc(sizeof *page);
    if (!page || (page->frame = frame_alloc_zeroed()) == NO_FRAME) {
        storage_return(storage_per_page(inode));
        kfree(page);
        return -ENOMEM;
    }
    page->index = index;
    tree_insert_before(&inode->pages, next ? &next->node : NULL, &page->node);
    inode->page_count++;
    *frame = page->frame;
    return 0;
}

/* The bytes from OFFSET to the end of its page, for reading. */
static const char *bytes_at(const struct inode *inode, uint64_t offset)
{
    paddr_t frame = frame_if_any(inode, offset / PAGE_SIZE) ?: zero_frame;
    return physical_to_kernel(frame + page_offset(offset));
}

static size_t readable_in_page(const struct inode *inode, uint64_t offset, size_t size)
{
    size = MIN(size, PAGE_SIZE - page_offset(offset));
    return offset < inode->size ? MIN(size, inode->size - offset) : 0;
}

size_t contents_read(struct inode *inode, uint64_t offset, void *bytes, size_t size)
{
    size_t done = 0;
    for (size_t count; (count = readable_in_page(inode, offset + done, size - done)); done += count)
        memcpy((char *)bytes + done, bytes_at(inode, offset + done), count);
    return done;
}

int contents_write(struct inode *inode, uint64_t offset, const void *bytes, size_t size)
{
    for (size_t count; size; size -= count, bytes = (const char *)bytes + count) {
        paddr_t frame;
        int error = frame_for(inode, offset / PAGE_SIZE, &frame);
        if (error)
            return error;
        count = MIN(size, PAGE_SIZE - page_offset(offset));
        memcpy(physical_to_kernel(frame + page_offset(offset)), bytes, count);
        offset += count;
        inode->size = MAX(inode->size, offset);
    }
    return 0;
}

static void drop_span(struct inode *inode, struct backing_span span)
{
    if (inode->users > 0 && span.first < (inode->size + PAGE_SIZE - 1) / PAGE_SIZE)
        for_each_process (process)
            if (process->space)
                memory_forget_span(process->space, &span);

    for (struct file_page *page; (page = page_from(inode, span.first)) && page->index < span.end;) {
        tree_remove(&inode->pages, &page->node);
        inode->page_count--;
        if (pte_has_frame(page->frame))
            frame_release(page->frame);
        else
            slot_release(pte_slot(page->frame));
        storage_return(storage_per_page(inode));
        kfree(page);
    }
}

void contents_resize(struct inode *inode, uint64_t size)
{
    uint32_t kept = (size + PAGE_SIZE - 1) / PAGE_SIZE;
    drop_span(inode, (struct backing_span){&inode->backing, kept, UINT32_MAX, true});
    paddr_t cut = size < inode->size ? frame_if_any(inode, size / PAGE_SIZE) : NO_FRAME;
    if (cut != NO_FRAME)
        memset(physical_to_kernel(cut + page_offset(size)), 0, PAGE_SIZE - page_offset(size));
    inode->size = size;
}

int contents_reserve(struct inode *inode, uint64_t start, uint64_t end)
{
    if (!storage_has_room(end - start - MIN(end - start, (uint64_t)inode->page_count * PAGE_SIZE)))
        return -ENOSPC;
    paddr_t frame;
    int error = 0;
    for (uint64_t index = start / PAGE_SIZE; !error && index * PAGE_SIZE < end; index++)
        error = frame_for(inode, index, &frame);
    contents_resize(inode, error ? inode->size : MAX(inode->size, end));
    return error;
}

static bool backing_has_page(struct backing *backing, uint32_t index)
{
    return (uint64_t)index * PAGE_SIZE < inode_of(backing)->size;
}

static enum fault_outcome backing_get_page(struct backing *backing, uint32_t index,
                                           enum access access, paddr_t *frame)
{
    struct inode *inode = inode_of(backing);
    if (!backing_has_page(backing, index))
        return FAULT_PAST_END;
    if (access == ACCESS_WRITE)
        inode_mark_modified(inode);
    int error = frame_for(inode, index, frame);
    return !error ? FAULT_RESOLVED : error == -ENOMEM ? FAULT_NO_MEMORY : FAULT_PAST_END;
}

static paddr_t *backing_find_page(struct backing *backing, uint32_t index)
{
    struct file_page *page = page_from(inode_of(backing), index);
    return page && page->index == index ? &page->frame : NULL;
}

static void backing_drop_pages(struct backing *backing, uint32_t first, uint32_t end)
{
    drop_span(inode_of(backing), (struct backing_span){backing, first, end, false});
}

static void backing_hold(struct backing *backing)
{
    inode_hold(inode_of(backing));
}

static void backing_release(struct backing *backing)
{
    inode_release(inode_of(backing));
}

const struct backing_operations contents_backing = {
    .get_page = backing_get_page,
    .has_page = backing_has_page,
    .find_page = backing_find_page,
    .drop_pages = backing_drop_pages,
    .hold = backing_hold,
    .release = backing_release,
};

static long regular_read(struct file *file, struct transfer *transfer)
{
    size_t count = readable_in_page(file->inode, transfer->position, transfer->size);
    count = transfer_chunk(transfer, count);
    inode_mark_accessed(file->inode);
    const char *bytes = bytes_at(file->inode, transfer->position);
    return copy_to_user(transfer->buffer, bytes, count) ?: (long)count;
}

static long regular_write(struct file *file, struct transfer *transfer)
{
    char bytes[PAGE_SIZE];
    if (file->flags & O_APPEND)
        transfer->position = file->inode->size;
    int error = file_check_size(transfer->position + 1);
    if (error)
        return error;

    /* A write that reaches the limit stops short; only the next one earns the signal. */
    uint64_t room = current_process->limits[RLIMIT_FSIZE].rlim_cur - transfer->position;
    transfer->size = MIN(transfer->size, room);
    size_t count = transfer_chunk(transfer, PAGE_SIZE - page_offset(transfer->position));
    inode_mark_modified(file->inode);
    return copy_from_user(bytes, transfer->buffer, count)
               ?: contents_write(file->inode, transfer->position, bytes, count) ?: (long)count;
}

const struct file_operations regular_operations = {
    .read = regular_read, .write = regular_write, .is_seekable = true};
