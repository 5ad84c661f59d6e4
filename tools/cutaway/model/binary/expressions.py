"""Runs DWARF's expressions, which say where a variable or a saved register is (DWARF 5, 2.5)."""

import operator
from collections.abc import Callable
from typing import Any

from ..data import WORD
from ..errors import Unknown
from .entries import Expression
from .instructions import REGISTERS, signed

REGISTER_NAMES = {**dict(enumerate([*REGISTERS, "eip", "eflags"])),
                  **{11 + n: f"st{n}" for n in range(8)}, **{21 + n: f"xmm{n}" for n in range(8)}}
LARGEST_REGISTER = 16
MOST_STEPS = 1000

Location = int | bytes  # an address, or the contents of what is not in memory


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


UNARY: dict[str, Callable[[int], int]] = {"abs": abs, "neg": operator.neg, "not": operator.invert}
BINARY: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_, "or": operator.or_, "xor": operator.xor, "plus": operator.add,
    "minus": operator.sub, "mul": operator.mul, "div": _quotient,
    "mod": lambda a, b: a % 2**32 % (b % 2**32),
    "shl": lambda a, b: a << b % 64, "shra": lambda a, b: a >> b % 64,
    "shr": lambda a, b: a % 2**32 >> b % 64,
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
}


class Context:
    """What an expression can refer to. A subclass gives what it has."""

    bias = 0

    def register(self, name: str) -> int:
        raise Unknown

    def read_bytes(self, address: int, size: int) -> bytes:
        raise Unknown

    def cfa(self) -> int:
        """The address just above the return address."""
        raise Unknown

    def frame_base(self) -> int:
        raise Unknown

    def value_at_entry(self, expression: Expression) -> int:
        raise Unknown


def register_name(number: int) -> str:
    if number not in REGISTER_NAMES:
        raise Unknown
    return REGISTER_NAMES[number]


def _name(operation: Any) -> str:
    return str(operation.op_name).removeprefix("DW_OP_").removeprefix("GNU_")


def locate(expression: Expression, context: Context) -> Location:
    """Optimised code may keep a variable in several pieces."""
    pieces, start = [], 0
    for index, operation in enumerate(expression):
        if _name(operation) == "piece":
            place, size = locate(expression[start:index], context), operation.args[0]
            pieces.append(context.read_bytes(place, size) if isinstance(place, int)
                          else place[:size])
            start = index + 1
    if pieces:
        return b"".join(pieces)
    if not expression:
        raise Unknown
    name, arguments = _name(expression[-1]), expression[-1].args
    if name == "stack_value":
        return evaluate(expression[:-1], context).to_bytes(WORD, "little")
    if name == "implicit_value":
        return bytes(arguments[0])
    if name == "regx" or name.startswith("reg") and name[3:].isdecimal():
        register = register_name(arguments[0] if name == "regx" else int(name[3:]))
        return context.register(register).to_bytes(LARGEST_REGISTER, "little")
    return evaluate(expression, context)


def evaluate(expression: Expression, context: Context, *first: int) -> int:
    """FIRST is on the stack at the start."""
    stack, index = list(first), 0
    try:
        for _ in range(MOST_STEPS):
            if index == len(expression):
                return stack[-1] % 2**32
            operation, index = expression[index], index + 1
            name = _name(operation)
            if name not in ("skip", "bra"):
                _run(name, operation.args, stack, context)
            elif name == "skip" or stack.pop() % 2**32:
                goal = operation.offset + 3 + operation.args[0]
                index = sum(each.offset < goal for each in expression)
    except (IndexError, ZeroDivisionError):
        pass
    raise Unknown


def _run(name: str, arguments: list[Any], stack: list[int], context: Context) -> None:
    if name in BINARY:
        right = signed(stack.pop())
        stack.append(int(BINARY[name](signed(stack.pop()), right)))
    elif name in UNARY:
        stack.append(UNARY[name](signed(stack.pop())))
    elif name == "plus_uconst":
        stack[-1] += arguments[0]
    elif name in ("deref", "deref_size"):
        contents = context.read_bytes(stack.pop() % 2**32, arguments[0] if arguments else WORD)
        stack.append(int.from_bytes(contents, "little"))
    elif name in ("dup", "over", "pick"):
        stack.append(stack[-1 - (arguments[0] if arguments else name == "over")])
    elif name in ("swap", "rot"):
        stack.insert(-1 if name == "swap" else -2, stack.pop())
    elif name == "drop":
        stack.pop()
    elif name != "nop":
        stack.append(_pushed(name, arguments, context))


def _pushed(name: str, arguments: list[int], context: Context) -> int:
    if name.startswith("lit"):
        return int(name[3:])
    if name.startswith("const") and name not in ("const_type", "constx"):
        return arguments[0]
    if name.startswith("breg"):
        number = arguments[0] if name == "bregx" else int(name[4:])
        return context.register(register_name(number)) + arguments[-1]
    if name == "addr":
        return arguments[0] + context.bias
    if name == "fbreg":
        return context.frame_base() + arguments[0]
    if name == "call_frame_cfa":
        return context.cfa()
    if name == "entry_value":
        return context.value_at_entry(tuple(arguments[0]))  # type: ignore[arg-type]
    raise Unknown
