"""The types of a program's variables. Each is read from DWARF only as far as it is asked about."""

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

from ..data import WORD
from .cxx_names import plain_type_name
from .entries import Entry, children, expression, own_value, tag_of, text_of
from .instructions import signed

Kind = enum.Enum("Kind", "VOID INTEGER BOOLEAN FLOAT COMPLEX ENUM POINTER REFERENCE ARRAY STRUCT "
                         "UNION FUNCTION SET ALIAS OTHER")

KINDS = {"pointer_type": Kind.POINTER, "reference_type": Kind.REFERENCE, "array_type": Kind.ARRAY,
         "rvalue_reference_type": Kind.REFERENCE, "structure_type": Kind.STRUCT,
         "class_type": Kind.STRUCT, "union_type": Kind.UNION, "enumeration_type": Kind.ENUM,
         "subroutine_type": Kind.FUNCTION, "set_type": Kind.SET, "typedef": Kind.ALIAS,
         "subrange_type": Kind.INTEGER, "const_type": Kind.ALIAS, "volatile_type": Kind.ALIAS,
         "restrict_type": Kind.ALIAS, "atomic_type": Kind.ALIAS}
# DWARF's encodings of base types. The others are integers.
ENCODED_KINDS = {2: Kind.BOOLEAN, 3: Kind.COMPLEX, 4: Kind.FLOAT}
SIGNED, SIGNED_CHARACTER, UNSIGNED_CHARACTER = 5, 6, 8
KEYWORDS = {"structure_type": "struct", "union_type": "union", "enumeration_type": "enum"}
CONSTANT_FORMS = [f"DW_FORM_{form}" for form in ("data1", "data2", "data4", "data8", "sdata",
                                                 "udata", "implicit_const")]
RECORDS = (Kind.STRUCT, Kind.UNION)
POINTERS = (Kind.POINTER, Kind.REFERENCE)


@dataclass(frozen=True)
class Member:
    name: str
    type: "Type"
    offset: int
    bit: int = 0
    bits: int = 0  # of a bit-field
    is_base_class: bool = False


class Type:
    """One that is made up, such as a pointer to another. `Described` is one that DWARF gives."""

    is_signed = is_text = is_from_library = False
    first_index = count = 0  # of an array, or of a range of Pascal's
    bound: Entry | None = None  # the subrange of an array whose length is known only at run time

    def __init__(self, kind: Kind, own_name: str, size: int, target: "Type | None" = None) -> None:
        self.kind, self.own_name = kind, own_name
        self._size, self._target = size, target

    @property
    def size(self) -> int:
        return self.count * self.target.size if self.kind == Kind.ARRAY else self._size

    @property
    def target(self) -> "Type":
        """What it points at, holds, returns or is another name for."""
        return self._target or VOID

    @property
    def members(self) -> list[Member]:
        return []

    @property
    def enumerators(self) -> dict[int, str]:
        return {}

    @property
    def template_arguments(self) -> list["Type"]:
        return []

    @cached_property
    def bare(self) -> "Type":
        """Without typedefs and qualifiers."""
        return self.target.bare if self.kind == Kind.ALIAS else self

    @property
    def name(self) -> str:
        if self.own_name:
            return self.own_name
        if self.kind == Kind.ARRAY:
            element, bounds = self, ""
            while element.kind == Kind.ARRAY:
                element, bounds = element.target, f"{bounds}[{element.count}]"
            return element.name + bounds
        if self.kind not in POINTERS:
            return "function" if self.kind == Kind.FUNCTION else "?"
        if self.target.kind in (Kind.ARRAY, Kind.FUNCTION):
            return f"pointer to {self.target.name}"
        gap = "" if self.target.name.endswith("*") else " "
        return self.target.name + gap + ("*" if self.kind == Kind.POINTER else "&")

    @property
    def is_character(self) -> bool:
        """A plain char. Arrays of other small numbers are not taken for text."""
        return self.bare.size == 1 and self.bare.own_name.lower() == "char"

    @property
    def has_contents(self) -> bool:
        return self.bare.kind not in (Kind.VOID, Kind.FUNCTION) and self.size > 0

    @cached_property
    def is_dynamic(self) -> bool:
        """A variable-length array, or a pointer to one."""
        # Not through a pointer to a named type, which in Pascal may be the pointer's own.
        leads_on = self.kind in (Kind.ARRAY, Kind.ALIAS) or (
            self.kind in POINTERS and self.target.kind in (Kind.ARRAY, Kind.POINTER))
        return self.bound is not None or leads_on and self.target.is_dynamic

    def pointer(self) -> "Type":
        return Type(Kind.POINTER, "", WORD, self)

    def array(self, count: int, first_index: int = 0) -> "Type":
        array = Type(Kind.ARRAY, "", 0, self)
        array.count, array.first_index = count, first_index
        return array

    def element(self, index: int) -> Member:
        return Member(f"[{self.first_index + index}]", self.target, index * self.target.size)

    def member(self, name: str) -> Member | None:
        """It may belong to a base class, or to a union that has no name."""
        members = self.bare.members
        if found := next((each for each in members if each.name == name), None):
            return found
        for outer in members:
            if (outer.is_base_class or not outer.name) and (inner := outer.type.member(name)):
                return Member(name, inner.type, outer.offset + inner.offset, inner.bit, inner.bits)
        return None

    def resolved(self, length_of: Callable[[Entry], int]) -> "Type":
        """The type with the lengths that its arrays have in one call."""
        if not self.is_dynamic:
            return self
        target = self.target.resolved(length_of)
        if self.kind == Kind.ARRAY:
            return target.array(length_of(self.bound) if self.bound else self.count)
        return target if self.kind == Kind.ALIAS else target.pointer()


@lru_cache(maxsize=4096)
def array_of(element: Type, count: int) -> Type:
    """The same object each time, so that it can be a key."""
    return element.array(count)


def integer(name: str, size: int, is_signed: bool) -> Type:
    type = Type(Kind.INTEGER, name, size)
    type.is_signed = is_signed
    return type


VOID = Type(Kind.VOID, "void", 0)
INT, UNSIGNED = integer("int", WORD, True), integer("unsigned int", WORD, False)
FLOATS = {WORD: Type(Kind.FLOAT, "float", WORD), 2 * WORD: Type(Kind.FLOAT, "double", 2 * WORD)}


class Owner(Protocol):
    """The compilation unit that describes a type."""

    is_c: bool

    def type_of(self, entry: Entry) -> Type: ...
    def is_own(self, entry: Entry) -> bool: ...


class Described(Type):
    def __init__(self, entry: Entry, owner: Owner) -> None:
        self._entry, self._owner, self._tag = entry, owner, tag_of(entry)
        encoding = own_value(entry, "encoding")
        plain = ENCODED_KINDS.get(encoding, Kind.INTEGER) if encoding else Kind.OTHER
        kind = KINDS.get(self._tag, plain)
        name = plain_type_name(text_of(entry))
        if self._tag in KEYWORDS and (owner.is_c or not name):
            name = f"{KEYWORDS[self._tag]} {name or '{...}'}"
        super().__init__(kind, name, own_value(entry, "byte_size") or WORD * (kind in POINTERS))
        self.is_signed = encoding in (SIGNED, SIGNED_CHARACTER)
        self.is_text = encoding in (SIGNED_CHARACTER, UNSIGNED_CHARACTER)
        self.is_from_library = kind in RECORDS and not owner.is_c and not owner.is_own(entry)
        if self._tag == "subrange_type":
            self.first_index = own_value(entry, "lower_bound") or 0
            self.is_signed = self.first_index < 0
        elif self._tag == "ptr_to_member_type":
            self._size = WORD * (2 if self.target.kind == Kind.FUNCTION else 1)
        elif kind == Kind.ENUM:
            self.is_signed |= self.target.bare.is_signed

    @property
    def size(self) -> int:
        is_like_target = self.kind == Kind.ALIAS or self._tag == "subrange_type"
        return self._size or (self.target.size if is_like_target else 0)

    @cached_property
    def target(self) -> Type:
        return self._owner.type_of(self._entry)

    @property
    def name(self) -> str:
        if self.kind != Kind.ALIAS or self.own_name:
            return super().name
        qualifier = self._tag.removesuffix("_type")
        is_after = self.target.kind in POINTERS
        return f"{self.target.name} {qualifier}" if is_after else f"{qualifier} {self.target.name}"

    @cached_property
    def members(self) -> list[Member]:
        return list(self._members()) if self.kind in RECORDS else []

    def _members(self) -> Iterator[Member]:
        for entry in children(self._entry, "member", "inheritance"):
            offset = own_value(entry, "data_member_location") or 0
            if isinstance(offset, list):
                operations = expression(offset)
                if len(operations) != 1:
                    continue  # a virtual base has no fixed place
                offset = operations[0].args[0]
            type, is_base = self._owner.type_of(entry), tag_of(entry) == "inheritance"
            if own_value(entry, "declaration") or is_base and not type.bare.members:
                continue  # a static member, or an empty base
            bits = own_value(entry, "bit_size") or 0
            position = 8 * offset + (own_value(entry, "data_bit_offset") or 0)
            if (from_top := own_value(entry, "bit_offset")) is not None:
                position += 8 * (own_value(entry, "byte_size") or type.size) - from_top - bits
            yield Member(type.name if is_base else text_of(entry), type, position // 8,
                         position % 8, bits, is_base)

    @cached_property
    def enumerators(self) -> dict[int, str]:
        return {own_value(entry, "const_value"): text_of(entry)
                for entry in reversed(children(self._entry, "enumerator"))}

    @cached_property
    def template_arguments(self) -> list[Type]:
        return list(map(self._owner.type_of, children(self._entry, "template_type_param",
                                                      "template_type_parameter")))


def described(entry: Entry, owner: Owner) -> Type:
    if tag_of(entry) != "array_type":
        return Described(entry, owner)
    type = owner.type_of(entry)
    for bound in reversed(children(entry, "subrange_type")):
        first, last, count = (own_value(bound, name)
                              for name in ("lower_bound", "upper_bound", "count"))
        attribute = bound.attributes.get("DW_AT_upper_bound") or bound.attributes.get("DW_AT_count")
        if attribute and attribute.form not in CONSTANT_FORMS:
            type = type.array(0)
            type.bound = bound
        else:
            first = first if isinstance(first, int) else 0
            type = type.array(count or (0 if last is None else max(signed(last) - first + 1, 0)),
                              first)
    return type
