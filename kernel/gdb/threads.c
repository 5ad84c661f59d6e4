/* GDB's questions about threads. It names one as pPID.TID, where -1 means all and 0 means any. */
#include <linux/auxvec.h>
#include <linux/elf.h>

#include "kernel/explain/code.h"
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/peek.h"

#define MOST_FILES 1000 /* the program may have damaged its list of them */
#define MOST_AUXILIARY_PAIRS 64

/* The start of ld.so's record of a loaded file, as <link.h> declares it. */
struct link_map {
    vaddr_t bias, name, dynamic, next, previous;
};

struct thread *selected_thread;

struct thread *take_thread(const char **text)
{
    if (**text == 'p') {
        ++*text;
        take_number(text);
    }
    struct thread *thread = thread_find((int)take_number(text));
    return thread && (thread->process == current_process || is_debugged(thread->process)) ? thread
                                                                                          : NULL;
}

static void list_threads(void)
{
    struct sink *sink = reply_begin();
    const char *separator = "m";
    for_each_thread (thread) {
        const struct process *process = thread->process;
        if (process == current_process ||
            (process && is_debugged(current_process) && is_debugged(process))) {
            print(sink, "%sp%x.%x", separator, process->pid, thread->tid);
            separator = ",";
        }
    }
    reply_end();
}

static void describe_thread(const struct thread *thread)
{
    reply_begin();
    if (thread && !thread_is_alone(thread))
        print(&reply_in_hex, "%s%s", thread->name, thread->state == SLEEPING ? ", waiting" : "");
    reply_end();
}

static uint32_t auxiliary_value(uint32_t type)
{
    vaddr_t at = current_process->start.auxiliary_vector;
    for (int i = 0; i < MOST_AUXILIARY_PAIRS && peek_word(at); i++, at += 8)
        if (peek_word(at) == type)
            return peek_word(at + 4);
    return 0;
}

/* The executable comes first in the list. A library has its ELF header at its lowest address. */
static bool has_thread_variables(const struct link_map *file)
{
    vaddr_t headers = auxiliary_value(AT_PHDR);
    uint32_t count = auxiliary_value(AT_PHNUM);
    if (file->previous) {
        headers = file->bias + peek_word(file->bias + offsetof(Elf32_Ehdr, e_phoff));
        count = peek_word(file->bias + offsetof(Elf32_Ehdr, e_phnum));
    }
    for (uint16_t i = 0; i < (uint16_t)count; i++)
        if (peek_word(headers + i * sizeof(Elf32_Phdr)) == PT_TLS)
            return true;
    return false;
}

/* The files that have thread-local variables are numbered from 1, in the order of their loading.
 * A static program has no record, and is the only file. */
static uint32_t module_number(vaddr_t record)
{
    struct link_map file;
    uint32_t number = record ? 0 : 1;
    for (int i = 0; record && i < MOST_FILES; i++, record = file.previous) {
        if (!space_peek(current_process->space, &file, record, sizeof file))
            return 0;
        number += has_thread_variables(&file);
    }
    return number;
}

/* TEXT is THREAD,OFFSET,RECORD. The second word at the thread pointer leads to a table with two
 * words for each module, and with its length before the first. A module's first word is the address
 * of this thread's copy of its variables, or -1 until the thread has used one. */
static void find_thread_variable(const char *text)
{
    const struct thread *thread = take_thread(&text);
    uint32_t offset = take_number(&text), module = module_number(take_number(&text));
    vaddr_t table = thread ? peek_word(segment_tls_base(&thread->tls) + 4) : 0;
    vaddr_t block = module && module <= peek_word(table - 8) ? peek_word(table + 8 * module) : 0;
    if (block == 0 || block == UINT32_MAX)
        reply("E01");
    else
        reply("%x", block + offset);
}

bool answer_about_threads(const char *packet)
{
    const char *rest;
    if (strcmp(packet, "qC") == 0) {
        reply("QCp%x.%x", current_process->pid, current_thread->tid);
    } else if (strcmp(packet, "qfThreadInfo") == 0) {
        list_threads();
    } else if (strcmp(packet, "qsThreadInfo") == 0) {
        reply("l");
    } else if ((rest = after_prefix(packet, "qThreadExtraInfo,"))) {
        describe_thread(take_thread(&rest));
    } else if ((rest = after_prefix(packet, "qGetTLSAddr:"))) {
        find_thread_variable(rest);
    } else if ((rest = after_prefix(packet, "T"))) {
        reply(take_thread(&rest) ? "OK" : "E01");
    } else if ((rest = after_prefix(packet, "Hg"))) { /* stops.c has chosen the process */
        struct thread *thread = take_thread(&rest);
        if (thread && thread->process == current_process)
            selected_thread = thread;
        reply("OK");
    } else if (*packet == 'H') {
        reply("OK");
    } else {
        return false;
    }
    return true;
}
