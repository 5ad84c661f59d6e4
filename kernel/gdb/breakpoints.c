/* Breakpoints, made of int3, and watchpoints, made of debug registers (Intel SDM 3B, 18.2). */
#include "kernel/cpu/x86.h"
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/peek.h"
#include "mm/user_copy.h"

#define BREAKPOINT_LIMIT 2048
#define DEBUG_REGISTERS 4

static const uint8_t INT3 = 0xCC;

static struct breakpoint {
    int pid;
    vaddr_t address;
    uint8_t covered;
    bool is_planted;
} breakpoints[BREAKPOINT_LIMIT];
static unsigned breakpoint_count;

/* A register watches 1, 2 or 4 aligned bytes, so a watchpoint may take several. */
static struct watch {
    int pid;
    vaddr_t address;
    uint32_t control; /* its four bits of dr7; 0 if the register is free */
} watches[DEBUG_REGISTERS];

static struct breakpoint *find(vaddr_t address)
{
    for (unsigned i = 0; i < breakpoint_count; i++)
        if (breakpoints[i].pid == current_process->pid && breakpoints[i].address == address)
            return &breakpoints[i];
    return NULL;
}

bool breakpoint_is_at(vaddr_t address)
{
    return find(address) != NULL;
}

bool breakpoint_set(vaddr_t address, bool wanted)
{
    struct breakpoint *existing = find(address);
    if (existing && !wanted)
        *existing = breakpoints[--breakpoint_count];
    if (existing || !wanted)
        return true;
    if (breakpoint_count == BREAKPOINT_LIMIT || !region_containing(current_process->space, address))
        return false;
    breakpoints[breakpoint_count++] =
        (struct breakpoint){.pid = current_process->pid, .address = address};
    return true;
}

void breakpoints_plant(void)
{
    for (struct breakpoint *point = breakpoints; point < breakpoints + breakpoint_count; point++)
        if (point->pid == current_process->pid && !point->is_planted &&
            space_peek(current_process->space, &point->covered, point->address, 1))
            point->is_planted =
                space_poke(current_process->space, point->address, &INT3, 1) == FAULT_RESOLVED;
}

void breakpoints_lift(void)
{
    for (struct breakpoint *point = breakpoints; point < breakpoints + breakpoint_count; point++) {
        if (point->pid != current_process->pid)
            continue;
        uint8_t byte; /* the program may have replaced the code since */
        if (point->is_planted && space_peek(current_process->space, &byte, point->address, 1) &&
            byte == INT3)
            space_poke(current_process->space, point->address, &point->covered, 1);
        point->is_planted = false;
    }
}

static bool replace_watch(struct watch *table, struct watch old, struct watch new)
{
    for (unsigned i = 0; i < DEBUG_REGISTERS; i++) {
        if (memcmp(&table[i], &old, sizeof old) == 0) {
            table[i] = new;
            return true;
        }
    }
    return false;
}

bool watchpoint_set(vaddr_t address, uint32_t size, bool on_read_too, bool wanted)
{
    struct watch changed[DEBUG_REGISTERS], none = {0};
    memcpy(changed, watches, sizeof watches);
    if (!is_user_range(address, size))
        return false;
    for (uint32_t length; size; address += length, size -= length) {
        for (length = 4; length > size || address % length;)
            length /= 2;
        struct watch piece = {current_process->pid, address,
                              (length - 1) << 2 | (on_read_too ? 3 : 1)};
        if (!replace_watch(changed, wanted ? none : piece, wanted ? piece : none))
            return false;
    }
    memcpy(watches, changed, sizeof watches);
    return true;
}

void watchpoints_enable(void)
{
    uint32_t control = 0;
    for (unsigned i = 0; i < DEBUG_REGISTERS; i++)
        if (watches[i].pid == current_process->pid)
            control |= 1 << 2 * i | watches[i].control << (16 + 4 * i);
    if (!control && !(READ_REGISTER(dr7) & 0xFF))
        return;
    WRITE_REGISTER(dr7, 0);
    WRITE_REGISTER(dr0, watches[0].address);
    WRITE_REGISTER(dr1, watches[1].address);
    WRITE_REGISTER(dr2, watches[2].address);
    WRITE_REGISTER(dr3, watches[3].address);
    WRITE_REGISTER(dr7, control);
}

vaddr_t watchpoint_take_hit(void)
{
    uint32_t status = READ_REGISTER(dr6);
    WRITE_REGISTER(dr6, 0);
    for (unsigned i = 0; i < DEBUG_REGISTERS; i++)
        if (status & 1 << i && watches[i].control)
            return watches[i].address;
    return 0;
}

void breakpoints_forget_all(void)
{
    for (unsigned i = breakpoint_count; i-- > 0;)
        if (breakpoints[i].pid == current_process->pid)
            breakpoints[i] = breakpoints[--breakpoint_count];
    for (unsigned i = 0; i < DEBUG_REGISTERS; i++)
        if (watches[i].pid == current_process->pid)
            watches[i] = (struct watch){0};
    watchpoints_enable();
}
