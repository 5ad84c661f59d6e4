"""Runs inside GDB: steps through a program's own code, an instruction at a time, and records the
model beside facts that are gathered without it.

The facts are a shadow stack, kept by watching each call and return, and poison: all below esp is
overwritten before each step, so a byte that is not poison has been written by the program.
"""

import json

import gdb

from cutaway.in_gdb.target import snapshot
from cutaway.model.facts import Fact
from cutaway.views.wording import say

POISON = b"\xa5"
POISONED_BYTES = 512


def register(name):
    return int(gdb.newest_frame().read_register(name)) & 0xFFFFFFFF


def read(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size))


def entered():
    esp = register("esp")
    return {"entry_esp": esp, "return_address": int.from_bytes(read(esp, 4), "little"),
            "registers": {name: register(name) for name in ("ebx", "esi", "edi", "ebp")}}


def is_own_code():
    source = gdb.find_pc_line(register("eip")).symtab
    return source is not None and not source.filename.startswith("/usr/")


def instruction():
    return gdb.newest_frame().architecture().disassemble(register("eip"))[0]["asm"]


def step(shadow):
    operation = instruction().split()[0]
    gdb.execute("stepi", to_string=True)
    if operation == "ret":
        shadow.pop(0)
    elif operation == "call" and is_own_code():
        shadow.insert(0, entered())
    elif operation == "call":
        gdb.execute(f"tbreak *{entered()['return_address']}", to_string=True)
        gdb.execute("continue", to_string=True)


def record(function, path):
    """Records from FUNCTION's first instruction until it has returned."""
    start = snapshot().files.executable.function_start(gdb.decode_line(function)[1][0].pc)
    gdb.execute(f"tbreak *{start}")
    gdb.execute("continue", to_string=True)
    shadow, steps = [entered()], []
    while shadow:
        esp = register("esp")
        gdb.selected_inferior().write_memory(esp - POISONED_BYTES, POISON * POISONED_BYTES)
        frames = snapshot().frames(len(shadow))
        steps.append({
            "instruction": f"{register('eip'):#x} {instruction()}",
            "esp": esp,
            "ebp": register("ebp"),
            "stack": read(esp, frames[-1].high - esp).hex(),
            "shadow": list(shadow),
            "frames": frames,
        })
        step(shadow)
    with open(path, "w") as file:
        json.dump(steps, file, default=lambda x: say(x) if isinstance(x, Fact) else vars(x))
