"""Works out a C expression that has no side effects. Python's parser reads it, since the two
languages agree on how names, members, subscripts and integer operators are written."""

import ast
import operator
import re
from collections.abc import Callable

from ..binary.types import INT, Kind, Type, integer
from ..containers import container_in, pointer_in
from ..data import WORD
from ..errors import Unknown
from ..memory import Memory
from ..objects import Object

NAME = r"[^\W\d]\w*"
TOKEN = re.compile(rf"(?P<name>{NAME})|(?P<number>\d\w*)|->")
LONGEST = 120
INTEGERS = (Kind.INTEGER, Kind.ENUM, Kind.BOOLEAN)


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: _quotient,
    ast.Mod: lambda a, b: a - b * _quotient(a, b), ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_, ast.BitXor: operator.xor, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift}


def _for_python(token: re.Match[str]) -> str:
    if token["name"]:
        return f"_{token[0]}"  # it may be one of Python's keywords
    return re.sub(r"^0(?=\d)", "0o", token[0]) if token["number"] else "."


def parse(text: str) -> ast.expr:
    if len(text) > LONGEST or "++" in text or "--" in text:
        raise Unknown
    try:
        return ast.parse(TOKEN.sub(_for_python, text).strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise Unknown from None


def member_of(whole: Object, name: str) -> Object:
    pointer = pointer_in(whole)
    return (whole if pointer is None else pointer)[name].referent()


def indexed(whole: Object) -> Object:
    """The array or the pointer that a subscript on WHOLE applies to."""
    container, pointer = container_in(whole), pointer_in(whole)
    if container and container.array is not None:
        return container.array
    return whole if pointer is None else pointer


def _number(value: Object) -> int:
    if value.type.bare.kind not in INTEGERS:
        raise Unknown
    return int(value)


def _common_type(*operands: Object) -> Type:
    """C's usual arithmetic conversions."""
    size = max(WORD, *(each.type.size for each in operands))
    is_signed = all(each.type.bare.is_signed or each.type.size < size or each.bits
                    for each in operands)
    return integer("unsigned " * (not is_signed) + ("long long" if size > WORD else "int"), size,
                   is_signed)


class Calculator:
    def __init__(self, memory: Memory, look_up: Callable[[str], Object]) -> None:
        self._memory = memory
        self._look_up = look_up

    def index(self, text: str) -> int:
        """An unsigned -1 has the same effect on an address as a signed one."""
        return int(self._made(INT, _number(self.value(parse(text)))))

    def value(self, node: ast.expr) -> Object:
        """Raises Unknown for anything that it is not sure of, such as a macro or a call."""
        match node:
            case ast.Name(name):
                return self._look_up(name[1:])
            case ast.Constant(int(number)) if number < 1 << 31:
                return self._made(INT, number)
            case ast.Attribute(whole, name):
                return member_of(self.value(whole), name[1:])
            case ast.Subscript(whole, index):
                return indexed(self.value(whole))[_number(self.value(index))]
            case ast.UnaryOp(ast.USub(), operand):
                return self._binary(ast.Sub, self._made(INT, 0), self.value(operand))
            case ast.BinOp(left, operation, right) if type(operation) in OPERATORS:
                return self._binary(type(operation), self.value(left), self.value(right))
        raise Unknown

    def _made(self, type: Type, number: int) -> Object:
        return Object(self._memory, type, (number % 2**64).to_bytes(8, "little"))

    def _binary(self, operation: type, left: Object, right: Object) -> Object:
        if operation in (ast.Add, ast.Sub) and left.type.bare.kind in (Kind.POINTER, Kind.ARRAY):
            element = left[_number(right) * (1 if operation is ast.Add else -1)]
            if element.address is None:
                raise Unknown
            return self._made(element.type.pointer(), element.address)
        is_shift = operation in (ast.LShift, ast.RShift)
        common = _common_type(left) if is_shift else _common_type(left, right)
        a, b = (int(self._made(common, _number(each))) for each in (left, right))
        if is_shift and not 0 <= b < 8 * common.size or operation in (ast.Div, ast.Mod) and not b:
            raise Unknown
        return self._made(common, OPERATORS[operation](a, b))
