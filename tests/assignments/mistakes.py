"""Typical wrong solutions, as changes to the right one. Each has the first stage that must fail,
and words that its explanation must have."""

from typing import NamedTuple


class Mistake(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str
    stage: str
    words: str


IDENTITY, USAGE = "kernel/compat/identity.c", "kernel/compat/usage.c"
TABLE, COPY, COW = "mm/page_table.c", "mm/user_copy.c", "mm/copy_on_write.c"
FAULT, FUTEX = "mm/fault.c", "kernel/process/futex.c"
RESIDENT = "mm/swap/resident.c"
PROTECT_PARENT = "page_protect(parent, page, protection);"

MISTAKES = {
    "system-call": [
        Mistake("not in the table", "kernel/syscall/calls.h", 'CALL(getppid, "")', "",
                "getppid", "the table of system calls has no line for it"),
        Mistake("follows the pointer", USAGE, "return copy_to_user(result, &facts, sizeof facts);",
                "*(struct sysinfo *)result = facts; return 0;",
                "sysinfo", "panicked while the program called sysinfo: the kernel wrote through"),
        Mistake("fields not set", USAGE, "struct sysinfo facts = {",
                "struct sysinfo facts; facts.uptime = 1, facts.procs = thread_count;"
                "facts.totalram = frames_total, facts.freeram = frames_free;"
                "facts.mem_unit = PAGE_SIZE; struct sysinfo unused = {",
                "no_secrets", "what was left on the kernel's stack"),
        Mistake("rounds down", USAGE, " + SECOND - 1", "",
                "sysinfo", "uptime is 0 in the first second"),
        Mistake("counts processes", USAGE, "thread_count", "process_count",
                "sysinfo", "there are two threads in one process"),
        Mistake("copies 16 bytes in", IDENTITY, "copy_text_from_user(", "copy_from_user(",
                "set_name", "read past its final zero"),
    ],
    "page-walk": [
        Mistake("directory entry kept", TABLE, "page_entry_set(directory_entry, address, 0);", "",
                "free_tables", "the directory still leads to a freed table"),
        Mistake("table not released", TABLE, "frame_release(pte_frame(*directory_entry));", "",
                "make_tables", "frames were leaked"),
        Mistake("writable not tested", COPY, "!(entry & PTE_WRITABLE)", "false",
                "protection", "writes to a read-only page succeeded"),
        Mistake("no dirty bit", COPY, "PTE_DIRTY", "0",
                "bits", "not marked both accessed and dirty"),
    ],
    "brk": [
        Mistake("rounds the break", "mm/brk.c", "space->program_break = requested;",
                "space->program_break = requested = new_end;",
                "bytes", "not the address that was asked for"),
        Mistake("never shrinks", "mm/brk.c", "new_end < old_end &&", "false &&",
                "shrink", "6 frames were not freed"),
        Mistake("no room for a stack", "mm/brk.c", "region_floor(above)", "above->start",
                "neighbour", "accepted a break too near to a stack"),
        Mistake("ignores the neighbour", "mm/brk.c", "if (above &&", "if (false &&",
                "neighbour", "beyond another mapping, which the heap would replace"),
    ],
    "demand-paging": [
        Mistake("not zeroed", FAULT, "frame_alloc_zeroed()", "frame_alloc()",
                "zero_fill", "before the stage began"),
        Mistake("no hold on the zeros", FAULT, "frame_hold(zero_frame)", "zero_frame",
                "zero_fill", "The kernel panicked"),
        Mistake("protection not checked", FAULT, "!region_allows(region, access)", "false",
                "refusals", "Time ran out while the program wrote to a read-only page"),
        Mistake("no check for a frame", FAULT, "frame == NO_FRAME || ", "",
                "no_memory", "panicked while a child wrote to more pages than there are free"),
    ],
    "stack-growth": [
        Mistake("any region grows", "mm/stack.c", " || !(stack->flags & REGION_GROWS_DOWN)", "",
                "others", "just below an ordinary mapping succeeded"),
        Mistake("limit off by one", "mm/stack.c", "> space->stack_limit", ">= space->stack_limit",
                "limit", "the last byte that the stack's limit allows raised SIGSEGV"),
        Mistake("gap above a stack", "mm/stack.c", "below->flags & REGION_GROWS_DOWN", "false",
                "guard_gap", "above another stack, which needs no gap raised SIGSEGV"),
        Mistake("no guard gap", "mm/stack.c", "< STACK_GUARD_GAP", "< PAGE_SIZE",
                "guard_gap", "the last byte of the guard gap succeeded"),
    ],
    "mmap": [
        Mistake("hint always followed", "mm/mmap.c", "hint + size <= region_floor(above)", "true",
                "placing", "a hint at addresses that are in use should give another place"),
        Mistake("range wraps around", "mm/mmap.c", "!is_user_range(start, length)",
                "start + length > KERNEL_BASE",
                "munmap", "munmap of a range that wraps around succeeded"),
        Mistake("locking not checked", "mm/mmap.c", "policy_check_locking(space, request)", "0",
                "refusals", "more than policy_check_locking allows succeeded"),
        Mistake("private write dates the file", FAULT, "needs_copy ? ACCESS_READ : access",
                "access", "private_file", "changed the file's time of modification"),
        Mistake("private copy left for later", FAULT,
                "needs_copy ? cow_unshare_page(space, region, page) : FAULT_RESOLVED",
                "FAULT_RESOLVED", "private_file", "write to a private mapping changed the file"),
    ],
    "copy-on-write": [
        Mistake("no invlpg", COW, PROTECT_PARENT,
                "*page_entry(parent->directory, page) &= ~PTE_WRITABLE;",
                "parent_writes", "the child saw the parent's write"),
        Mistake("child's page writable", COW, "frame_hold(pte_frame(entry)), protection",
                "frame_hold(pte_frame(entry)), region->protection",
                "child_writes", "the parent saw the child's write"),
        Mistake("no reference count", COW, "frame_hold(pte_frame(entry))", "pte_frame(entry)",
                "read_only", "released once too often"),
        Mistake("old frame not released", COW, "    paddr_t copy =",
                "    frame_hold(frame);\n    paddr_t copy =", "read_only", "frames were leaked"),
        Mistake("shared pages read-only", COW, " && !(region->flags & REGION_SHARED);", ";",
                "shared_mapping", "fork made a page of a MAP_SHARED mapping read-only"),
        Mistake("mprotect forgotten", COW, "frame_is_shared(frame) ? protection_while_shared",
                "false ? protection_while_shared", "mprotect", "mprotect made a shared frame"),
    ],
    "replacement": [
        Mistake("no invlpg", RESIDENT,
                "page_entry_set(use.entry, use.page, *use.entry & ~PTE_ACCESSED);",
                "*use.entry &= ~PTE_ACCESSED;", "accessed", "for lack of invlpg"),
        Mistake("shifts left", "mm/swap/aging.c",
                "page->history >> 1 | (candidate_take_accessed(page) ? NEWEST_BIT : 0)",
                "(page->history << 1 | candidate_take_accessed(page)) % 256",
                "aging", "1 2 3 4 2 were used, page 5 made aging evict page 4, and not page 3"),
        Mistake("dirty bit not read", RESIDENT, "resident_visit(resident_from(page), read_bits);",
                "", "dirty", "a dirty page left without being written"),
    ],
    "futex": [
        Mistake("wakes all", FUTEX, "        if (!is_same(&waiter->key, key) ||",
                "        most = 1000;\n        if (!is_same(&waiter->key, key) ||",
                "counts", "woke 4 threads, but it should wake 1"),
        Mistake("no loop", FUTEX, "while (waiter.thread && !error)", "if (waiter.thread)",
                "leaving", "a signal interrupts should fail with EINTR"),
        Mistake("is_private not compared", FUTEX, "one->is_private == other->is_private", "true",
                "choosing", "must differ in is_private"),
        Mistake("keyed by address", FUTEX, "region->flags & REGION_SHARED", "false",
                "processes", "the same shared word at another address"),
    ],
}
