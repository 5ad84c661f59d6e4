/* --syscalls: a line for each call, in the manner of strace. */
#include <asm/unistd.h>

#include "kernel/host/link.h"
#include "kernel/log.h"
#include "kernel/process/process.h"
#include "kernel/syscall/syscall.h"
#include "lib/string.h"
#include "mm/user_copy.h"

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
/* clang-format on */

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
    if (size && !space_peek(current->space, &byte, address, 1)) {
        print_address(sink, address);
        return;
    }
    print(sink, "\"");
    for (; done < MIN(size, shown) && space_peek(current->space, &byte, address + done, 1);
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
    return number < SYSCALL_NUMBERS && syscalls[number].handler ? syscalls[number].signature
                                                                : "xxx";
}

static void print_call(struct sink *sink, const struct trap_frame *frame, long result)
{
    uint32_t values[] = {frame->ebx, frame->ecx, frame->edx, frame->esi, frame->edi, frame->ebp};
    const char *letters = signature_of(frame->syscall_number);
    letters += *letters == '>';
    if (*letters == 'A' && space_peek(current->space, values, frame->ebx, sizeof values))
        letters = "xupmdu";

    if (current != first_process)
        print(sink, "[pid %d] ", current->pid);
    print(sink, "%s(", syscall_name(frame->syscall_number));
    for (unsigned i = 0; letters[i]; i++) {
        print(sink, i ? ", " : "");
        print_argument(sink, letters[i], &values[i], result);
    }
    print(sink, ")");
}

static void emit(struct buffer *line)
{
    if (link_is_up) {
        print(link_begin(MESSAGE_SYSCALL), "%.*s\n", (int)line->size, line->bytes);
        link_end();
    } else {
        log_line("%.*s", (int)line->size, line->bytes);
    }
    buffer_clear(line);
}

long syscall_trace(const struct trap_frame *frame, long (*call)(const struct trap_frame *frame))
{
    const struct trap_frame before = *frame;
    const char *signature = signature_of(frame->syscall_number);
    struct buffer line = buffer_empty();

    print_call(&line.sink, &before, -1); /* now, since the call may take its arguments away */
    if (frame->syscall_number == __NR_exit || frame->syscall_number == __NR_exit_group) {
        emit(&line);
        return call(frame);
    }
    long result = call(frame);
    if (signature[strcspn(signature, "O")]) {
        line.size = 0;
        print_call(&line.sink, &before, result);
    }
    if (syscall_failed(result))
        print(&line.sink, " = -1 %s", errno_name(-result));
    else
        print(&line.sink, *signature == '>' ? " = 0x%x" : " = %d", (int)result);
    emit(&line);
    return result;
}
