"""A function's instructions, and what they show of its frame that debug information does not."""

from dataclasses import dataclass
from functools import cached_property

from ..data import WORD
from .instructions import InMemory, Instruction

LONG_DOUBLE_USED, LONG_DOUBLE_SIZE = 10, 12


@dataclass(frozen=True)
class Reference:
    """An instruction's use of the bytes at OFFSET from a register."""

    instruction: Instruction
    offset: int
    size: int
    may_write: bool
    is_indexed: bool  # another register is added, so it may reach anywhere


class Code:
    def __init__(self, instructions: list[Instruction]) -> None:
        self.instructions = instructions
        self.start = instructions[0].address

    def instruction_at(self, address: int) -> Instruction | None:
        return next((i for i in self.instructions if i.address <= address < i.end), None)

    @cached_property
    def popped_by_return(self) -> int:
        """The bytes of arguments that the function itself removes, with `ret N`."""
        return next((i.popped for i in self.instructions if i.popped), 0)

    @cached_property
    def ebp_references(self) -> list[Reference]:
        return self._references("ebp")

    @cached_property
    def esp_references(self) -> list[Reference]:
        return self._references("esp")

    def _references(self, register: str) -> list[Reference]:
        found = []
        for instruction in self.instructions:
            for operand in instruction.operands if instruction.destination != "esp" else ():
                if isinstance(operand, InMemory) and operand.base == register:
                    is_changed = operand is instruction.destination and not instruction.only_reads
                    size = LONG_DOUBLE_SIZE if operand.size == LONG_DOUBLE_USED else operand.size
                    found.append(Reference(instruction, operand.displacement, size,
                                           is_changed or instruction.operation == "lea",
                                           operand.indexer is not None))
        return found

    @cached_property
    def _loops(self) -> list[tuple[int, int]]:
        jumps = (i for i in self.instructions if i.operation != "call")
        return sorted((i.target, i.end) for i in jumps if i.target and i.target <= i.address)

    def horizon(self, pc: int) -> int:
        """Only instructions below it can have run before PC: in a loop, it is the loop's end."""
        for start, end in self._loops:
            if start <= pc < end:
                pc = end
        return pc

    def holds_float(self, offset: int, pc: int) -> bool:
        """Says whether the last store before PC, at OFFSET from ebp, is of a float or a double."""
        stores = [r for r in self.ebp_references
                  if r.offset == offset and r.may_write and r.instruction.address < pc]
        return (bool(stores) and stores[-1].instruction.operation in ("fst", "fstp")
                and stores[-1].size != LONG_DOUBLE_SIZE)

    def may_have_written(self, offset: int, size: int, pc: int) -> bool:
        """Says whether these bytes, at OFFSET from ebp, may have been written before PC, or have
        had their address taken."""
        horizon = self.horizon(pc)
        return any(r.may_write and r.instruction.address < horizon
                   and (offset <= r.offset < offset + size or r.is_indexed and size > WORD)
                   for r in self.ebp_references)
