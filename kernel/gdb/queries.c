/* GDB's questions about the target, and the `monitor` commands that the host's tools ask. */
#include "kernel/explain/code.h"
#include "kernel/explain/facts.h"
#include "kernel/files/path.h"
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/buffer.h"
#include "mm/peek.h"

#define OUTPUT_PER_PACKET 2000
#define SIGINFO_SIZE 128
#define MOST_AUXILIARY_PAIRS 64

static size_t output_size;

/* A command's output goes in packets that start with O. */
static void put_in_output(struct sink *sink, char byte)
{
    (void)sink;
    if (output_size++ % OUTPUT_PER_PACKET == 0) {
        if (output_size > 1)
            reply_end();
        print(reply_begin(), "O");
    }
    reply_in_hex.put(&reply_in_hex, byte);
}

static void print_backtrace(struct sink *sink, const char *arguments)
{
    static struct backtrace backtrace;
    vaddr_t pc = take_number(&arguments), esp = take_number(&arguments);
    backtrace_walk(&backtrace, pc, esp, take_number(&arguments));
    facts_print_backtrace(sink, &backtrace);
}

static void print_diagnosis(struct sink *sink)
{
    static struct diagnosis diagnosis;
    diagnose(&diagnosis, &stop_signal);
    facts_print_crash(sink, &diagnosis, stop_signal.number);
}

static void run_monitor_command(const char *text)
{
    struct sink output = {put_in_output};
    char command[64] = {0};
    const char *arguments;

    take_bytes(&text, command, sizeof command - 1);
    output_size = 0;
    if (strcmp(command, "memory") == 0)
        facts_print_memory(&output);
    else if (strcmp(command, "resident") == 0)
        facts_print_resident(&output);
    else if (strcmp(command, "nonzero") == 0)
        facts_print_nonzero(&output);
    else if (strcmp(command, "why") == 0)
        print_diagnosis(&output);
    else if ((arguments = after_prefix(command, "pagewalk ")))
        facts_print_page_walk(&output, take_number(&arguments));
    else if ((arguments = after_prefix(command, "origin ")))
        facts_print_origin(&output, thread_find((int)take_number(&arguments)));
    else if ((arguments = after_prefix(command, "backtrace ")))
        print_backtrace(&output, arguments);
    else
        print(&output,
              "Commands, which answer in JSON: memory, resident, nonzero, why, "
              "pagewalk ADDRESS, origin TID, backtrace PC ESP EBP. Numbers are hexadecimal, "
              "without 0x.");
    print(&output, "\n");
    reply_end();
    reply("OK");
}

static void append_auxiliary_vector(struct buffer *object)
{
    vaddr_t at = current_process->start.auxiliary_vector;
    for (int i = 0; i < MOST_AUXILIARY_PAIRS; i++, at += 8) {
        uint32_t pair[] = {peek_word(at), peek_word(at + 4)};
        buffer_append(object, pair, sizeof pair);
        if (pair[0] == 0)
            break;
    }
}

static void append_signal_info(struct buffer *object)
{
    union {
        char whole[SIGINFO_SIZE];
        struct signal_info start;
    } info = {{0}};
    info.start = stop_signal;
    buffer_append(object, &info, sizeof info);
}

/* TEXT is OBJECT:read:ANNEX:OFFSET,LENGTH. */
static void transfer_object(const char *text)
{
    struct buffer object = buffer_empty();
    if (after_prefix(text, "auxv:"))
        append_auxiliary_vector(&object);
    else if (after_prefix(text, "siginfo:"))
        append_signal_info(&object);
    else if (after_prefix(text, "exec-file:"))
        path_print(&object.sink, current_process->executable);
    else
        print(&object.sink, "<target><architecture>i386</architecture>"
                            "<osabi>GNU/Linux</osabi></target>");
    for (int field = 0; field < 3 && text[strcspn(text, ":")]; field++)
        text += strcspn(text, ":") + 1;
    size_t offset = take_number(&text), length = take_number(&text);
    offset = MIN(offset, object.size);
    length = MIN(length, object.size - offset);

    print(reply_begin(), offset + length < object.size ? "m" : "l");
    reply_binary(object.bytes + offset, length);
    reply_end();
    buffer_clear(&object);
}

static void list_features(void)
{
    reply("PacketSize=%x;QStartNoAckMode+;multiprocess+;swbreak+;vContSupported+;QCatchSyscalls+;"
          "fork-events+;exec-events+;qXfer:features:read+;qXfer:auxv:read+;qXfer:exec-file:read+;"
          "qXfer:siginfo:read+",
          PACKET_SIZE);
}

bool answer_query(const char *packet)
{
    const char *rest;
    if (after_prefix(packet, "qSupported")) {
        list_features();
    } else if (strcmp(packet, "QStartNoAckMode") == 0) {
        packet_stop_acknowledging();
        reply("OK");
    } else if (strcmp(packet, "vCont?") == 0) {
        reply("vCont;c;C;s;S;r");
    } else if (after_prefix(packet, "qAttached")) {
        reply("0"); /* so that quitting GDB ends the program */
    } else if ((rest = after_prefix(packet, "qRcmd,"))) {
        run_monitor_command(rest);
    } else if ((rest = after_prefix(packet, "qXfer:"))) {
        transfer_object(rest);
    } else {
        return false;
    }
    return true;
}
