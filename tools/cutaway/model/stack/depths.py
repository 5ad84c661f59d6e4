"""Follows esp and ebp through code that has no call-frame information, such as assembly."""

import functools
from dataclasses import dataclass

from ..binary.image import Image
from ..binary.instructions import CALLEE_SAVED, InMemory, Instruction
from ..data import WORD

MOST_INSTRUCTIONS = 20_000


@dataclass(frozen=True)
class Depths:
    """How far below the return address things lie, or None where that is not known."""

    esp: int | None = 0
    ebp: int | None = None
    saved: tuple[tuple[str, int], ...] = ()


@functools.lru_cache(maxsize=256)
def depths_from(image: Image, start: int) -> dict[Instruction, Depths]:
    """The depths before each instruction that can be reached from a function's START."""
    found: dict[Instruction, Depths] = {}
    seen: set[int] = set()
    pending = [(start, Depths())]
    while pending and len(seen) < MOST_INSTRUCTIONS:
        address, depths = pending.pop()
        if address in seen or not image.is_code(address):
            continue
        seen.add(address)
        if not (instruction := image.instruction_at(address)):
            continue
        found[instruction], after = depths, _after(image, instruction, depths)
        if instruction.operation not in ("ret", "jmp"):
            pending.append((instruction.end, after))
        if instruction.operation != "call" and instruction.target:
            pending.append((instruction.target, after))
    return found


def depths_at(image: Image, pc: int) -> Depths | None:
    """Those of the instruction that holds PC, if they say where its frame is."""
    start = image.function_start(pc)
    for instruction, depths in depths_from(image, start).items() if start else ():
        if instruction.address <= pc < instruction.end:
            if instruction.operation == "ret":
                return Depths()
            return None if depths.esp is None and depths.ebp is None else depths
    return None


def hand_written_depths(image: Image, pc: int) -> Depths | None:
    """For the user's assembly, and for a Pascal routine at its `ret N`, which Free Pascal's
    call-frame information does not cover."""
    if image.is_own_assembly(pc):
        return depths_at(image, pc)
    unit = image.unit_at(pc)
    code = image.code_at(pc) if unit and unit.is_pascal else None
    current = code.instruction_at(pc) if code else None
    return Depths() if current and current.operation == "ret" else None


def popped_by_callee(image: Image, call: Instruction) -> int:
    """A library's functions are not read: few of them pop their arguments."""
    is_known = call.target and image.line_at(call.target)
    callee = image.code_at(call.target) if call.target and is_known else None
    return callee.popped_by_return if callee else 0


def _after(image: Image, instruction: Instruction, depths: Depths) -> Depths:
    esp, ebp, saved = depths.esp, depths.ebp, depths.saved
    match instruction.operation, instruction.operands:
        case "enter", (_, int(size)) if esp is not None:
            return Depths(esp + WORD + size, esp + WORD, (*saved, ("ebp", esp + WORD)))
        case "leave", _:
            esp, ebp = ebp and ebp - WORD, None
        case "mov", ("esp", "ebp"):
            ebp = esp
        case "mov", ("ebp", "esp"):
            esp = ebp
        case "lea", (InMemory("ebp", offset, None), "esp"):
            esp = ebp - offset if ebp else None
        case _ if (growth := _growth(image, instruction)) is not None:
            esp = None if esp is None else esp + growth
        case _, (*_, "esp") if not instruction.only_reads:
            esp = None
    match instruction.operation, instruction.operands:
        case "push", (str(name),) if esp and name in CALLEE_SAVED and name not in dict(saved):
            saved = (*saved, (name, esp))
        case _, (*others, "ebp") if others != ["esp"] and not instruction.only_reads:
            ebp = None
    return Depths(esp, ebp, tuple(item for item in saved if esp is None or item[1] <= esp))


def _growth(image: Image, instruction: Instruction) -> int | None:
    operation = instruction.operation
    if operation.startswith(("push", "pop")) and operation != "popcnt":
        size = 8 * WORD if operation.startswith(("pusha", "popa")) else WORD
        return size if operation.startswith("push") else -size
    if operation == "call":
        is_for_own_address = instruction.target == instruction.end
        return WORD if is_for_own_address else -popped_by_callee(image, instruction)
    change = instruction.esp_change
    return None if change is None else -change
