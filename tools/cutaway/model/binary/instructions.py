"""The one instruction decoder. Capstone does the work, or in a browser iced-x86."""

import importlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..data import WORD

LIBRARY = "with_iced" if sys.platform == "emscripten" else "with_capstone"
LONGEST = 15  # bytes in an instruction
CALL_LENGTHS = (5, 2, 3, 6, 7, 4)  # the commonest first
REGISTERS = ("eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi")  # in DWARF's order too
CALLEE_SAVED = ("ebx", "esi", "edi", "ebp")


class InMemory(NamedTuple):
    """The operand at SEGMENT:[BASE + INDEXER * SCALE + DISPLACEMENT]."""

    base: str | None
    displacement: int
    indexer: str | None
    scale: int
    segment: str | None
    size: int

    def address(self, register: Callable[[str], int]) -> int:
        base, index = (register(name) if name else 0 for name in (self.base, self.indexer))
        return (base + index * self.scale + self.displacement) % 2**32


Operand = str | int | InMemory  # a register's name, a constant, or bytes in memory


class Instruction(NamedTuple):
    address: int
    end: int
    operation: str  # as Intel names it
    operands: tuple[Operand, ...]  # the destination is last

    @property
    def destination(self) -> Operand | None:
        return self.operands[-1] if self.operands else None

    @property
    def target(self) -> int | None:
        """Where a direct call or jump goes."""
        is_branch = self.operation.startswith(("j", "call", "loop"))
        return self.destination % 2**32 if is_branch and isinstance(self.destination, int) else None

    @property
    def only_reads(self) -> bool:
        """Its last operand is not changed."""
        return self.operation.startswith(("push", "cmp", "test", "fld", "fild"))

    @property
    def popped(self) -> int:
        """The N of `ret N`."""
        is_return = self.operation == "ret"
        return self.destination if is_return and isinstance(self.destination, int) else 0

    @property
    def esp_change(self) -> int | None:
        """The constant that an add, sub or lea adds to esp."""
        match self.operation, self.operands:
            case "add" | "sub", (int(amount), "esp"):
                return amount if self.operation == "add" else -amount
            case "lea", (InMemory("esp", displacement, None), "esp"):
                return displacement
        return None


def whole_register(operand: Operand | None) -> str | None:
    """eax, for eax, ax, al or ah."""
    if isinstance(operand, str) and len(operand) == 2:
        operand = f"e{operand[0]}x" if operand[1] in "lh" else f"e{operand}"
    return operand if isinstance(operand, str) and operand in REGISTERS else None


def signed(number: int, size: int = WORD) -> int:
    half = 1 << 8 * size - 1
    return (number + half) % (2 * half) - half


def _library() -> Any:
    """Imported only now, because a report that needs no instruction should not wait for it."""
    return importlib.import_module(f"{__package__}.{LIBRARY}")


def _operand(operand: str | int | tuple[Any, ...]) -> Operand:
    if isinstance(operand, tuple):
        base, displacement, *rest = operand
        return InMemory(base, signed(displacement), *rest)
    return operand if isinstance(operand, str) else signed(operand)


def decode(code: bytes, address: int) -> Iterator[Instruction]:
    """The instructions of CODE, which lies at ADDRESS. It ends at bytes that are none."""
    for size, operation, operands in _library().decode(code, address):
        yield Instruction(address, address + size, operation,
                          tuple(map(_operand, reversed(operands))))
        address += size


def spelled(code: bytes, address: int, is_intel: bool) -> str:
    """The first instruction of CODE, as nasm or as GNU's assembler has it."""
    return str(_library().spelled(code, address, is_intel))


def call_ending_at(address: int, read: Callable[[int, int], bytes]) -> Instruction | None:
    """The call that would have pushed ADDRESS as its return address, if one precedes it."""
    for length in CALL_LENGTHS:
        first = next(decode(read(address - length, length), address - length), None)
        if first and first.operation == "call" and first.end == address:
            return first
    return None
