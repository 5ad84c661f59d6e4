#include "kernel/explain/facts.h"

#include "kernel/explain/code.h"
#include "kernel/explain/explain.h"
#include "kernel/explain/names.h"
#include "kernel/explain/threads.h"
#include "kernel/files/path.h"
#include "kernel/process/process.h"
#include "mm/peek.h"
#include "mm/swap/replacement.h"
#include "mm/swap/swap.h"

struct string_sink {
    struct sink sink, *destination;
};

static void put_escaped(struct sink *sink, char byte)
{
    bool is_special = (uint8_t)byte < ' ' || byte == '"' || byte == '\\';
    print(CONTAINER_OF(sink, struct string_sink, sink)->destination, is_special ? "\\u%04x" : "%c",
          byte);
}

/* A sink for the inside of a JSON string. */
#define ESCAPED(destination) (&(struct string_sink){{put_escaped}, destination}.sink)

static void print_text(struct sink *sink, const char *key, const char *text)
{
    print(sink, ",\"%s\":%s", key, text ? "\"" : "null");
    if (text) {
        print(ESCAPED(sink), "%s", text);
        print(sink, "\"");
    }
}

static void print_path(struct sink *sink, const char *key, const struct inode *inode)
{
    print(sink, ",\"%s\":\"", key);
    if (inode)
        path_print(ESCAPED(sink), inode);
    print(sink, "\"");
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void print_region(struct sink *sink, const struct region *region)
{
    print(sink, "{\"start\":%u,\"end\":%u,\"offset\":%llu,\"shared\":%s,\"resident\":%u",
          region->start, region->end,
          region->backing ? (uint64_t)region->first_index * PAGE_SIZE : 0,
          truth(region->flags & REGION_SHARED),
          space_count_resident(current_process->space, region->start, region->end));
    uint32_t swapped = 0;
    for_each_swapped_page (page, current_process->space, region->start, region->end)
        swapped++;
    print(sink, ",\"swapped\":%u", swapped);
    print_text(sink, "permissions", protection_letters(region->protection));
    print_text(sink, "kind", region_kind_name(region->kind));
    print_path(sink, "name", region->backing ? inode_of(region->backing) : NULL);
    print(sink, "}");
}

static void print_thread(struct sink *sink, const struct thread *thread)
{
    const struct trap_frame *frame = thread->frame;
    struct thread_stack stack = thread_stack(thread);
    print(sink, "{\"tid\":%d,\"number\":%u,\"thread_pointer\":%u,\"tid_address\":%u", thread->tid,
          thread_number(thread), segment_tls_base(&thread->tls), thread->tid_to_clear);
    print(sink, ",\"stack_start\":%u,\"stack_end\":%u,\"has_guard\":%s,\"futex\":%u", stack.start,
          stack.end, truth(stack.has_guard), thread_awaited_futex(thread));
    print(sink, ",\"registers\":{\"eip\":%u,\"esp\":%u,\"ebp\":%u,\"eax\":%u,\"ebx\":%u",
          frame->eip, frame->esp, frame->ebp, frame->eax, frame->ebx);
    print(sink, ",\"ecx\":%u,\"edx\":%u,\"esi\":%u,\"edi\":%u}}", frame->ecx, frame->edx,
          frame->esi, frame->edi);
}

void facts_print_origin(struct sink *sink, const struct thread *thread)
{
    const struct thread_origin *origin = thread ? thread_origin(thread) : NULL;
    if (!origin || !origin->creator) {
        print(sink, "null");
        return;
    }
    print(sink, "{\"creator\":%u,\"eip\":%u,\"esp\":%u,\"ebp\":%u,\"stack\":\"", origin->creator,
          origin->eip, origin->esp, origin->ebp);
    print_hex(sink, origin->stack, origin->stack_size);
    print(sink, "\"}");
}

void facts_print_memory(struct sink *sink)
{
    const struct address_space *space = current_process->space;
    print(sink, "{\"pid\":%d,\"break_start\":%u,\"break\":%u,\"stack_start\":%u,\"stack_limit\":%u",
          current_process->pid, space->break_start, space->program_break,
          current_process->start.stack_pointer, space->stack_limit);
    print(sink, ",\"tid\":%d,\"has_had_threads\":%s,\"threads\":[", current_thread->tid,
          truth(threads_are_in_use()));
    for_each_thread_of (thread, current_process) {
        print(sink, thread == current_process->thread ? "" : ",");
        print_thread(sink, thread);
    }
    print(sink, "],\"thread_pointer\":%u,\"regions\":[", segment_tls_base(&current_thread->tls));
    for_each_region (region, space) {
        print_region(sink, region);
        print(sink, region_next(region) ? "," : "");
    }
    print(sink, "]}");
}

/* Says whether PAGE may hold more than zeros, though it has no frame of its own. */
static bool has_contents_elsewhere(const struct region *region, vaddr_t page)
{
    return region_backing_frame(region, page) != NO_FRAME ||
           (swap_is_on && swap_entry_of(current_process->space, page));
}

/* Prints the runs of resident pages, as pairs of addresses. WITH_ABSENT adds the pages whose
 * contents are in their region's backing, or on the swap disk. */
static void print_runs(struct sink *sink, bool with_absent)
{
    const struct address_space *space = current_process->space;
    vaddr_t run_end = 0;
    print(sink, "[");
    for_each_region (region, space) {
        bool asks_each = with_absent && (region->backing || space->swapped);
        for (vaddr_t page = region->start; page < region->end; page += PAGE_SIZE) {
            if (!asks_each &&
                (page = page_next_with_frame(space, page, region->end)) == region->end)
                break;
            if (!space_count_resident(space, page, page + PAGE_SIZE) &&
                !(asks_each && has_contents_elsewhere(region, page)))
                continue;
            if (!run_end)
                print(sink, "[%u,", page);
            else if (page != run_end)
                print(sink, "%u],[%u,", run_end, page);
            run_end = page + PAGE_SIZE;
        }
    }
    if (run_end)
        print(sink, "%u]", run_end);
    print(sink, "]");
}

void facts_print_resident(struct sink *sink)
{
    print_runs(sink, false);
}

void facts_print_nonzero(struct sink *sink)
{
    print_runs(sink, true);
}

void facts_print_page_walk(struct sink *sink, vaddr_t address)
{
    struct page_walk walk = page_walk(current_process->space, address);
    print(sink, "{\"address\":%u,\"directory\":%u,\"directory_entry\":%u,\"table_entry\":%u}",
          address, walk.directory, walk.directory_entry, walk.table_entry);
}

void facts_print_backtrace(struct sink *sink, const struct backtrace *backtrace)
{
    print(sink, "{\"depth\":%u,\"complete\":%s,\"sites\":[", backtrace->depth,
          truth(backtrace->end == END_AT_MAIN));
    for (unsigned i = 0; i < backtrace->site_count; i++) {
        const struct call_site *site = &backtrace->sites[i];
        struct function function;
        print(sink, "%s{\"pc\":%u,\"count\":%u,\"frame_size\":%u", i ? "," : "", site->pc,
              site->count, site->frame_size);
        print_text(sink, "function",
                   code_find_function(site->pc, &function) ? function.name : NULL);
        print(sink, "}");
    }
    print(sink, "]}");
}

static void print_event(struct sink *sink, const struct memory_event *event)
{
    print(sink, ",\"event\":{\"size\":%u,\"eip\":%u,\"esp\":%u,\"ebp\":%u", event->size, event->eip,
          event->esp, event->ebp);
    print_text(sink, "call", event->call);
    print_text(sink, "error", event->error ? errno_name(event->error) : NULL);
    print(sink, ",\"stack\":\"");
    print_hex(sink, event->stack, event->stack_size);
    print(sink, "\"}");
}

static void print_missing_calls(struct sink *sink)
{
    const char *separator = "", *name;
    print(sink, ",\"missing_calls\":[");
    for (uint32_t number = 0; (name = missing_calls_next(&number)); separator = ",")
        print(sink, "%s\"%s\"", separator, name);
    print(sink, "]");
}

static void print_swapping(struct sink *sink)
{
    const struct swap_counts *counts = &swap_counts;
    print(sink, ",\"swap\":{\"faults\":%u,\"evictions\":%u,\"reads\":%u,\"writes\":%u",
          counts->faults, counts->evictions, counts->reads, counts->writes);
    print(sink, ",\"most_frames\":%u", counts->most_frames);
    print_text(sink, "policy", swap_settings.policy->name);
    print(sink,
          swap_settings.frame_limit == NO_FRAME_LIMIT ? ",\"frames\":null}" : ",\"frames\":%u}",
          swap_settings.frame_limit);
}

static void print_identity(struct sink *sink)
{
    print(sink, "{\"pid\":%d,\"is_first\":%s", current_process->pid,
          truth(current_process == first_process));
    print_path(sink, "executable", current_process->executable);
    if (swap_is_on)
        print_swapping(sink);
}

void facts_print_crash(struct sink *sink, const struct diagnosis *diagnosis, int signal)
{
    print_identity(sink);
    print(sink, ",\"signal\":%d,\"pc\":%u,\"address\":%u", signal, diagnosis->pc,
          diagnosis->address);
    print_text(sink, "cause", diagnosis->cause);
    print_text(sink, "variant", diagnosis->variant);
    print_text(sink, "deed", diagnosis->deed);
    print_text(sink, "evidence", diagnosis->evidence);
    print_text(sink, "access", diagnosis->access);
    if (diagnosis->event)
        print_event(sink, diagnosis->event);
    print_missing_calls(sink);
    print(sink, ",\"backtrace\":");
    facts_print_backtrace(sink, &diagnosis->backtrace);
    print(sink, ",\"memory\":");
    facts_print_memory(sink);
    print(sink, "}");
}

void facts_print_exit(struct sink *sink, bool with_memory)
{
    const struct trap_record *trap = &current_thread->signals.last_trap;
    print_identity(sink);
    if (trap->signal)
        print(sink, ",\"handled_fault\":{\"signal\":%d,\"pc\":%u,\"address\":%u}", trap->signal,
              trap->eip, trap->address);
    if (with_memory) {
        print(sink, ",\"memory\":");
        facts_print_memory(sink);
    }
    print(sink, "}");
}
