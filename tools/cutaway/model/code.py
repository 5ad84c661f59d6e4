"""A function's instructions, and what they show of its frame that debug information does not."""

import re
from dataclasses import dataclass
from functools import cached_property

import gdb

from .data import WORD
from .symbols import function_block, function_label, per_program

LONGEST_UNSIZED_FUNCTION = 400  # instructions read where only a label marks the start


@dataclass(frozen=True)
class Instruction:
    address: int
    end: int
    operation: str
    operands: tuple[str, ...]  # in AT&T order: the destination is last

    @property
    def target(self) -> int | None:
        """Where a direct call or jump goes."""
        is_branch = self.operation.startswith(("j", "call", "loop"))
        return int(self.operands[0], 16) if is_branch and self.operands[0][0] == "0" else None

    @cached_property
    def size(self) -> int:
        """How many bytes of memory it reads or writes."""
        if self.operation.startswith("f"):
            return _x87_size(self.operation)
        if match := re.fullmatch(r"(?:mov[sz]|mov|add|sub|cmp|and|or|xor)([bw])[wl]?",
                                 self.operation):
            return 1 if match[1] == "b" else 2
        if any(re.fullmatch(r"%[a-d][lh]", operand) for operand in self.operands):
            return 1
        return 2 if any(re.fullmatch(r"%\w\w", operand) for operand in self.operands) else WORD


def _x87_size(operation: str) -> int:
    if operation.endswith(("cw", "sw")):
        return 2
    if operation.startswith("fi"):
        return 8 if operation.endswith("ll") else WORD if operation.endswith("l") else 2
    return {"l": 8, "t": 12}.get(operation[-1], WORD)


def signed(text: str) -> int:
    """The value of a displacement, or of an immediate such as `$0xfffffff0`."""
    number = int(text.lstrip("$") or "0", 16)
    return number - (1 << 32) if number >= 1 << 31 else number


def based(operand: str) -> tuple[str, int] | None:
    """Splits `-0x8(%ebp)` into its register and displacement."""
    match = re.fullmatch(r"(-?0x[0-9a-f]+)?\((%e\w\w)\)", operand)
    return (match[2], signed(match[1] or "")) if match else None


def esp_change(instruction: Instruction) -> int | None:
    """The constant that an add, sub or lea adds to esp."""
    match instruction.operation, instruction.operands:
        case "add" | "sub", (amount, "%esp") if amount.startswith("$"):
            return signed(amount) * (1 if instruction.operation == "add" else -1)
        case "lea", (source, "%esp") if (place := based(source)) and place[0] == "%esp":
            return place[1]
    return None


@dataclass(frozen=True)
class Reference:
    """An instruction's use of the bytes at OFFSET from a register."""

    instruction: Instruction
    offset: int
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
        """The bytes of arguments that the function itself removes, with `ret $N`."""
        returns = (i for i in self.instructions if i.operation == "ret" and i.operands)
        return next((signed(i.operands[0]) for i in returns), 0)

    @cached_property
    def ebp_references(self) -> list[Reference]:
        return self._references("%ebp")

    @cached_property
    def esp_references(self) -> list[Reference]:
        return self._references("%esp")

    def _references(self, register: str) -> list[Reference]:
        pattern = re.compile(rf"\*?(-?0x[0-9a-f]+)?\({register}([,)])")
        found = []
        for instruction in self.instructions:
            only_reads = instruction.operation.startswith(("push", "cmp", "test", "fld", "fild"))
            for operand in instruction.operands:
                if (match := pattern.match(operand)) and instruction.operands[-1] != "%esp":
                    is_destination = operand == instruction.operands[-1] and not only_reads
                    may_write = is_destination or instruction.operation == "lea"
                    found.append(Reference(instruction, signed(match[1] or ""), may_write,
                                           match[2] == ","))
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
        stores = [r.instruction.operation for r in self.ebp_references
                  if r.offset == offset and r.may_write and r.instruction.address < pc]
        return bool(stores) and stores[-1] in ("fsts", "fstps", "fstl", "fstpl")

    def may_have_written(self, offset: int, size: int, pc: int) -> bool:
        """Says whether these bytes, at OFFSET from ebp, may have been written before PC, or have
        had their address taken."""
        horizon = self.horizon(pc)
        return any(r.may_write and r.instruction.address < horizon
                   and (offset <= r.offset < offset + size or r.is_indexed and size > WORD)
                   for r in self.ebp_references)


def code_at(pc: int) -> Code | None:
    """The function that contains PC, if anything says where it starts."""
    if block := function_block(pc):
        return _read(block.start, block.end)
    label = function_label(pc)
    return _read(label.start, None) if label else None


@per_program
def _read(start: int, end: int | None) -> Code | None:
    try:
        if end is not None:
            return Code(disassemble(start, end_pc=end - 1))
        return Code(_read_until_next_label(start))
    except gdb.MemoryError:
        return None


def _read_until_next_label(start: int) -> list[Instruction]:
    instructions = disassemble(start, count=1)
    while len(instructions) < LONGEST_UNSIZED_FUNCTION:
        label = function_label(instructions[-1].end)
        if not label or label.start != start:
            break
        instructions += disassemble(instructions[-1].end, count=1)
    return instructions


def disassemble(start: int, **extent: int) -> list[Instruction]:
    architecture = gdb.selected_inferior().architecture()
    if gdb.parameter("disassembly-flavor") == "att":
        return [_parse(line["addr"], line["length"], line["asm"])
                for line in architecture.disassemble(start, **extent)]
    with gdb.with_parameter("disassembly-flavor", "att"):
        return disassemble(start, **extent)


def _parse(address: int, length: int, text: str) -> Instruction:
    operation, _, rest = text.partition("<")[0].partition(" ")
    operands = re.findall(r"(?:\([^)]*\)|[^,\s])+", rest)
    return Instruction(address, address + length, operation, tuple(operands))
