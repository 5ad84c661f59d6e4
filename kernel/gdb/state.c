/* Reading and changing the stopped program: its registers, memory and breakpoints. */
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/peek.h"
#include "mm/user_copy.h"

#define NOT_IN_A_CALL UINT32_MAX

/* In the order of GDB's i386 Linux target. */
struct registers {
    uint32_t eax, ecx, edx, ebx, esp, ebp, esi, edi, eip, eflags, cs, ss, ds, es, fs, gs;
    uint8_t st[8][10];
    uint32_t control, status, tags, instruction_segment, instruction, operand_segment, operand,
        opcode;
    uint8_t xmm[8][16];
    uint32_t mxcsr;
    uint32_t orig_eax; /* the system call to restart; GDB clears it to call a function */
};

#define EACH_REGISTER(DO)                                                                        \
    DO(eax), DO(ecx), DO(edx), DO(ebx), DO(esp), DO(ebp), DO(esi), DO(edi), DO(eip), DO(eflags), \
        DO(cs), DO(ss), DO(ds), DO(es), DO(fs), DO(gs)

static struct fpu_state fpu;
static struct x87_state x87;

/* The CPU holds the current thread's floating-point registers and thread-local segments. */
static void exchange_on_cpu(struct thread *leaving, const struct thread *coming)
{
    fpu_save(&leaving->fpu);
    fpu_restore(&coming->fpu);
    segments_set_tls(&coming->tls);
}

/* Another thread may be in the middle of a system call, with its number still in eax. */
static bool is_within_call(const struct thread *thread)
{
    return thread->state == SLEEPING && thread->frame->vector == VECTOR_SYSCALL &&
           thread->frame->eax == thread->frame->syscall_number;
}

static void read_registers(void)
{
    const struct trap_frame *frame = selected_thread->frame;
    fpu_export(&fpu, &x87);
    fpu_import(&fpu, &x87);
#define GET(name) .name = frame->name
    struct registers registers = {
        EACH_REGISTER(GET),
        .control = (uint16_t)x87.control,
        .status = (uint16_t)x87.status,
        .tags = (uint16_t)x87.tags,
        .instruction = x87.instruction,
        .operand = x87.operand,
        .mxcsr = fpu.mxcsr,
        .orig_eax = frame->vector == VECTOR_SYSCALL ? frame->syscall_number : NOT_IN_A_CALL,
    };
    if (is_within_call(selected_thread))
        registers.eax = -ERESTARTSYS; /* so that the call starts again, if GDB puts these back */
    memcpy(registers.st, x87.st, sizeof x87.st);
    memcpy(registers.xmm, fpu.xmm, sizeof fpu.xmm);
    print_hex(reply_begin(), &registers, sizeof registers);
    reply_end();
}

static bool write_registers(const char *text)
{
    struct trap_frame *frame = selected_thread->frame;
    struct registers registers;
    if (take_bytes(&text, &registers, sizeof registers) != sizeof registers)
        return false;
    if (is_within_call(selected_thread))
        thread_interrupt(selected_thread); /* GDB may want it to call a function */
#define SET(name) frame->name = registers.name
    EACH_REGISTER(SET);
    frame->vector = registers.orig_eax == NOT_IN_A_CALL ? VECTOR_NONE : VECTOR_SYSCALL;
    frame->syscall_number = registers.orig_eax;
    trap_frame_sanitise(frame);

    fpu_export(&fpu, &x87);
    x87.control = registers.control;
    x87.status = registers.status;
    x87.tags = registers.tags;
    fpu.mxcsr = registers.mxcsr;
    memcpy(x87.st, registers.st, sizeof x87.st);
    memcpy(fpu.xmm, registers.xmm, sizeof fpu.xmm);
    fpu_import(&fpu, &x87);
    return true;
}

/* A page with no access and no frame, such as a guard page. Linux would make up zeros for it. */
static bool is_empty_guard(vaddr_t address)
{
    const struct region *region = region_containing(current_process->space, address);
    return region && !region->protection &&
           pte_state(page_lookup(current_process->space, address)) == PAGE_UNTOUCHED;
}

static void read_memory(const char *text)
{
    vaddr_t address = take_number(&text);
    size_t size = take_number(&text), done = 0;
    struct sink *sink = reply_begin();
    char piece[256];
    for (size_t count; done < MIN(size, PACKET_SIZE / 2); done += count) {
        count = MIN(size - done, sizeof piece - (address + done) % sizeof piece);
        if (is_empty_guard(address + done) ||
            !space_peek(current_process->space, piece, address + done, count))
            break;
        print_hex(sink, piece, count);
    }
    print(sink, size && !done ? "E01" : "");
    reply_end();
}

static bool write_memory(const char *text)
{
    vaddr_t address = take_number(&text);
    char piece[256];
    take_number(&text);
    for (size_t count; (count = take_bytes(&text, piece, sizeof piece)); address += count)
        if (space_poke(current_process->space, address, piece, count) != FAULT_RESOLVED)
            return false;
    return true;
}

static bool set_point(const char *text, bool wanted)
{
    uint32_t type = take_number(&text);
    vaddr_t address = take_number(&text);
    return type == 0 ? breakpoint_set(address, wanted)
                     : watchpoint_set(address, take_number(&text), type == 4, wanted);
}

static void answer_about_registers(char letter, const char *text)
{
    exchange_on_cpu(current_thread, selected_thread);
    if (letter == 'g')
        read_registers();
    else
        reply(write_registers(text) ? "OK" : "E01");
    exchange_on_cpu(selected_thread, current_thread);
}

bool answer_about_state(const char *packet)
{
    char letter = *packet++;
    /* Breakpoints, and watchpoints on writes or on any access: the CPU cannot watch reads alone. */
    bool is_point =
        (letter == 'Z' || letter == 'z') && (*packet == '0' || *packet == '2' || *packet == '4');

    if (letter == 'g' || letter == 'G')
        answer_about_registers(letter, packet);
    else if (letter == 'm')
        read_memory(packet);
    else if (letter == 'M')
        reply(write_memory(packet) ? "OK" : "E01");
    else if (is_point)
        reply(set_point(packet, letter == 'Z') ? "OK" : "E01");
    else
        return false;
    return true;
}
