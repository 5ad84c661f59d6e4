"""A file's DWARF. A unit is read only when something points to it, so the cost of a question does
not follow the size of the program."""

import bisect
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..data import WORD
from .contents import Contents, Static
from .elf import Elf
from .scopes import Variable
from .types import Type
from .unit import Unit

AT_FIXED_ADDRESS = b"\x05\x03"  # a location of five bytes, which begins with DW_OP_addr


def _occurrences(wanted: bytes, within: bytes) -> Iterator[int]:
    at = within.find(wanted)
    while at >= 0:
        yield at
        at = within.find(wanted, at + 1)


class DebugInfo:
    def __init__(self, elf: Elf, is_library: bool) -> None:
        self.dwarf = elf.file.get_dwarf_info(relocate_dwarf_sections=False)
        self._bias = elf.bias
        self._is_library = is_library
        self._info: bytes = self.dwarf.debug_info_sec.stream.getvalue()
        self._units: dict[int, Contents] = {}
        self._types: dict[str, Type | None] = {}
        self._statics: dict[int, Static | None] = {}

    @cached_property
    def _offsets(self) -> list[int]:
        return [unit.cu_offset for unit in self.dwarf.iter_CUs()]

    def _unit(self, offset: int) -> Contents:
        if offset not in self._units:
            self._units[offset] = Contents(Unit(self.dwarf.get_CU_at(offset), self._bias,
                                                self._is_library, self.type))
        return self._units[offset]

    def units(self) -> Iterator[Contents]:
        return map(self._unit, self._offsets)

    @cached_property
    def _code_ranges(self) -> list[tuple[range, int]]:
        """Not every compiler lists its units in .debug_aranges."""
        table = self.dwarf.get_aranges()
        found = [(range(each.begin_addr + self._bias, each.begin_addr + self._bias + each.length),
                  each.info_offset) for each in (table.entries if table else []) if each.begin_addr]
        for offset in sorted(set(self._offsets) - {offset for _, offset in found}):
            unit = self._unit(offset).unit
            found += [(span, offset) for span in unit.ranges_of(unit.top)]
        return found

    def unit_at(self, pc: int) -> Contents | None:
        return next((self._unit(offset) for span, offset in self._code_ranges if pc in span), None)

    def _units_holding(self, patterns: Iterable[bytes]) -> Iterator[Contents]:
        """Searching the bytes costs nothing beside decoding them, and leaves few candidates."""
        indexes = {bisect.bisect_right(self._offsets, at) - 1
                   for pattern in patterns for at in _occurrences(pattern, self._info)}
        return (self._unit(self._offsets[index]) for index in sorted(indexes))

    def _units_naming(self, name: str) -> Iterator[Contents]:
        """A name stands in the entry itself, or in the table of strings. clang refers to that
        through another table, so then any unit may have it."""
        if self.dwarf.debug_str_offsets_sec:
            return self.units()
        text, strings = name.encode(errors="surrogateescape") + b"\0", self.dwarf.debug_str_sec
        offsets = _occurrences(text, strings.stream.getvalue() if strings else b"")
        return self._units_holding([text, *(at.to_bytes(WORD, "little") for at in offsets)])

    def type(self, name: str) -> Type | None:
        """A struct, union or enum, from a unit that defines it."""
        if name not in self._types:
            found = (unit.type(name) for unit in self._units_naming(name))
            self._types[name] = next(filter(None, found), None)
        return self._types[name]

    def variables(self, name: str) -> Iterator[Variable]:
        """The globals and the statics of files that have this name."""
        found = (unit.variable(name) for unit in self._units_naming(name))
        return (each for each in found if each and each.address is not None)

    def units_with_variable_at(self, address: int) -> Iterator[Contents]:
        if self.dwarf.debug_addr_sec:
            return self.units()
        in_file = (address - self._bias).to_bytes(WORD, "little")
        return self._units_holding([AT_FIXED_ADDRESS + in_file])

    def static_at(self, start: int) -> Static | None:
        if start not in self._statics:
            self._statics[start] = next(
                (unit.static(variable, function) for unit in self.units_with_variable_at(start)
                 for variable, function in unit.statics() if variable.address == start), None)
        return self._statics[start]

    @cached_property
    def statics(self) -> list[Static]:
        """All of the user's, in the order of their addresses."""
        found = {variable.address or 0: unit.static(variable, function)
                 for unit in self.units() for variable, function in unit.statics()}
        return [found[address] for address in sorted(found)]
