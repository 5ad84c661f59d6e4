/* --syscalls: a line for each call, in the manner of strace. */
#include <asm/unistd.h>
#include <linux/fcntl.h>
#include <linux/futex.h>
#include <linux/sched.h>

#include "kernel/devices/log.h"
#include "kernel/explain/explain.h"
#include "kernel/explain/names.h"
#include "kernel/syscall/syscall.h"
#include "lib/string.h"
#include "mm/buffer.h"
#include "mm/kmalloc.h"
#include "mm/peek.h"

#define SHOWN_BYTES 32
#define SHOWN_PATH 96

/* A value whose bits under MASK equal BITS has this name. A list of them ends with zeros. */
struct symbol {
    uint32_t mask, bits;
    const char *name;
};

/* clang-format off */
#define FLAG(name) {name, name, #name}
#define CHOICE(mask, name) {mask, name, #name}

static const struct symbol protections[] = {
    CHOICE(~0u, PROT_NONE), FLAG(PROT_READ), FLAG(PROT_WRITE), FLAG(PROT_EXEC),
    FLAG(PROT_GROWSDOWN), {0}};
static const struct symbol map_flags[] = {
    CHOICE(MAP_TYPE, MAP_SHARED), CHOICE(MAP_TYPE, MAP_PRIVATE),
    CHOICE(MAP_TYPE, MAP_SHARED_VALIDATE), FLAG(MAP_FIXED), FLAG(MAP_FIXED_NOREPLACE),
    FLAG(MAP_ANONYMOUS), FLAG(MAP_GROWSDOWN), FLAG(MAP_DENYWRITE), FLAG(MAP_LOCKED),
    FLAG(MAP_NORESERVE), FLAG(MAP_POPULATE), FLAG(MAP_STACK), {0}};
static const struct symbol remap_flags[] = {
    FLAG(MREMAP_MAYMOVE), FLAG(MREMAP_FIXED), FLAG(MREMAP_DONTUNMAP), {0}};
static const struct symbol advice[] = {
    CHOICE(~0u, MADV_NORMAL), CHOICE(~0u, MADV_RANDOM), CHOICE(~0u, MADV_SEQUENTIAL),
    CHOICE(~0u, MADV_WILLNEED), CHOICE(~0u, MADV_DONTNEED), CHOICE(~0u, MADV_FREE),
    CHOICE(~0u, MADV_DONTFORK), CHOICE(~0u, MADV_WIPEONFORK), {0}};
static const struct symbol open_flags[] = {
    CHOICE(O_ACCMODE, O_RDONLY), CHOICE(O_ACCMODE, O_WRONLY), CHOICE(O_ACCMODE, O_RDWR),
    FLAG(O_CREAT), FLAG(O_EXCL), FLAG(O_NOCTTY), FLAG(O_TRUNC), FLAG(O_APPEND), FLAG(O_NONBLOCK),
    FLAG(O_LARGEFILE), FLAG(O_DIRECTORY), FLAG(O_NOFOLLOW), FLAG(O_CLOEXEC), {0}};
static const struct symbol clone_flags[] = {
    FLAG(CLONE_VM), FLAG(CLONE_FS), FLAG(CLONE_FILES), FLAG(CLONE_SIGHAND), FLAG(CLONE_VFORK),
    FLAG(CLONE_THREAD), FLAG(CLONE_SYSVSEM), FLAG(CLONE_SETTLS), FLAG(CLONE_PARENT_SETTID),
    FLAG(CLONE_CHILD_CLEARTID), FLAG(CLONE_CHILD_SETTID), CHOICE(CSIGNAL, SIGCHLD), {0}};
static const struct symbol futex_operations[] = {
    CHOICE(FUTEX_CMD_MASK, FUTEX_WAIT), CHOICE(FUTEX_CMD_MASK, FUTEX_WAKE),
    CHOICE(FUTEX_CMD_MASK, FUTEX_WAIT_BITSET), CHOICE(FUTEX_CMD_MASK, FUTEX_WAKE_BITSET),
    CHOICE(FUTEX_CMD_MASK, FUTEX_REQUEUE), CHOICE(FUTEX_CMD_MASK, FUTEX_CMP_REQUEUE),
    FLAG(FUTEX_PRIVATE_FLAG), FLAG(FUTEX_CLOCK_REALTIME), {0}};
/* clang-format on */

/* A call that has begun. It may sleep, so each thread can have one. */
static struct call {
    struct trap_frame before;
    struct buffer line;
} * calls[THREAD_LIMIT]; /* by slot */

static bool syscall_failed(long result)
{
    return (unsigned long)result >= -4095ul;
}

static void print_symbols(struct sink *sink, uint32_t value, const struct symbol *symbol)
{
    const char *separator = "";
    uint32_t rest = value;
    for (; symbol->name; symbol++) {
        if ((value & symbol->mask) != symbol->bits)
            continue;
        print(sink, "%s%s", separator, symbol->name);
        rest &= ~symbol->mask;
        separator = "|";
    }
    if (rest || !*separator)
        print(sink, rest ? "%s0x%x" : "%s%x", separator, rest);
}

static void print_address(struct sink *sink, vaddr_t address)
{
    print(sink, address ? "0x%x" : "NULL", address);
}

/* SIZE is SIZE_MAX for a string. */
static void print_bytes(struct sink *sink, vaddr_t address, size_t size)
{
    size_t shown = size == SIZE_MAX ? SHOWN_PATH : SHOWN_BYTES, done = 0;
    uint8_t byte = 0;
    if (size && !space_peek(current_process->space, &byte, address, 1)) {
        print_address(sink, address);
        return;
    }
    print(sink, "\"");
    for (; done < MIN(size, shown) && space_peek(current_process->space, &byte, address + done, 1);
         done++) {
        if (byte == '\0' && size == SIZE_MAX)
            break;
        if (byte == '\n' || byte == '"' || byte == '\\')
            print(sink, "\\%c", byte == '\n' ? 'n' : byte);
        else
            print(sink, byte >= ' ' && byte < 0x7F ? "%c" : "\\x%02x", byte);
    }
    print(sink, done == shown && size > shown ? "\"..." : "\"");
}

static void print_argument(struct sink *sink, char letter, const uint32_t *value, long result)
{
    const struct symbol *symbols = letter == 'p'   ? protections
                                   : letter == 'm' ? map_flags
                                   : letter == 'r' ? remap_flags
                                   : letter == 'v' ? advice
                                   : letter == 'f' ? open_flags
                                   : letter == 'c' ? clone_flags
                                   : letter == 'F' ? futex_operations
                                                   : NULL;
    if (symbols)
        print_symbols(sink, *value, symbols);
    else if (letter == 's' || letter == 'I')
        print_bytes(sink, *value, letter == 's' ? SIZE_MAX : value[1]);
    else if (letter == 'O' && !syscall_failed(result))
        print_bytes(sink, *value, result);
    else if (letter == 'a' && (int)*value == AT_FDCWD)
        print(sink, "AT_FDCWD");
    else if (letter == 'g')
        print(sink, "%s", signal_name(*value));
    else if (letter == 'd' || letter == 'a' || letter == 'u')
        print(sink, letter == 'u' ? "%u" : "%d", *value);
    else
        print(sink, !*value ? "0" : letter == 'o' ? "0%o" : "0x%x", *value);
}

static const char *signature_of(uint32_t number)
{
    static const char *const signatures[SYSCALL_NUMBERS] = {
#define CALL(name, signature) [__NR_##name] = (signature),
#include "kernel/syscall/calls.h"
    };
    return number < SYSCALL_NUMBERS && signatures[number] ? signatures[number] : "xxx";
}

static void print_call(struct sink *sink, const struct trap_frame *frame, long result)
{
    uint32_t values[] = {frame->ebx, frame->ecx, frame->edx, frame->esi, frame->edi, frame->ebp};
    const char *letters = signature_of(frame->syscall_number);
    letters += *letters == '>';
    if (*letters == 'A' && space_peek(current_process->space, values, frame->ebx, sizeof values))
        letters = "xupmdu";

    print(sink, "%s(", syscall_name(frame->syscall_number));
    for (unsigned i = 0; letters[i]; i++) {
        print(sink, i ? ", " : "");
        print_argument(sink, letters[i], &values[i], result);
    }
    print(sink, ")");
}

void syscall_log_begin(const struct trap_frame *frame)
{
    bool returns = frame->syscall_number != __NR_exit && frame->syscall_number != __NR_exit_group;
    struct call *call = calls[current_thread->slot] = returns ? kmalloc(sizeof *call) : NULL;
    if (call) {
        *call = (struct call){*frame, buffer_empty()};
        print_call(&call->line.sink, frame, -1); /* now, since the call may unmap its arguments */
    } else {                                     /* without a result */
        print_call(trace_line_begin(LINE_CALL), frame, -1);
        log_end();
    }
}

void syscall_log_end(const struct trap_frame *frame)
{
    struct call *call = calls[current_thread->slot];
    if (!call)
        return;
    const char *signature = signature_of(call->before.syscall_number);
    long result = frame->eax;
    struct sink *line = trace_line_begin(LINE_CALL);
    if (signature[strcspn(signature, "O")])
        print_call(line, &call->before, result);
    else
        print(line, "%.*s", (int)call->line.size, call->line.bytes);
    if (syscall_failed(result))
        print(line, " = -1 %s", errno_name(-result));
    else
        print(line, *signature == '>' ? " = 0x%x" : " = %d", (int)result);
    log_end();
    buffer_clear(&call->line);
    kfree(call);
    calls[current_thread->slot] = NULL;
}
