"""The kernel's trap frames, which are seen only while the kernel itself is being debugged."""

import gdb

from .data import KERNEL_BASE
from .kernel_structures import kernel_type

FIRST_IRQ, SYSTEM_CALL = 32, 0x80
EXCEPTIONS = {2: "non-maskable interrupt", 8: "double fault", 14: "page fault"}


def is_trap_frame(frame: gdb.Frame) -> bool:
    return bool(frame.type() == gdb.SIGTRAMP_FRAME and frame.pc() >= KERNEL_BASE)


def trap_frame(frame: gdb.Frame) -> gdb.Value:
    """The struct lies at esp, or above the argument of trap() until that is popped."""
    type = kernel_type("struct trap_frame")
    is_popped = frame.pc() == int(gdb.parse_and_eval("(unsigned) &trap_return"))
    address = int(frame.read_register("esp")) + (0 if is_popped else 4)
    return gdb.Value(address).cast(type.pointer()).dereference()


def trap_name(frame: gdb.Frame) -> str:
    vector = int(trap_frame(frame)["vector"])
    if vector in EXCEPTIONS:
        return f"trap: {EXCEPTIONS[vector]}"
    if vector >= SYSTEM_CALL:
        return "trap: system call"
    if vector >= FIRST_IRQ:
        return f"trap: interrupt {vector - FIRST_IRQ}"
    return f"trap: exception {vector}"
