"""Bytes with a type: a variable, or a part of one."""

from dataclasses import dataclass

from .binary.expressions import Location
from .binary.types import POINTERS, Kind, Member, Type
from .errors import Unknown
from .memory import Memory

LONGEST_NAME = 4096


@dataclass(frozen=True)
class Object:
    """Nothing is read until it is needed. What does not exist or cannot be read raises Unknown."""

    memory: Memory
    type: Type
    place: Location
    bit: int = 0
    bits: int = 0  # of a bit-field

    @property
    def address(self) -> int | None:
        return self.place if isinstance(self.place, int) else None

    @property
    def size(self) -> int:
        return (self.bit + self.bits + 7) // 8 if self.bits else self.type.size

    def contents(self, most: int | None = None) -> bytes:
        size = self.size if most is None else min(self.size, most)
        if isinstance(self.place, int):
            return self.memory.read(self.place, size)
        if len(self.place) < size:
            raise Unknown
        return self.place[:size]

    def __int__(self) -> int:
        width = self.bits or 8 * self.size
        number = int.from_bytes(self.contents(), "little") >> self.bit & (1 << width) - 1
        is_negative = self.type.bare.is_signed and width and number >> width - 1
        return number - (1 << width) if is_negative else number

    def __bool__(self) -> bool:
        return int(self) != 0

    def at(self, address: int, type: Type) -> "Object":
        """Another object in the same memory."""
        return Object(self.memory, type, address % 2**32)

    def pointee(self) -> "Object":
        return self.at(int(self), self.type.bare.target)

    def referent(self) -> "Object":
        """Itself, unless it is a C++ reference."""
        return self.pointee() if self.type.bare.kind == Kind.REFERENCE else self

    def part(self, member: Member) -> "Object":
        place: Location
        if isinstance(self.place, int):
            place = (self.place + member.offset) % 2**32
        else:
            place = self.place[member.offset:] if member.offset >= 0 else b""
        return Object(self.memory, member.type, place, member.bit, member.bits)

    def __getitem__(self, key: str | int) -> "Object":
        """A member or an element, also through a pointer."""
        bare = self.type.bare
        if isinstance(key, str):
            whole = self.pointee() if bare.kind in POINTERS else self
            if member := whole.type.member(key):
                return whole.part(member)
        elif bare.kind == Kind.ARRAY:
            return self.part(bare.element(key - bare.first_index))
        elif bare.kind == Kind.POINTER and bare.target.has_contents:
            return self.at(int(self) + key * bare.target.size, bare.target)
        raise Unknown

    def elements(self) -> list["Object"]:
        return [self[index] for index in range(self.type.bare.count)]

    def enumerator(self) -> str:
        return self.type.bare.enumerators.get(int(self), "")

    def string(self) -> str:
        """What an array of characters holds, or a pointer to them points at."""
        start = int(self) if self.type.bare.kind == Kind.POINTER else self.address or 0
        return self.memory.string(start, LONGEST_NAME).decode(errors="surrogateescape")
