/* Why the current process is being ended, worked out from its registers, regions and history. */
#pragma once

#include "kernel/explain/backtrace.h"
#include "kernel/explain/history.h"
#include "kernel/process/signal.h"
#include "lib/format.h"

struct diagnosis {
    const char *cause;   /* one of docs/crashes.md */
    const char *variant; /* of the cause, or NULL: see docs/kernel.md */
    char deed[120];      /* completes a sentence that starts with the function's name */
    char evidence[320];  /* whole sentences */

    const char *access; /* "read", "write" or "execute"; NULL if no address is to blame */
    vaddr_t address;
    const struct memory_event *event; /* the earlier call that bears on it, or NULL */

    vaddr_t pc; /* the instruction to blame; 0 if that is lost */
    struct backtrace backtrace;
};

/* diagnosis.c */
void diagnose(struct diagnosis *diagnosis, const struct signal_info *info);
void conclude(struct diagnosis *diagnosis, const char *cause, const char *deed, ...) PRINTF_LIKE(3);
void add_evidence(struct diagnosis *diagnosis, const char *format, ...) PRINTF_LIKE(2);

/* Says whether all four bytes of WORD are printable. */
bool word_is_text(uint32_t word);

/* "48 bytes", "64 KB", "7.5 MB". The text lasts for four calls. */
const char *size_in_words(uint32_t bytes);

/* bad_address.c: a read or write of the address in DIAGNOSIS was refused. */
void diagnose_access(struct diagnosis *diagnosis, int signal);

/* broken_stack.c: each is true if it has found its mistake. */
bool diagnose_jump(struct diagnosis *diagnosis);
bool diagnose_lost_frame(struct diagnosis *diagnosis);
bool diagnose_stack_overflow(struct diagnosis *diagnosis);

/* mistake.c: true if --check has stopped the program. */
bool diagnose_mistake(struct diagnosis *diagnosis);

/* report.c: for people, as the kernel's own lines. */
void report_print(const struct diagnosis *diagnosis, int signal);
