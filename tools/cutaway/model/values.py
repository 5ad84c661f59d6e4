"""Turns bytes and a type into a Value. The work is bounded however large the type is."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace

from .binary.types import POINTERS, RECORDS, Kind, Type
from .containers import Container, class_name, container_in, is_opaque, pointer_in
from .data import WORD, Place, Value
from .errors import Unknown, Unreadable
from .objects import Object
from .scalars import LONGEST_STRING, quoted, scalar_text
from .state import State

MOST_MEMBERS = 64  # of one array or struct
MOST_ITEMS = 24  # of one container: more would not fit in its summary
MOST_PARTS = 256  # of one value, at all depths together
LONGEST_SUMMARY = 56
LARGEST_PLAIN_NUMBER = 1 << 24  # an untyped word beyond it is shown in hexadecimal
UNREADABLE, OPTIMISED_AWAY = "<unreadable>", "<optimised away>"
NEVER_SET = "<never set>"


def _is_short_string(record: Type) -> bool:
    """Pascal's string: a length byte and an array of characters."""
    return [member.name.lower() for member in record.members] == ["length", "st"]


def _braced(parts: Iterable[str], count: int) -> str:
    shown: list[str] = []
    for part in parts:
        if shown and len(", ".join([*shown, part])) > LONGEST_SUMMARY:
            break
        shown.append(part)
    return "{" + ", ".join(shown + ["..."] * (len(shown) < count)) + "}"


def _count_parts(value: Value) -> int:
    return 1 + sum(map(_count_parts, value.members + (value.items or [])))


def missing(name: str, type: Type, text: str = OPTIMISED_AWAY) -> Value:
    return Value(name, type.name, None, type.size, text, is_missing=True)


class ValueReader:
    def __init__(self, state: State, whereis: Callable[[int, int | None], Place]) -> None:
        self._state, self._memory = state, state.memory
        self._whereis = whereis
        self._pointee_types: dict[tuple[str, int], Type] = {}

    def read(self, name: str, type: Type, address: int) -> Value:
        return self.of(name, Object(self._memory, type, address))

    def of(self, name: str, source: Object, parts: int = MOST_PARTS) -> Value:
        value = Value(name, source.type.name, source.address, source.size, "")
        kind = source.type.bare.kind
        try:
            if self._is_unset(source):
                value.text, value.is_unset = NEVER_SET, True
            elif kind in POINTERS:
                self._point(value, source)
            elif is_opaque(source.type):
                self._read_class(value, source, parts)
            elif kind == Kind.ARRAY or kind in RECORDS:
                self._read_members(value, source, parts)
                value.text = self._summary(value, source)
            else:
                value.text = scalar_text(source)
        except Unknown as error:
            is_gone = source.address is None and not isinstance(error, Unreadable)
            value.text, value.is_missing = OPTIMISED_AWAY if is_gone else UNREADABLE, True
        return value

    def _is_unset(self, source: Object) -> bool:
        shadow, bare = self._state.shadow, source.type.bare
        has_parts = bare.kind in (Kind.ARRAY, *RECORDS) and not is_opaque(bare)
        return bool(shadow and source.address and not has_parts
                    and shadow.is_unset(source.address, min(source.size, WORD)))

    def _text(self, address: int | None, contents: bytes) -> str:
        """Under --check, a string also ends where it was no longer set."""
        text, shadow = contents.partition(b"\0")[0], self._state.shadow
        end = next((at for at in range(len(text)) if shadow and address
                    and shadow.is_unset(address + at)), None)
        if end is None:
            return quoted(text)
        return f"{quoted(text[:end])} {NEVER_SET}" if end else NEVER_SET

    def pointee_type(self, pointer: Value) -> Type | None:
        """None for void, a function or an incomplete type."""
        type = self._pointee_types.get((pointer.type, pointer.pointer or 0))
        return type if type and type.has_contents else None

    def _point(self, value: Value, pointer: Object) -> None:
        address, target = int(pointer), pointer.type.bare.target
        value.text = f"0x{address:08x}" if address else "NULL"
        value.pointer = address
        value.target_size = target.size if target.has_contents else 0
        value.target = self._whereis(address, value.target_size or None)
        self._pointee_types[value.type, address] = target
        if target.is_character and value.target.region and self._memory.is_readable(address):
            value.string = self._text(address, self._memory.string(address, LONGEST_STRING + 1))

    def _read_each(self, sources: Iterable[tuple[str, Object]], parts: int) -> list[Value]:
        values = []
        for name, source in itertools.islice(sources, MOST_MEMBERS):
            if parts <= 0:
                break
            values.append(self.of(name, source, parts - 1))
            parts -= _count_parts(values[-1])
        return values

    def _read_members(self, value: Value, source: Object, parts: int) -> None:
        bare = source.type.bare
        count = bare.count if bare.kind == Kind.ARRAY else len(bare.members)
        members = map(bare.element, range(count)) if bare.kind == Kind.ARRAY else bare.members
        value.members = self._read_each((("" if each.is_base_class else each.name,
                                          source.part(each)) for each in members), parts)
        value.omitted = count - len(value.members)
        if value.members and all(each.is_missing for each in value.members):
            value.members = []
            raise Unknown

    def _summary(self, value: Value, source: Object) -> str:
        bare = source.type.bare
        is_array = bare.kind == Kind.ARRAY
        if is_array and bare.target.is_character:
            return self._text(source.address, source.contents(LONGEST_STRING + 1))
        if _is_short_string(bare):
            text = source.contents(LONGEST_STRING + 2)
            return quoted(text[1:1 + text[0]])
        return _braced((each.text if is_array or not each.name else f"{each.name} = {each.text}"
                        for each in value.members), len(value.members) + value.omitted)

    def _read_class(self, value: Value, source: Object, parts: int) -> None:
        if (pointer := pointer_in(source)) is not None:
            self._point(value, pointer)
            return
        value.text, value.items = "{...}", []
        self._read_members(value, source, parts)
        if container := container_in(source):
            self._read_items(value, source, container, parts)

    def _read_items(self, value: Value, source: Object, container: Container, parts: int) -> None:
        array = container.array
        if array is not None and array.address not in (0, None, source.address):
            first = replace(array, type=array.type.target.pointer(),
                            place=(array.address or 0).to_bytes(WORD, "little"))
            value.storage = replace(self.of("", first), string=None)
        if array is not None and class_name(source.type) == "string":
            value.text = quoted(array.contents(LONGEST_STRING + 1))
            return
        sources = itertools.islice(container.items, MOST_ITEMS)
        value.items = self._read_each(((f"[{n}]", each) for n, each in enumerate(sources)), parts)
        if any(item.is_missing for item in value.items[:1]):
            raise Unknown
        if container.is_map:
            pairs = [item.members for item in value.items if len(item.members) == 2]
            value.items = [replace(held, name=f"[{key.text}]") for key, held in pairs]
        value.text = _braced((f"{item.name} = {item.text}" if container.is_map else item.text
                              for item in value.items), container.count)

    def untyped(self, name: str, address: int, size: int) -> Value:
        """Up to a word of unknown type."""
        try:
            if self._state.shadow and self._state.shadow.is_unset(address, size):
                return Value(name, "", address, size, NEVER_SET, is_unset=True)
            return self.word(name, self._memory.read(address, size), address)
        except Unreadable:
            return Value(name, "", address, size, UNREADABLE, is_missing=True)

    def word(self, name: str, contents: bytes, address: int | None = None) -> Value:
        """It counts as a pointer if it could be one."""
        value = Value(name, "", address, len(contents), "")
        number = int.from_bytes(contents, "little", signed=True)
        word = int.from_bytes(contents, "little")
        if len(contents) == WORD and (place := self._whereis(word, None)).region:
            value.pointer, value.target = word, place
        is_number = not value.pointer and abs(number) < LARGEST_PLAIN_NUMBER
        value.text = str(number) if is_number else f"0x{word:08x}"
        return value
