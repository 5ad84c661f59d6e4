/* A program under --check finds its own mistakes, and tells of them as it sends itself SIGABRT. */
#include "lib/check/mistake.h"

#include "kernel/explain/code.h"
#include "kernel/explain/diagnosis.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/peek.h"

static const char *const CAUSES[] = {
    "out-of-bounds", "uninitialised",   "dead-frame",   "unterminated-string", "mismatched-free",
    "closed-file",   "signed-overflow", "bad-shift",    "broken-convention",   "use-after-free",
    "heap-overflow", "double-free",     "invalid-free", "null-pointer",        "abort",
};

/* The text is the program's, so it is cut at the first byte that is not printable. */
static void peek_text(char *text, size_t size, vaddr_t address)
{
    size_t length = 0;
    for (char byte;
         length + 1 < size && (byte = peek_byte(address + length)) >= ' ' && byte <= '~';)
        text[length++] = byte;
    text[length] = '\0';
}

bool diagnose_mistake(struct diagnosis *diagnosis)
{
    const struct trap_frame *frame = current_thread->frame;
    struct mistake mistake;
    char cause[32], deed[sizeof diagnosis->deed];
    if (frame->esi != MISTAKE_SIGN ||
        !space_peek(current_process->space, &mistake, frame->edi, sizeof mistake))
        return false;
    peek_text(cause, sizeof cause, mistake.cause);
    peek_text(deed, sizeof deed, mistake.deed);
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++) {
        if (strcmp(cause, CAUSES[i]) != 0)
            continue;
        conclude(diagnosis, CAUSES[i], "%s", deed);
        diagnosis->variant = "checked";
        diagnosis->pc = mistake.pc;
        backtrace_walk(&diagnosis->backtrace, mistake.pc, mistake.esp, mistake.ebp);
        return true;
    }
    return false;
}
