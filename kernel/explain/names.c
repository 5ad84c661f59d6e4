#include "kernel/explain/names.h"

#include <asm/unistd.h>

#include "kernel/syscall/syscall.h"
#include "lib/format.h"

/* GDB's `processes` command reads this too. */
const char *const syscall_names[SYSCALL_NUMBERS] = {
#define CALL(name, signature) [__NR_##name] = #name,
#include "kernel/syscall/calls.h"
};

/* The Makefile lists Linux's names from its headers. A call of one's own is only in calls.h. */
const char *syscall_name(uint32_t number)
{
    static const char *const linux_names[SYSCALL_NUMBERS] = {
#include "syscall_names.h"
    };
    static char numbered[24];
    format_text(numbered, sizeof numbered, "syscall_%u", number);
    if (number >= SYSCALL_NUMBERS)
        return numbered;
    return syscall_names[number] ?: linux_names[number] ?: numbered;
}

const char *errno_name(int error)
{
    static const char *const names[] = {
#include "errno_names.h"
    };
    return (size_t)error < COUNT_OF(names) && names[error] ? names[error] : "(to be restarted)";
}

const char *region_kind_name(int kind)
{
    static const char *const names[] = {"code", "rodata",  "data",    "bss",
                                        "heap", "library", "mapping", "stack"};
    return names[kind];
}
