"""The one instruction decoder. Capstone does the work."""

import functools
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..data import WORD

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


@functools.cache
def _capstone(syntax: str = "INTEL") -> Any:
    # Capstone 4 imports distutils. Where Python still has that, setuptools would put its own in its
    # place, which takes longer than all the rest of a report.
    if sys.version_info < (3, 12) and (hack := sys.modules.get("_distutils_hack")):
        hack.remove_shim()
    warnings.filterwarnings("ignore", ".*distutils", DeprecationWarning)
    import capstone  # only now, because a report that needs no instruction should not wait for it
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_32)
    decoder.detail, decoder.syntax = True, getattr(capstone, f"CS_OPT_SYNTAX_{syntax}")
    return decoder


def _operand(decoded: Any, operand: Any) -> Operand:
    from capstone import x86_const

    def name(number: int) -> str | None:
        return str(decoded.reg_name(number)) if number else None

    if operand.type == x86_const.X86_OP_REG:
        return name(operand.reg) or ""
    if operand.type == x86_const.X86_OP_IMM:
        return signed(operand.imm)
    place = operand.mem
    return InMemory(name(place.base), signed(place.disp), name(place.index), place.scale,
                    name(place.segment), operand.size)


def decode(code: bytes, address: int) -> Iterator[Instruction]:
    """The instructions of CODE, which lies at ADDRESS. It ends at bytes that are none."""
    for decoded in _capstone().disasm(code, address):
        operation = decoded.mnemonic.removeprefix("notrack ").removeprefix("bnd ")
        yield Instruction(decoded.address, decoded.address + decoded.size,
                          "ret" if operation == "repz ret" else operation,
                          tuple(_operand(decoded, each) for each in reversed(decoded.operands)))


def spelled(code: bytes, address: int, is_intel: bool) -> str:
    """The first instruction of CODE, as nasm or as GNU's assembler has it."""
    decoder = _capstone() if is_intel else _capstone("ATT")
    *_, mnemonic, operands = next(decoder.disasm_lite(code, address))
    return f"{mnemonic} {operands}".replace(" ptr ", " ").strip()


def call_ending_at(address: int, read: Callable[[int, int], bytes]) -> Instruction | None:
    """The call that would have pushed ADDRESS as its return address, if one precedes it."""
    for length in CALL_LENGTHS:
        first = next(decode(read(address - length, length), address - length), None)
        if first and first.operation == "call" and first.end == address:
            return first
    return None
