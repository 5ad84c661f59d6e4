"""Unwinds the frames that GDB gets wrong: assembly without call-frame information, and a Pascal
routine at its `ret N`. Backtraces, `finish` and `next` all gain by it."""

from dataclasses import dataclass

import gdb
import gdb.unwinder

from ..model import symbols
from ..model.code import Code, Instruction, based, code_at, esp_change, signed
from ..model.data import KERNEL_BASE, WORD
from ..model.prologue import CALLEE_SAVED


@dataclass(frozen=True)
class FrameId:
    sp: gdb.Value
    pc: gdb.Value


@dataclass(frozen=True)
class Depths:
    """How far below the return address things lie, or None where that is not known."""

    esp: int | None = 0
    ebp: int | None = None
    saved: tuple[tuple[str, int], ...] = ()


@symbols.per_program
def depths_in(code: Code) -> dict[int, Depths]:
    """The depths before each instruction that can be reached from the function's start."""
    by_address = {instruction.address: instruction for instruction in code.instructions}
    found: dict[int, Depths] = {}
    pending = [(code.start, Depths())]
    while pending:
        address, depths = pending.pop()
        if address in found or address not in by_address:
            continue
        found[address], instruction = depths, by_address[address]
        after = _after(instruction, depths)
        if instruction.operation not in ("ret", "jmp"):
            pending.append((instruction.end, after))
        if instruction.operation != "call" and instruction.target:
            pending.append((instruction.target, after))
    return found


def _after(instruction: Instruction, depths: Depths) -> Depths:
    esp, ebp, saved = depths.esp, depths.ebp, depths.saved
    operation, operands = instruction.operation, instruction.operands
    if operation == "enter" and esp is not None:
        return Depths(esp + WORD + signed(operands[0]), esp + WORD, (*saved, ("%ebp", esp + WORD)))
    if operation == "leave":
        esp, ebp = ebp and ebp - WORD, None
    elif (operation, operands) == ("mov", ("%esp", "%ebp")):
        ebp = esp
    elif (operation, operands) == ("mov", ("%ebp", "%esp")):
        esp = ebp
    elif (growth := _growth(instruction)) is not None:
        esp = None if esp is None else esp + growth
    elif operands[-1:] == ("%esp",):
        place = based(operands[0]) if operation == "lea" else None
        esp = ebp - place[1] if ebp and place and place[0] == "%ebp" else None
    if operands[-1:] == ("%ebp",) and operands[0] != "%esp" and not operation.startswith(
            ("push", "cmp", "test")):
        ebp = None
    if operation == "push" and esp and operands[0] in set(CALLEE_SAVED) - dict(saved).keys():
        saved = (*saved, (operands[0], esp))
    return Depths(esp, ebp, tuple(item for item in saved if esp is None or item[1] <= esp))


def _growth(instruction: Instruction) -> int | None:
    operation = instruction.operation
    if operation.startswith(("push", "pop")) and operation != "popcnt":
        size = 8 * WORD if operation.endswith("a") else WORD
        return size if operation.startswith("push") else -size
    if operation == "call":
        callee = code_at(instruction.target) if instruction.target else None
        return -callee.popped_by_return if callee else 0
    change = esp_change(instruction)
    return None if change is None else -change


@symbols.per_program
def _rule_at(pc: int, is_innermost: bool) -> tuple[int, Depths] | None:
    """The function's start and the depths at PC, if this is code that GDB needs help with."""
    if pc >= KERNEL_BASE:
        return None  # kernel/gdb/trap_unwind.asm describes the kernel's own
    within = pc if is_innermost else max(pc - 1, 0)
    source = gdb.find_pc_line(within).symtab
    is_assembly = symbols.is_assembly(source) and symbols.is_own_source(source)
    if not is_assembly and not (is_innermost and symbols.is_pascal(source)):
        return None
    code = code_at(within)
    current = code.instruction_at(within) if code else None
    if code and current and not is_innermost and current.operation != "call":
        current = code.instruction_at(pc)  # a signal came here
    if not code or not current:
        return None
    if current.operation == "ret":
        return code.start, Depths()
    depths = depths_in(code).get(current.address) if is_assembly else None
    is_known = depths and (depths.esp is not None or depths.ebp is not None)
    return (code.start, depths) if depths and is_known else None


class HandWritten(gdb.unwinder.Unwinder):  # type: ignore[misc]
    def __call__(self, frame: "gdb.PendingFrame") -> "gdb.UnwindInfo | None":
        try:
            return self._unwind(frame)
        except gdb.error:
            return None  # the stack is unreadable: let GDB say so

    def _unwind(self, frame: "gdb.PendingFrame") -> "gdb.UnwindInfo | None":
        pc = frame.read_register("eip")
        rule = _rule_at(int(pc), frame.level() == 0)
        if rule is None:
            return None
        start, depths = rule
        base, depth = ("ebp", depths.ebp) if depths.ebp is not None else ("esp", depths.esp)
        register = frame.read_register(base)
        entry_esp = (int(register) + (depth or 0)) & 0xFFFFFFFF
        above = gdb.Value(entry_esp + WORD).cast(register.type)
        caller = frame.create_unwind_info(FrameId(above, gdb.Value(start).cast(pc.type)))
        caller.add_saved_register("esp", above)
        saved = dict(depths.saved, **{"%eip": 0})
        for name in "eip", "ebp", "ebx", "esi", "edi":
            value = frame.read_register(name)
            if f"%{name}" in saved:
                word = gdb.selected_inferior().read_memory(entry_esp - saved[f"%{name}"], WORD)
                value = gdb.Value(bytes(word), value.type)
            caller.add_saved_register(name, value)
        return caller


def register() -> None:
    gdb.unwinder.register_unwinder(None, HandWritten("cutaway-hand-written"), replace=True)
