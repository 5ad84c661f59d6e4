"""Runs a function's first instructions on paper, to learn what they store in its frame.

Debug information places the variables only. Saved registers, the access link, the canary and the
copies of parameters are found by following each value from the function's entry to its slot.
"""

import functools
from dataclasses import dataclass, field
from typing import Literal

from ..binary.code import Code
from ..binary.image import Image
from ..binary.instructions import (CALLEE_SAVED, REGISTERS, InMemory, Instruction, Operand,
                                   whole_register)
from ..data import WORD

CANARY = InMemory(None, 0x14, None, 1, "gs", WORD)


@dataclass(frozen=True)
class Origin:
    """A value, known by where it came from: a register at entry, a stack address, the word that
    the caller left at a stack address, or the thread's canary."""

    kind: Literal["register", "address", "word", "canary"]
    register: str = ""
    address: int = 0


@dataclass(frozen=True)
class Store:
    done_at: int  # the pc from which it has happened
    address: int
    origin: Origin
    through: Operand  # the operand that held the value


@dataclass
class Prologue:
    bottom: int  # of the part of the frame whose size is fixed
    ebp: int | None = None  # what ebp is set to
    alignment_gap: range = range(0)  # skipped by `and $-16, %esp`
    realigns: bool = False
    stores: list[Store] = field(default_factory=list)  # the first one to each address

    def store_at(self, address: int) -> Store | None:
        return next((store for store in self.stores if store.address == address), None)

    def stores_of(self, origin: Origin) -> list[Store]:
        return [store for store in self.stores if store.origin == origin]


@functools.lru_cache(maxsize=4096)
def read_prologue(image: Image, code: Code, entry_esp: int) -> Prologue:
    machine = _PaperMachine(image, entry_esp)
    for instruction in code.instructions:
        if not machine.run(instruction):
            break
    return machine.prologue


class _PaperMachine:
    def __init__(self, image: Image, entry_esp: int) -> None:
        self.image = image
        self.entry_esp = self.esp = entry_esp
        self.values = {name: Origin("register", name) for name in REGISTERS if name != "esp"}
        self.prologue = Prologue(bottom=entry_esp)
        self.is_building = True  # until the frame has its fixed size

    def run(self, instruction: Instruction) -> bool:
        """Returns False where control or esp can no longer be followed."""
        operation, operands = instruction.operation, instruction.operands
        if operation == "call":
            return self._call(instruction)
        if operation.startswith(("j", "ret", "loop", "leave", "pop", "int", "rep")):
            return False
        if operation == "enter":
            self._enter(instruction)
        elif operation.startswith("push"):
            return bool(operands) and self._push(instruction, operands[0])
        elif instruction.destination == "esp":
            return self._move_esp(instruction)
        elif operation in ("mov", "movzx", "movsx"):
            self._assign(instruction, self._value(operands[0]))
        elif operation == "lea":
            address = self._address(operands[0])
            self._assign(instruction, Origin("address", address=address) if address else None)
        elif operation.startswith(("cdq", "cwde", "mul", "div", "idiv")):
            self.values.pop("eax", None)
            self.values.pop("edx", None)
        elif operands and not instruction.only_reads:
            self._assign(instruction, None)
        return True

    def _call(self, instruction: Instruction) -> bool:
        """Position-independent code starts with a call that only loads one register."""
        name = self.image.function_name(instruction.target) if instruction.target else None
        if not name or "get_pc_thunk" not in name:
            return False
        self.values.pop(f"e{name[-2:]}", None)
        return True

    def _enter(self, instruction: Instruction) -> None:
        self._push(instruction, "ebp")
        self.values["ebp"] = Origin("address", address=self.esp)
        self.prologue.ebp = self.esp
        size = instruction.destination
        self.esp = self.prologue.bottom = self.esp - (size if isinstance(size, int) else 0)
        self.is_building = False

    def _push(self, instruction: Instruction, operand: Operand) -> bool:
        value = self._value(operand)
        self.esp -= WORD
        if self.is_building and value and self._is_saved(value):
            self.prologue.bottom = self.esp
            self.prologue.stores.append(Store(instruction.end, self.esp, value, operand))
        else:
            self.is_building = False
        return True

    def _is_saved(self, value: Origin) -> bool:
        """Tells a push that builds the frame from one that passes an argument."""
        if self.prologue.stores_of(value):
            return False
        return value.register in CALLEE_SAVED or self.prologue.realigns and value in (
            Origin("word", address=self.entry_esp),
            Origin("address", address=self.entry_esp + WORD))

    def _move_esp(self, instruction: Instruction) -> bool:
        if instruction.operation == "and" and isinstance(mask := instruction.operands[0], int):
            aligned = self.esp & mask
            self.prologue.alignment_gap = range(aligned, self.esp)
            self.prologue.realigns = True
            self.esp = self.prologue.bottom = aligned
            return True
        change = instruction.esp_change
        if change is None:
            return False
        self.esp += change
        if self.is_building:
            self.prologue.bottom = self.esp
            self.is_building = False
        return True

    def _address(self, operand: Operand) -> int | None:
        if not isinstance(operand, InMemory) or not operand.base or operand.indexer:
            return None
        base = self._value(operand.base)
        return base.address + operand.displacement if base and base.kind == "address" else None

    def _value(self, operand: Operand) -> Origin | None:
        if operand == "esp":
            return Origin("address", address=self.esp)
        if operand == CANARY:
            return Origin("canary")
        if register := whole_register(operand):
            return self.values.get(register)
        address = self._address(operand)
        if address and (store := self.prologue.store_at(address)):
            return store.origin
        return Origin("word", address=address) if address and address >= self.entry_esp else None

    def _assign(self, instruction: Instruction, value: Origin | None) -> None:
        source, destination = instruction.operands[0], instruction.operands[-1]
        if register := whole_register(destination):
            self.values.pop(register, None)
            if value:
                self.values[register] = value
            if (source, destination) == ("esp", "ebp"):
                self.prologue.ebp = self.esp
        elif value and (address := self._address(destination)):
            if not self.prologue.store_at(address):
                self.prologue.stores.append(Store(instruction.end, address, value, source))
