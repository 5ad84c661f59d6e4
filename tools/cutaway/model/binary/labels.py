"""The symbol table, which even code without debug information has."""

import bisect
import functools
import struct
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..data import WORD
from .elf import Elf, Section, string_at
from .instructions import InMemory, decode

SYMBOL, RELOCATION = struct.Struct("<IIIBBH"), struct.Struct("<II")
NAMED_TYPES = (0, 1, 2, 10)  # no type, object, function, and function chosen at run time
STB_GLOBAL = STT_OBJECT = 1
MOST_LABELS_WITHIN = 200  # of a function whose size is known
PLT_ENTRY_SIZES = {".plt": 16, ".plt.sec": 16, ".plt.got": 8}


@dataclass(frozen=True)
class Label:
    name: str  # as the linker knows it
    start: int
    size: int  # 0 if the table does not say
    section: Section
    is_stub: bool = False  # an entry of the PLT, which jumps to the function of this name
    is_data: bool = False


class _Symbol(NamedTuple):
    name: int  # an offset in the table of strings
    value: int
    size: int
    info: int
    other: int
    section: int


class Labels:
    def __init__(self, elf: Elf) -> None:
        self._elf = elf
        self.address_of = functools.lru_cache(maxsize=256)(self._address_of)
        self._symbols, self._names = self._table(elf.section(".symtab") or elf.section(".dynsym"))

    def _table(self, section: Section | None) -> tuple[list[_Symbol], bytes]:
        """pyelftools would need a tenth of a second for the C library's."""
        if not section:
            return [], b""
        return (list(map(_Symbol._make, SYMBOL.iter_unpack(self._elf.contents_of(section)))),
                self._elf.contents_of(self._elf.sections[section.link]))

    @cached_property
    def _defined(self) -> list[_Symbol]:
        count = len(self._elf.sections)
        return sorted((each for each in self._symbols if each.name and 0 < each.section < count
                       and each.info & 15 in NAMED_TYPES), key=lambda each: each.value)

    def _name(self, symbol: _Symbol) -> str:
        return string_at(self._names, symbol.name).partition("@")[0]

    def _count_up_to(self, address: int) -> int:
        return bisect.bisect_right(self._defined, address - self._elf.bias, key=lambda s: s.value)

    def _address_of(self, name: str) -> int | None:
        offsets, wanted = set(), name.encode()
        at = self._names.find(wanted)
        while at >= 0:
            offsets.add(at)
            at = self._names.find(wanted, at + 1)
        found = (each for each in self._defined if each.name in offsets) if offsets else ()
        return next((each.value + self._elf.bias for each in found if self._name(each) == name),
                    None)

    def before(self, address: int) -> Label | None:
        """The label of the function or variable that holds ADDRESS."""
        section = self._elf.section_at(address)
        if not section:
            return None
        if section.name in PLT_ENTRY_SIZES:
            return self._stub(address, section)
        count = self._count_up_to(address)
        candidates = reversed(self._defined[max(count - MOST_LABELS_WITHIN, 0):count])
        nearest = [each for each in candidates if self._elf.sections[each.section] is section]
        sized = next((each for each in nearest if each.size), None)
        if sized and address - self._elf.bias < sized.value + sized.size:
            aliases = [each for each in nearest if each.value == sized.value and each.size]
        elif nearest and (not sized or nearest[0].value >= sized.value + sized.size):
            aliases = [each for each in nearest if each.value == nearest[0].value]
        else:
            return None
        best = min(aliases, key=self._obscurity)
        return Label(self._name(best), best.value + self._elf.bias, best.size, section,
                     is_data=best.info & 15 == STT_OBJECT)

    def _obscurity(self, symbol: _Symbol) -> tuple[bool, bool, bool, int]:
        """Of several names for one address, a student knows puts and not _IO_puts."""
        name = self._name(symbol)
        return name.startswith("_"), symbol.info >> 4 != STB_GLOBAL, "." in name, len(name)

    def after(self, label: Label) -> int:
        """Where the next label is, or the end of the section."""
        count, end = self._count_up_to(label.start), label.section.start + label.section.size
        return min([end, *(each.value + self._elf.bias for each in self._defined[count:count + 1])])

    def _stub(self, address: int, section: Section) -> Label | None:
        """It jumps through a word of the GOT, and a relocation says what will be put there."""
        size = PLT_ENTRY_SIZES[section.name] if self._elf.section(".dynsym") else 2 * WORD
        start = address - (address - section.start) % size
        got = self._elf.section(".got.plt") or self._elf.section(".got")
        jump = next((each for each in decode(self._elf.read(start, size), start)
                     if each.operation != "endbr32"), None)
        if not got or not jump or jump.operation != "jmp":
            return None
        name = None
        if isinstance(jump.destination, InMemory):
            base = got.start  # which ebx holds
            name = self._relocated_names.get(jump.destination.address(lambda _: base))
        return Label(name, start, size, section, is_stub=True) if name else None

    @cached_property
    def _relocated_names(self) -> dict[int, str]:
        elf, found = self._elf, {}
        symbols, names = self._table(elf.section(".dynsym"))
        for section in filter(None, map(elf.section, [".rel.dyn", ".rel.plt"])):
            for offset, info in RELOCATION.iter_unpack(elf.contents_of(section)):
                address = offset + elf.bias
                if 0 < info >> 8 < len(symbols):
                    found[address] = string_at(names, symbols[info >> 8].name)
                elif section.name == ".rel.plt":  # the word names a function that will choose one
                    chooser = int.from_bytes(elf.read(address, WORD), "little") + elf.bias
                    label = self.before(chooser)
                    found[address] = label.name if label else ""
        return found
