"""The lines of gcc's assembly, and what each instruction does with memory and the flags."""

import functools
import re
from dataclasses import dataclass
from typing import Literal

OPERAND = re.compile(r"(?:\([^)]*\)|[^,\s])+")
REGISTER = re.compile(r"%e?(ax|cx|dx|bx|sp|bp|si|di|[acdb][lh])\b")
REGISTERS = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di")

INTEGER_SIZES = {"b": 1, "w": 2, "l": 4}
MOVE = re.compile(r"mov(?:([bwl])|[sz]([bw])[wl])")
ARITHMETIC = re.compile(r"(?:add|adc|sub|sbb|and|or|xor|cmp|test|i?mul|i?div|neg|not|inc|dec|"
                        r"s[ah][lr]d?|ro[lr]|bs[fr])([bwl])")
ATOMIC = re.compile(r"(?:x?add|sub|and|or|xor|inc|dec|cmpxchg)[bwl]")
FLOAT = re.compile(r"f(?:ld|stp?|add|subr?|mul|divr?|comp?)([slt])")
WHOLE_IN_X87 = re.compile(r"fi(?:ld|stt?p?|add|subr?|mul|divr?|comp?)(s|l|q|ll)")
READS_FLAGS = re.compile(r"j(?!mp)|set|f?cmov|adc|sbb|rc[lr]|pushf|lahf")
SETS_FLAGS = re.compile(r"(?:add|sub|and|or|xor|cmp|test|i?mul|i?div|neg)[bwl]$|sahf|fu?comi|call|"
                        r"ret|jmp")

# A load only copies, as does a store. A use computes with the value, and may write it back.
Role = Literal["load", "store", "use", "update"]


@dataclass(frozen=True)
class Access:
    operand: str
    size: int
    role: Role

    @property
    def is_in_frame(self) -> bool:
        """Of a variable by its name, which cannot be out of bounds."""
        return self.operand.endswith(("(%ebp)", "(%esp)"))

    @property
    def is_static(self) -> bool:
        return "(" not in self.operand


@dataclass(frozen=True)
class Line:
    text: str
    label: str = ""
    operation: str = ""  # empty for a label or a directive
    operands: tuple[str, ...] = ()
    access: Access | None = None

    @property
    def is_move(self) -> bool:
        return bool(MOVE.fullmatch(self.operation))

    @property
    def target(self) -> str:
        """Of a direct call or jump."""
        is_branch = self.operation.startswith(("j", "call")) and len(self.operands) == 1
        return self.operands[0] if is_branch and self.operands[0][0] != "*" else ""

    @property
    def esp_change(self) -> int | None:
        """None if it is no constant."""
        if self.operation in ("pushl", "popl"):
            return 4 if self.operation == "popl" else -4
        if self.operands[-1:] != ("%esp",):
            return 0
        constant = re.fullmatch(r"\$(-?\d+)|(-?\d+)\(%esp\)", self.operands[0])
        sign = {"addl": 1, "subl": -1, "leal": 1}.get(self.operation)
        return sign * int(constant[1] or constant[2]) if constant and sign else None


@functools.lru_cache(maxsize=None)
def registers_in(operand: str) -> frozenset[str]:
    return frozenset(name[0] + "x" if name[1] in "lh" else name
                     for name in REGISTER.findall(operand))


def register_of(operand: str) -> str | None:
    return next(iter(registers_in(operand))) if REGISTER.fullmatch(operand) else None


def _access(operation: str, operands: tuple[str, ...]) -> Access | None:
    """None also for what is not known, such as SSE, an exchange or a thread's variable."""
    if operation == "lock":
        atomic, place = ATOMIC.fullmatch(operands[0]), operands[-1]
        is_known = atomic and place[0] != "%" and place != "(%esp)"  # that one is only a fence
        return Access(place, INTEGER_SIZES[operands[0][-1]], "update") if is_known else None
    if operation in ("call", "jmp"):
        is_through_memory = operands[0][0] == "*" and operands[0][1] != "%"
        return Access(operands[0][1:], 4, "use") if is_through_memory else None
    operand = next((each for each in operands if each[0] not in "%$"), None)
    if operand is None or "@indntpoff" in operand:  # the linker rewrites that instruction
        return None
    is_last = operand is operands[-1]
    if match := MOVE.fullmatch(operation):
        return Access(operand, INTEGER_SIZES[match[1] or match[2]], "store" if is_last else "load")
    if match := ARITHMETIC.fullmatch(operation):
        only_reads = not is_last or operation.startswith(
            ("cmp", "test", "mul", "imul", "div", "idiv"))
        return Access(operand, INTEGER_SIZES[match[1]], "use" if only_reads else "update")
    if match := FLOAT.fullmatch(operation):
        role: Role = "store" if operation[1:3] == "st" else "load" if "ld" in operation else "use"
        return Access(operand, {"s": 4, "l": 8, "t": 10}[match[1]], role)
    if match := WHOLE_IN_X87.fullmatch(operation):
        return Access(operand, {"s": 2, "l": 4}.get(match[1], 8),
                      "store" if operation[2:4] == "st" else "use")
    if operation.startswith("set") or operation in ("fnstcw", "fnstsw"):
        return Access(operand, 1 if operation[0] == "s" else 2, "store")
    return Access(operand, 4, "load") if operation == "pushl" else None


@functools.lru_cache(maxsize=1 << 16)
def parse(text: str) -> Line:
    if text[:1] != "\t" or text[1:2] in ".#":
        return Line(text, label=text[:-1] if text.endswith(":") else "")
    operation, *rest = text.removeprefix("\tnotrack").partition("#")[0].split(maxsplit=1) or [""]
    operands = tuple(OPERAND.findall(rest[0])) if rest else ()
    return Line(text, "", operation, operands, _access(operation, operands) if operands else None)


def flags_are_needed(lines: list[Line], start: int) -> bool:
    """Says whether the instruction at START or a later one reads the flags as they are now."""
    for index in range(start, len(lines)):
        if READS_FLAGS.match(lines[index].operation):
            return True
        if SETS_FLAGS.match(lines[index].operation):
            break
    return False
