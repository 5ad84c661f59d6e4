/* The kernel's own crash report, short enough for the VGA screen. */
#include "kernel/devices/log.h"
#include "kernel/explain/code.h"
#include "kernel/explain/diagnosis.h"
#include "kernel/explain/names.h"
#include "kernel/explain/threads.h"
#include "kernel/files/inode.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/peek.h"

#define LINE_WIDTH 70 /* with "cutaway: " before it, within 80 columns */
#define SHOWN_SITES 8
#define SHOWN_MAPPINGS 6

static void log_paragraph(const char *text)
{
    while (*text) {
        size_t length = strnlen(text, LINE_WIDTH);
        while (length > 1 && text[length] && text[length] != ' ')
            length--;
        log_line("%.*s", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_headline(const struct diagnosis *diagnosis, int signal)
{
    char thread[24] = "";
    if (threads_are_in_use())
        format_text(thread, sizeof thread, ", thread %u", thread_number(current_thread));
    log_line("%s in %s, process %d%s: %s", signal_name(signal), current_process->name,
             current_process->pid, thread, diagnosis->cause);
    struct sink *line = log_begin(LINE_NOTICE);
    if (current_thread->frame->vector == VECTOR_SYSCALL &&
        diagnosis->pc == current_thread->frame->eip)
        print(line, "the program"); /* not the nameless piece of glibc that makes the call */
    else if (diagnosis->pc)
        code_print_name(line, diagnosis->pc);
    else
        print(line, "a function");
    print(line, " %s.", diagnosis->deed);
    log_end();
    log_paragraph(diagnosis->evidence);
}

static void print_backtrace(const struct backtrace *backtrace)
{
    for (unsigned i = 0; i < MIN(backtrace->site_count, SHOWN_SITES); i++) {
        const struct call_site *site = &backtrace->sites[i];
        struct sink *line = log_begin(LINE_NOTICE);
        print(line, i ? "  called from " : "  in ");
        code_print_name(line, site->pc);
        print(line, " at 0x%08x", site->pc + (site->pc != current_thread->frame->eip));
        if (site->count > 1)
            print(line, " (%u frames)", site->count);
        log_end();
    }
    if (backtrace->site_count > SHOWN_SITES || backtrace->end == END_TOO_LONG)
        log_line("  and so on");
    else if (backtrace->end == END_DAMAGED)
        log_line("  callers unknown: the chain of frames is broken");
    else if (backtrace->end == END_NO_FRAME_POINTER)
        log_line("  callers unknown: no frame pointer to follow in that code");
}

/* The lowest region that shares a line of the map with TOP: a library's parts, or mappings. */
static const struct region *extend_down(const struct region *top, const struct diagnosis *diagnosis)
{
    const struct region *bottom = top, *below;
    const struct backing *file = top->backing;
    while ((top->kind == KIND_LIBRARY || top->kind == KIND_MAPPING) &&
           (below = region_previous(bottom)) && below->kind == top->kind &&
           (!file || below->backing == file) &&
           !(diagnosis->access && diagnosis->address - below->start < top->end - below->start)) {
        bottom = below;
        file = bottom->backing;
    }
    return bottom;
}

static void print_regions(const struct region *bottom, const struct region *top, bool is_marked)
{
    const struct entry *file = bottom->backing ? inode_of(bottom->backing)->entry : NULL;
    bool is_loaded = bottom->kind == KIND_LIBRARY || bottom->kind == KIND_MAPPING;
    log_line("  %08x-%08x %s %s%s%s%s", bottom->start, top->end,
             bottom == top ? protection_letters(top->protection) : "...",
             region_kind_name(top->kind), file && is_loaded ? " " : "",
             file && is_loaded ? file->name : "", is_marked ? "  <-- the address" : "");
}

static void print_map(const struct diagnosis *diagnosis)
{
    vaddr_t address = diagnosis->address;
    bool to_mark = diagnosis->access && address < KERNEL_BASE;
    unsigned mappings = 0;

    log_line("  c0000000-ffffffff     kernel%s",
             diagnosis->access && !to_mark ? "  <-- the address" : "");
    for (const struct region *top = region_last(current_process->space), *bottom; top;
         top = region_previous(bottom)) {
        if (to_mark && address >= top->end) {
            log_line("  %08x              nothing  <-- the address", address);
            to_mark = false;
        }
        bottom = extend_down(top, diagnosis);
        bool is_marked = to_mark && address >= bottom->start;
        to_mark &= !is_marked;
        mappings += top->kind == KIND_LIBRARY || top->kind == KIND_MAPPING;
        if (is_marked || mappings <= SHOWN_MAPPINGS || top->kind < KIND_LIBRARY)
            print_regions(bottom, top, is_marked);
        else if (mappings == SHOWN_MAPPINGS + 1)
            log_line("  (more mappings)");
    }
    if (to_mark)
        log_line("  %08x              nothing  <-- the address", address);
}

void report_print(const struct diagnosis *diagnosis, int signal)
{
    print_headline(diagnosis, signal);
    print_backtrace(&diagnosis->backtrace);
    if (diagnosis->access) {
        log_line("memory map:");
        print_map(diagnosis);
    }
}
