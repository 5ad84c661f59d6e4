"""A compilation unit: what one source file and its headers became."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from ..data import WORD
from .entries import Entry, Expression, expression, own_value, referred_to, text_of, value_of
from .lines import LineTable, SourceFile
from .types import RECORDS, VOID, Type, described

C_LANGUAGES = (1, 2, 0xC, 0x1D, 0x2C, 0x3E)  # DW_LANG_C89 to DW_LANG_C23
ASSEMBLER = 0x8001


class Unit:
    def __init__(self, unit: Any, bias: int, is_library: bool,
                 find_type: Callable[[str], Type | None]) -> None:
        """UNIT is pyelftools'. FIND_TYPE looks for a struct's definition in all of the units."""
        self.top: Entry = unit.get_top_DIE()
        self.bias = bias
        producer, language = text_of(self.top, "producer"), own_value(self.top, "language")
        self.is_c = language in C_LANGUAGES
        self.is_pascal = producer.startswith("Free Pascal")
        self.is_assembly = language == ASSEMBLER
        self.is_optimised = re.findall(r" -O(\S*)", producer)[-1:] not in ([], ["0"])
        self._unit = unit
        self._is_library = is_library
        self._find_type = find_type
        self._types: dict[int, Type] = {}

    @cached_property
    def lines(self) -> LineTable:
        return LineTable(self._unit.dwarfinfo.line_program_for_CU(self._unit),
                         text_of(self.top, "comp_dir"), self.bias, self._is_library)

    def file_of(self, entry: Entry) -> SourceFile | None:
        """Free Pascal does not say, but each of its units is one file."""
        return self.lines.file(1 if self.is_pascal else value_of(entry, "decl_file"))

    def is_own(self, entry: Entry) -> bool:
        file = self.file_of(entry)
        return file is not None and file.is_own

    def type_of(self, entry: Entry) -> Type:
        """The type of a variable, or what a type is made from."""
        wanted = referred_to(entry, "type")
        return self.type_at(wanted) if wanted else VOID

    def type_at(self, entry: Entry) -> Type:
        if entry.offset not in self._types:
            type = described(entry, self)
            if own_value(entry, "declaration") and type.kind in RECORDS and (
                    not type.is_from_library or self.file_of(entry) is None):
                type = self._find_type(text_of(entry)) or type
            self._types[entry.offset] = type
        return self._types[entry.offset]

    def listed_address(self, index: int) -> int:
        """clang keeps a unit's addresses in a table."""
        return int(self._unit.dwarfinfo.get_addr(self._unit, index)) + self.bias

    def ranges_of(self, entry: Entry) -> list[range]:
        """Where the code of a function or a block lies."""
        low, high = own_value(entry, "low_pc"), entry.attributes.get("DW_AT_high_pc")
        if (offset := own_value(entry, "ranges")) is not None:
            listed = self._unit.dwarfinfo.range_lists().get_range_list_at_offset(offset, self._unit)
            return [span for span, _ in self._spans(listed) if span]
        if not low or not high:
            return []
        end = high.value if high.form.startswith("DW_FORM_addr") else low + high.value
        return [range(low + self.bias, end + self.bias)]

    def location_of(self, entry: Entry, pc: int, name: str = "location") -> Expression:
        """Empty where the variable has no value."""
        place = own_value(entry, name)
        if not isinstance(place, int):
            return expression(place or [])
        listed = self._unit.dwarfinfo.location_lists().get_location_list_at_offset(place, entry)
        return next((expression(each.loc_expr) for span, each in self._spans(listed) if pc in span),
                    ())

    def _spans(self, listed: list[Any]) -> list[tuple[range, Any]]:
        base, spans = own_value(self.top, "low_pc") or 0, []
        for each in listed:
            if hasattr(each, "base_address"):
                base = each.base_address
            elif (start := each.begin_offset + (0 if each.is_absolute else base)) > WORD:
                size = each.end_offset - each.begin_offset
                spans.append((range(start + self.bias, start + self.bias + size), each))
        return spans
