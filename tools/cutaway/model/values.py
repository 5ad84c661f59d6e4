"""Turns bytes and a type into a Value. The work is bounded however large the type is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import gdb

from .cxx_names import plain_name
from .data import WORD, Place, Value
from .memory import Memory

MOST_MEMBERS = 64  # of one array or struct
MOST_PARTS = 256  # of one value, at all depths together
LONGEST_STRING = 48
LONGEST_SUMMARY = 56
LARGEST_PLAIN_NUMBER = 1 << 24  # an untyped word beyond it is shown in hexadecimal

REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
POINTERS = (gdb.TYPE_CODE_PTR, *REFERENCES)
RECORDS = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
MAY_BE_BIT_FIELDS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_BOOL)
ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\"}


@dataclass(frozen=True)
class Member:
    name: str
    type: gdb.Type
    offset: int
    bit: int = 0
    bits: int = 0  # of a bit-field
    is_base_class: bool = False


def element(array: gdb.Type, index: int) -> Member:
    target = array.target()
    return Member(f"[{array.range()[0] + index}]", target, index * target.sizeof)


def length(array: gdb.Type) -> int:
    return int(array.sizeof // (array.target().sizeof or 1))


def fields(record: gdb.Type) -> Iterator[Member]:
    for field in record.fields():
        position = getattr(field, "bitpos", None)  # static members and virtual bases have none
        if position is not None and not (field.is_base_class and _is_empty(field.type)):
            yield Member(field.name or "", field.type, position // 8, position % 8, field.bitsize,
                         field.is_base_class)


def _is_empty(record: gdb.Type) -> bool:
    return next(fields(record.strip_typedefs()), None) is None


def type_name(type: gdb.Type) -> str:
    """GDB 13 crashes when it prints the type of a Pascal array, so arrays are named here."""
    bounds = ""
    while type.code == gdb.TYPE_CODE_ARRAY:
        bounds, type = f"{bounds}[{length(type)}]", type.target()
    if type.code == gdb.TYPE_CODE_PTR and type.target().code == gdb.TYPE_CODE_ARRAY:
        return f"pointer to {type_name(type.target())}"
    return f"{type}{bounds}"


def is_character(type: gdb.Type) -> bool:
    bare = type.strip_typedefs()
    is_small = bare.sizeof == 1 and bare.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR)
    return bool(is_small and (bare.name or "").lower() == "char")


def _is_short_string(record: gdb.Type) -> bool:
    """Pascal's string: a length byte and an array of characters."""
    return [(field.name or "").lower() for field in record.fields()] == ["length", "st"]


def quoted(text: bytes) -> str:
    def escape(character: str) -> str:
        if character.isprintable():
            return character
        return "".join(f"\\{byte:03o}" for byte in character.encode(errors="surrogateescape"))

    shown = text[:LONGEST_STRING].decode(errors="surrogateescape")
    body = "".join(ESCAPES.get(character) or escape(character) for character in shown)
    return f'"{body}"' + ("..." if len(text) > LONGEST_STRING else "")


def _formatted(value: gdb.Value) -> str:
    try:
        return str(value.format_string(max_elements=8, pretty_structs=False))
    except UnicodeDecodeError as refusal:  # GDB prints a Pascal character above 159 as a raw byte
        return refusal.object.decode(errors="backslashreplace")


def path_within(type: gdb.Type, offset: int, wanted_size: int | None) -> str:
    """Names the part at OFFSET, such as `[2].next`. A struct and its first member share an
    address: WANTED_SIZE, the size of what a pointer points at, chooses between them."""
    bare = type.strip_typedefs()
    if offset == 0 and (wanted_size is None or bare.sizeof <= wanted_size):
        return ""
    if bare.code == gdb.TYPE_CODE_ARRAY and bare.target().sizeof:
        item = element(bare, offset // bare.target().sizeof)
        return item.name + path_within(item.type, offset - item.offset, wanted_size)
    if bare.code == gdb.TYPE_CODE_STRUCT:
        for item in reversed(list(fields(bare))):  # a base class may end beyond its own members
            if item.offset <= offset < item.offset + item.type.sizeof and not item.bits:
                rest = path_within(item.type, offset - item.offset, wanted_size)
                if rest.startswith(".") and (item.is_base_class or not item.name):
                    return rest
                if item.name:
                    return f".{plain_name(item.name)}{rest}"
    return f" + {offset}" if offset else ""


class ValueReader:
    def __init__(self, memory: Memory, whereis: Callable[[int, int | None], Place]) -> None:
        self._memory = memory
        self._whereis = whereis
        self._pointee_types: dict[tuple[str, int], gdb.Type] = {}

    def read(self, name: str, type: gdb.Type, address: int, parts: int = MOST_PARTS) -> Value:
        value = Value(name, type_name(type), address, type.sizeof, "")
        bare = type.strip_typedefs()
        try:
            if bare.code in POINTERS:
                self._point(value, self._memory.word(address), bare.target())
            elif bare.code == gdb.TYPE_CODE_ARRAY or bare.code in RECORDS:
                self._read_members(value, bare, address, parts)
            else:
                value.text = _formatted(gdb.Value(self._memory.read(address, type.sizeof), type))
        except gdb.error:
            value.text = "<unreadable>"
        return value

    def convert(self, name: str, source: gdb.Value) -> Value:
        """For what GDB has evaluated, which need not be in memory."""
        value = Value(name, type_name(source.type), None, source.type.sizeof, "<optimised away>")
        bare = source.type.strip_typedefs()
        try:
            if bare.code in REFERENCES:
                return self.convert(name, source.referenced_value())
            value.address = None if source.address is None else int(source.address)
            if value.address is not None and bare.code not in MAY_BE_BIT_FIELDS:
                return self.read(name, source.type, value.address)
            if source.is_optimized_out:
                return value
            source.fetch_lazy()
            if bare.code == gdb.TYPE_CODE_PTR:
                self._point(value, int(source), bare.target())
            else:
                value.text = _formatted(source)
        except gdb.error:
            value.text = "<unreadable>"
        return value

    def pointee_type(self, pointer: Value) -> gdb.Type | None:
        """None for void, a function or an incomplete type."""
        type = self._pointee_types.get((pointer.type, pointer.pointer or 0))
        return type if type is not None and _has_contents(type) else None

    def pointee(self, pointer: Value, size: int | None) -> Value | None:
        type = self.pointee_type(pointer)
        if not pointer.pointer or type is None:
            return None
        if size is not None and size >= 2 * type.sizeof:
            type = type.array(size // type.sizeof - 1)
        return self.read(f"*{pointer.name}", type, pointer.pointer)

    def _point(self, value: Value, address: int, target: gdb.Type) -> None:
        value.text = f"0x{address:08x}" if address else "NULL"
        value.pointer = address
        value.target = self._whereis(address, target.sizeof if _has_contents(target) else None)
        self._pointee_types[value.type, address] = target
        if is_character(target) and value.target.region and self._memory.is_readable(address):
            value.string = quoted(self._memory.string(address, LONGEST_STRING + 1))

    def _read_members(self, value: Value, bare: gdb.Type, address: int, parts: int) -> None:
        most = min(MOST_MEMBERS, parts)
        if bare.code == gdb.TYPE_CODE_ARRAY:
            count = length(bare)
            members = [element(bare, index) for index in range(min(count, most))]
        else:
            members = list(fields(bare))
            count, members = len(members), members[:most]
        for member in members:
            if parts <= 0:
                break
            value.members.append(self._read_member(member, address, parts - 1))
            parts -= _count_parts(value.members[-1])
        value.omitted = count - len(value.members)
        value.text = self._summary(value, bare, address)

    def _read_member(self, member: Member, base: int, parts: int) -> Value:
        address = base + member.offset
        if not member.bits:
            name = "" if member.is_base_class else member.name
            return self.read(name, member.type, address, parts)
        size = (member.bit + member.bits + 7) // 8
        number = int.from_bytes(self._memory.read(address, size), "little") >> member.bit
        number &= (1 << member.bits) - 1
        if int(gdb.Value(-1).cast(member.type)) < 0 and number >> (member.bits - 1):
            number -= 1 << member.bits
        text = _formatted(gdb.Value(number).cast(member.type))
        return Value(member.name, type_name(member.type), address, size, text)

    def _summary(self, value: Value, bare: gdb.Type, address: int) -> str:
        is_array = bare.code == gdb.TYPE_CODE_ARRAY
        if is_array and is_character(bare.target()):
            return quoted(self._memory.string(address, min(bare.sizeof, LONGEST_STRING + 1)))
        if not is_array and _is_short_string(bare):
            size = min(self._memory.read(address, 1)[0], bare.sizeof - 1)
            return quoted(self._memory.read(address + 1, size))
        shown: list[str] = []
        for member in value.members:
            part = member.text if is_array or not member.name else f"{member.name} = {member.text}"
            if shown and len(", ".join([*shown, part])) > LONGEST_SUMMARY:
                break
            shown.append(part)
        if len(shown) < len(value.members) + value.omitted:
            shown.append("...")
        return "{" + ", ".join(shown) + "}"

    def untyped(self, name: str, address: int, size: int) -> Value:
        """Up to a word of unknown type. It counts as a pointer if it could be one."""
        value = Value(name, "", address, size, "<unreadable>")
        if self._memory.is_readable(address) and self._memory.is_readable(address + size - 1):
            number = int.from_bytes(self._memory.read(address, size), "little", signed=True)
            word = number % (1 << 8 * size)
            if size == WORD and (place := self._whereis(word, None)).region:
                value.pointer, value.target = word, place
            is_number = not value.pointer and abs(number) < LARGEST_PLAIN_NUMBER
            value.text = str(number) if is_number else f"0x{word:08x}"
        return value


def _has_contents(type: gdb.Type) -> bool:
    bare = type.strip_typedefs()
    return bare.code not in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_FUNC) and bare.sizeof > 0


def _count_parts(value: Value) -> int:
    return 1 + sum(map(_count_parts, value.members))
