"""Numbers, characters and strings, written as GDB writes them."""

import decimal
import itertools
import math
import struct

from .binary.types import Kind, Type
from .objects import Object

LONGEST_STRING = 48
ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}
CHARACTER_ESCAPES = {**ESCAPES, "\a": "\\a", "\b": "\\b", "\f": "\\f", "\v": "\\v", "'": "\\'"}
# By size: the bits of the exponent and of the fraction, and the digits that tell all values apart.
FLOAT_FORMATS = {4: (8, 23, 9), 8: (11, 52, 17), 10: (15, 63, 21), 12: (15, 63, 21),
                 16: (15, 112, 36)}
KERNELS_ADDRESSES = ("vaddr_t", "paddr_t", "pte_t")  # which it keeps as numbers
X87_SIZE, X87_FRACTION = 10, 63


def quoted(text: bytes) -> str:
    def escape(character: str) -> str:
        if character.isprintable():
            return '\\"' if character == '"' else character
        return "".join(f"\\{byte:03o}" for byte in character.encode(errors="surrogateescape"))

    shown = text[:LONGEST_STRING].decode(errors="surrogateescape")
    body = "".join(ESCAPES.get(character) or escape(character) for character in shown)
    return f'"{body}"' + ("..." if len(text) > LONGEST_STRING else "")


def scalar_text(value: Object) -> str:
    bare = value.type.bare
    if bare.kind in (Kind.FLOAT, Kind.COMPLEX):
        contents = value.contents()
        if bare.kind == Kind.FLOAT:
            return _float(contents)
        return f"{_float(contents[:bare.size // 2])} + {_float(contents[bare.size // 2:])}i"
    number = int(value)
    if value.type.name.removeprefix("const ") in KERNELS_ADDRESSES:
        return f"0x{number:08x}"
    if bare.kind == Kind.BOOLEAN and number in (0, 1):
        return "true" if number else "false"
    if bare.kind == Kind.ENUM:
        return bare.enumerators.get(number) or _flags(number, bare.enumerators)
    if bare.kind == Kind.SET:
        return _set(number, bare.target.bare)
    if bare.is_text and bare.size == 1:
        return f"{number} '{_character(number % 256)}'"
    return str(number)


def _character(code: int) -> str:
    return CHARACTER_ESCAPES.get(chr(code)) or (chr(code) if 32 <= code < 127 else f"\\{code:03o}")


def _flags(number: int, names: dict[int, str]) -> str:
    if number > 0 and all(bit >= 0 and bit & bit - 1 == 0 for bit in names):
        bits = sorted(bit for bit in names if bit & number)
        rest = [f"unknown: {number - sum(bits):#x}"] * (number > sum(bits))
        return "(" + " | ".join([*map(names.__getitem__, bits), *rest]) + ")"
    return str(number)


def _set(bits: int, element: Type) -> str:
    """Pascal's: one bit for each possible element."""
    def name(index: int) -> str:
        is_text = element.is_text or element.target.bare.is_text
        return f"'{_character(index)}'" if is_text else element.enumerators.get(index, str(index))

    held = [index for index in range(bits.bit_length()) if bits >> index & 1]
    runs = ([index for _, index in run]
            for _, run in itertools.groupby(enumerate(held), lambda pair: pair[1] - pair[0]))
    return "[" + ", ".join(f"{name(run[0])}..{name(run[-1])}" if run[1:] else name(run[0])
                           for run in runs) + "]"


def _float(contents: bytes) -> str:
    if len(contents) not in FLOAT_FORMATS:
        return f"0x{contents[::-1].hex()}"
    is_x87 = FLOAT_FORMATS[len(contents)][1] == X87_FRACTION
    if is_x87 and bool(contents[7] & 0x80) != bool(contents[8] or contents[9] & 0x7F):
        return "<invalid float value>"  # the bit before the point disagrees with the exponent
    negative, size, nan = _decode_float(contents)
    sign, digits = "-" * negative, FLOAT_FORMATS[len(contents)][2]
    if nan or size.is_infinite():
        return sign + (f"nan({nan:#x})" if nan else "inf")
    size = size.normalize(decimal.Context(digits))
    if -4 <= size.adjusted() < digits:
        return f"{sign}{size:f}"
    return f"{sign}{size.scaleb(-size.adjusted(), decimal.Context(digits))}e{size.adjusted():+03}"


def _decode_float(contents: bytes) -> tuple[bool, decimal.Decimal, int]:
    """Gives the sign, the magnitude, and the bits of a NaN. Python's float is too small for x87's
    numbers, which also store the bit before the point."""
    exponent_bits, fraction_bits, _ = FLOAT_FORMATS[len(contents)]
    bits = int.from_bytes(contents, "little")
    fraction = bits % 2**fraction_bits
    rest = bits >> fraction_bits + (fraction_bits == X87_FRACTION)
    exponent, negative = rest % 2**exponent_bits, bool(rest >> exponent_bits & 1)
    if exponent == 2**exponent_bits - 1:
        return negative, decimal.Decimal("inf"), fraction
    power = max(exponent, 1) - (2**(exponent_bits - 1) - 1) - fraction_bits
    exact = decimal.Context(prec=800)
    whole = fraction + (2**fraction_bits if exponent else 0)
    return negative, exact.multiply(whole, exact.power(2, power)), 0


def from_x87(register: bytes, size: int) -> bytes:
    """An x87 register's number, as a float or a double of SIZE bytes."""
    if size > 8:
        return register
    negative, magnitude, nan = _decode_float(register[:X87_SIZE])
    number = math.copysign(math.nan if nan else float(magnitude), -1 if negative else 1)
    try:
        return struct.pack("<f" if size == 4 else "<d", number)
    except OverflowError:
        return struct.pack("<f", math.copysign(math.inf, number))
