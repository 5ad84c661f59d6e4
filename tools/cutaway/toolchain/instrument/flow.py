"""Follows a value from the instruction that loads it, to learn whether it is used or only copied.
Unoptimised code keeps no value in a register beyond its statement, so the way is short."""

from dataclasses import dataclass, field

from .listing import Line, register_of, registers_in

CHANGED_BY_CALL = frozenset(["ax", "cx", "dx"])
ONLY_WRITE = ("leal", "pop", "set", "fnstsw")
LONGEST_BIT_FIELD_STORE = 16


@dataclass
class Fate:
    is_used: bool = False
    copies: set[int] = field(default_factory=set)  # the stores, pushes and returns that it reaches


class Flow:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._labels = {line.label: index for index, line in enumerate(lines) if line.label}

    def _next(self, index: int) -> list[int]:
        line = self._lines[index]
        is_last = line.operation in ("jmp", "ret") or line.target.startswith("__ubsan")
        onward = [index + 1] if not is_last and index + 1 < len(self._lines) else []
        is_jump = line.operation[:1] == "j" and line.target in self._labels
        return [*onward, self._labels[line.target]] if is_jump else onward

    def of_register(self, start: int, register: str) -> Fate:
        """Of what the instruction at START has put into REGISTER."""
        fate, seen = Fate(), set()
        pending = [(index, frozenset([register])) for index in self._next(start)]
        while pending and not fate.is_used:
            index, holders = state = pending.pop()
            if state in seen:
                continue
            seen.add(state)
            if self._lines[index].operation:
                holders = self._after(index, holders, fate)
            pending += [(each, holders) for each in self._next(index) if holders]
        return fate

    def _after(self, index: int, holders: frozenset[str], fate: Fate) -> frozenset[str]:
        """The registers that still hold the value."""
        line = self._lines[index]
        operation, operands = line.operation, line.operands
        whole = [register_of(each) or "" for each in operands]
        fate.is_used |= any(registers_in(each) & holders
                            for each, register in zip(operands, whole) if not register)
        if operation == "call":
            return holders - CHANGED_BY_CALL
        if operation == "ret":
            fate.copies.update([index] if "ax" in holders else [])
        elif line.is_move or operation == "pushl":
            if whole[-1] and line.is_move:
                return holders | {whole[-1]} if whole[0] in holders else holders - {whole[-1]}
            fate.copies.update([index] if whole[0] in holders else [])
        elif operation.startswith(ONLY_WRITE) or (operation.startswith(("xor", "sub", "sbb"))
                                                  and operands[:1] == operands[1:]):
            return holders - {whole[-1]}
        elif operation == "cltd":
            return holders - {"dx"}
        elif operation.startswith(("mul", "div", "idiv", "imul")) and len(operands) == 1:
            read = {"ax", *whole, *(["dx"] if "div" in operation and operation[-1] != "b" else [])}
            fate.is_used |= bool(read & holders)
            return holders - {"dx"}
        elif len(operands) == 3 and operation.startswith("imul"):
            fate.is_used |= whole[1] in holders
            return holders - {whole[-1]}
        else:
            fate.is_used |= bool(holders & set(whole))
        return holders

    def stores_bit_field(self, start: int) -> bool:
        """To set a bit-field, its byte or word is loaded, masked, and stored again."""
        load = self._lines[start]
        holder, is_masked = register_of(load.operands[-1]), False
        following = (line for line in self._lines[start + 1:start + 4 * LONGEST_BIT_FIELD_STORE]
                     if line.operation)
        for line in following:
            whole = [register_of(each) for each in line.operands]
            if holder not in whole:
                continue
            if line.is_move and line.access and line.access.role == "store":
                return is_masked and (line.operands[1].partition("(")[0]
                                      == load.operands[0].partition("(")[0])
            if not line.operation.startswith(("and", "or", "mov")) or not whole[-1]:
                break
            holder, is_masked = whole[-1], is_masked or line.operation.startswith(("and", "or"))
        return False

    def of_x87(self, start: int) -> tuple[Line | None, int]:
        """The first instruction after START that deals with the x87 stack, and its index."""
        index = start
        for _ in self._lines:
            if not (onward := self._next(index)):
                break
            index = onward[-1] if self._lines[index].operation == "jmp" else onward[0]
            line = self._lines[index]
            if line.operation == "call" and not line.target.startswith("__asan"):
                break
            if line.operation == "ret" or line.operation[:1] == "f" and line.operation not in (
                    "fnstcw", "fldcw"):
                return line, index
        return None, index
