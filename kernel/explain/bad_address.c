/* Says what is wrong with an address. The most specific cause with evidence wins. */
#include "kernel/explain/code.h"
#include "kernel/explain/diagnosis.h"
#include "kernel/explain/names.h"
#include "kernel/files/inode.h"
#include "kernel/process/process.h"

#define MAP_FAILED UINT32_MAX
#define NEARBY (64 * KB)
#define SEARCHED_FRAME 512

static const char *verb(const struct diagnosis *diagnosis)
{
    char first = diagnosis->access[0];
    return first == 'w' ? "wrote to" : first == 'r' ? "read from" : "jumped to";
}

static const char *verb_through(const struct diagnosis *diagnosis)
{
    char first = diagnosis->access[0];
    return first == 'w' ? "wrote through" : first == 'r' ? "read through" : "jumped through";
}

/* Completes "the address is ... past". */
static const char *distance(uint32_t bytes)
{
    return bytes ? size_in_words(bytes) : "the first byte";
}

static bool has_at_hand(uint32_t value)
{
    const struct trap_frame *frame = current_thread->frame;
    if (frame->eax == value || frame->ebx == value || frame->ecx == value || frame->edx == value ||
        frame->esi == value || frame->edi == value)
        return true;
    for (vaddr_t slot = frame->esp; slot < frame->ebp + 24 && slot - frame->esp < SEARCHED_FRAME;
         slot += 4)
        if (peek_word(slot) == value)
            return true;
    return false;
}

/* malloc tries brk as well as mmap before it gives up, and then returns NULL, not MAP_FAILED. */
static bool malloc_was_refused(const struct history *history)
{
    return history->refused_brk.call && history->refused_map.call &&
           history->refused_map.error == ENOMEM;
}

static bool is_failed_mmap(struct diagnosis *diagnosis)
{
    const struct history *history = history_current();
    const struct memory_event *event =
        history->refused_map.call ? &history->refused_map : &history->refused_brk;
    uint32_t offset = diagnosis->address - MAP_FAILED; /* the sum has wrapped around */
    if (!event->call || offset > MAX(event->size, PAGE_SIZE))
        return false;
    bool is_aligned_from_it = offset % 4 == 0 && offset < USER_START;
    if (offset && (malloc_was_refused(history) || !(is_aligned_from_it || has_at_hand(MAP_FAILED))))
        return false;

    diagnosis->event = event;
    conclude(diagnosis, "failed-mmap", "%s %s, the result of a failed %s", verb_through(diagnosis),
             event == &history->refused_map ? "MAP_FAILED" : "(void *)-1", event->call);
    add_evidence(diagnosis, "An earlier %s for %s failed with %s, and so gave 0xffffffff.",
                 event->call, size_in_words(event->size), errno_name(event->error));
    if (offset)
        add_evidence(diagnosis, "Adding %u to that wraps around to 0x%08x.", offset,
                     diagnosis->address);
    return true;
}

static void null_pointer(struct diagnosis *diagnosis)
{
    vaddr_t address = diagnosis->address;
    conclude(diagnosis, "null-pointer", "%s a null pointer", verb_through(diagnosis));
    if (address)
        add_evidence(diagnosis, "Address 0x%08x is %s past NULL.", address, size_in_words(address));
    else
        add_evidence(diagnosis, "Address 0x00000000 is NULL.");
    add_evidence(diagnosis,
                 "The lowest 64 KB are never mapped, so that this mistake stops the program.");
    if (malloc_was_refused(history_current())) {
        diagnosis->event = &history_current()->refused_map;
        add_evidence(diagnosis,
                     "A guess: malloc returned that NULL, since an earlier request for "
                     "%s was refused.",
                     size_in_words(diagnosis->event->size));
    }
}

static void kernel_address(struct diagnosis *diagnosis)
{
    vaddr_t address = diagnosis->address;
    conclude(diagnosis, "kernel-address", "%s the kernel's memory", verb(diagnosis));
    add_evidence(diagnosis, "Address 0x%08x is in the top 1 GB, which only the kernel may use.",
                 address);
    if (address - STACK_TOP < NEARBY)
        add_evidence(diagnosis, "A loop that goes past the top of the stack arrives here.");
    else if (-address < NEARBY)
        add_evidence(diagnosis, "As a signed number it is %d.", (int)address);
}

static void forbidden(struct diagnosis *diagnosis, const struct region *region)
{
    static const char *const contents[] = {
        [KIND_CODE] = "the program's code",
        [KIND_RODATA] = "the program's read-only data, where string literals and constants live",
        [KIND_DATA] = "a read-only page of the program's data",
        [KIND_BSS] = "a page of .bss that mprotect has made read-only",
        [KIND_HEAP] = "a page of the heap that mprotect has made read-only",
        [KIND_LIBRARY] = "a read-only part of a library",
        [KIND_MAPPING] = "a mapping without PROT_WRITE",
        [KIND_STACK] = "a page of the stack that mprotect has made read-only",
    };
    if (region->protection == PROT_NONE) {
        conclude(diagnosis, "no-access", "%s a page that allows no access", verb(diagnosis));
        add_evidence(diagnosis, "Address 0x%08x is byte %u of a region with PROT_NONE.",
                     diagnosis->address, diagnosis->address - region->start);
    } else {
        conclude(diagnosis, "write-to-read-only", "wrote to read-only memory");
        add_evidence(diagnosis, "Address 0x%08x is in %s.", diagnosis->address,
                     contents[region->kind]);
    }
}

static void past_end_of_file(struct diagnosis *diagnosis, const struct region *region)
{
    uint64_t size = inode_of(region->backing)->size;
    uint64_t offset = (uint64_t)region_index(region, diagnosis->address) * PAGE_SIZE +
                      page_offset(diagnosis->address);
    conclude(diagnosis, "past-end-of-file", "%s a mapping, where its file has no page",
             verb(diagnosis));
    add_evidence(diagnosis, "Address 0x%08x corresponds to byte %llu of a file of %llu bytes.",
                 diagnosis->address, offset, size);
    if (offset < size)
        add_evidence(diagnosis, "The file system is too full to fill in this hole in it.");
}

static void use_after_unmap(struct diagnosis *diagnosis)
{
    const struct memory_event *event = diagnosis->event;
    conclude(diagnosis, "use-after-unmap", "%s memory that had been given back", verb(diagnosis));
    add_evidence(diagnosis, "Address 0x%08x is in the %s from 0x%08x that an earlier %s removed.",
                 diagnosis->address, size_in_words(event->size), event->start, event->call);
}

static void past_break(struct diagnosis *diagnosis)
{
    const struct address_space *space = current_process->space;
    conclude(diagnosis, "past-break", "%s memory past the end of the heap", verb(diagnosis));
    add_evidence(diagnosis, "The break is at 0x%08x, and address 0x%08x is %s past the heap.",
                 space->program_break, diagnosis->address,
                 distance(diagnosis->address - space->program_break));
    if (space->program_break == space->break_start)
        add_evidence(diagnosis, "The heap is still empty, so this is also just past the globals.");
    add_evidence(diagnosis, "The CPU protects only whole pages, so it does not notice an overrun "
                            "until the overrun leaves the heap's last page.");
}

static void wild_pointer(struct diagnosis *diagnosis)
{
    vaddr_t address = diagnosis->address;
    const struct region *above = region_from(current_process->space, address);
    const struct region *below = above ? region_previous(above) : NULL;
    conclude(diagnosis, "wild-pointer", "%s an address where nothing is mapped", verb(diagnosis));
    add_evidence(diagnosis, "Address 0x%08x is in none of the program's regions.", address);
    if (word_is_text(address))
        add_evidence(diagnosis,
                     "Its bytes are the text \"%.4s\", so a string may have overwritten "
                     "the pointer.",
                     (const char *)&address);
    if (below && address - below->end < NEARBY)
        add_evidence(diagnosis, "That is %s past the end of a %s region.",
                     distance(address - below->end), region_kind_name(below->kind));
    else if (above && above->start - address < NEARBY)
        add_evidence(diagnosis, "That is %s before the start of a %s region.",
                     size_in_words(above->start - address), region_kind_name(above->kind));
}

void diagnose_access(struct diagnosis *diagnosis, int signal)
{
    vaddr_t address = diagnosis->address;
    const struct region *region = region_containing(current_process->space, address);

    if (region && region->backing && signal == SIGBUS)
        past_end_of_file(diagnosis, region);
    else if (region)
        forbidden(diagnosis, region);
    else if ((diagnosis->event = history_find_unmap(address)))
        use_after_unmap(diagnosis);
    else if (is_failed_mmap(diagnosis))
        return;
    else if (address < USER_START)
        null_pointer(diagnosis);
    else if (address >= KERNEL_BASE)
        kernel_address(diagnosis);
    else if (address - current_process->space->program_break < NEARBY)
        past_break(diagnosis);
    else
        wild_pointer(diagnosis);
}
