"""An ELF file as it is loaded. Every address here is one of the running program."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from elftools.elf.elffile import ELFFile

from ..data import PAGE_SIZE

SHF_ALLOC, SHF_EXECINSTR = 2, 4


@dataclass(frozen=True)
class Section:
    name: str
    start: int
    size: int
    offset: int  # in the file
    flags: int
    link: int  # the index of a section that it refers to

    @property
    def is_code(self) -> bool:
        return bool(self.flags & SHF_EXECINSTR)

    def holds(self, address: int) -> bool:
        return bool(self.flags & SHF_ALLOC) and 0 <= address - self.start < self.size


def string_at(table: bytes, offset: int) -> str:
    return table[offset:table.index(0, offset)].decode(errors="replace")


class Elf:
    def __init__(self, contents: bytes, mapped_at: int) -> None:
        """MAPPED_AT is where the file's first byte is, or would be."""
        self.contents = contents
        self.file = ELFFile(io.BytesIO(contents))
        self._loads = [header for header in self._table("ph", self.file.structs.Elf_Phdr)
                       if header.p_type == "PT_LOAD"]
        is_movable = self.file["e_type"] == "ET_DYN" and self._loads
        # What to add to the addresses that the file gives.
        self.bias: int = (mapped_at - self._loads[0].p_vaddr + self._loads[0].p_offset
                          if is_movable else 0)
        end = max((each.p_vaddr + each.p_memsz for each in self._loads), default=0) + self.bias
        self.end: int = end + -end % PAGE_SIZE
        self.entry: int = self.file["e_entry"] + self.bias

    def _table(self, which: str, layout: Any) -> list[Any]:
        """pyelftools' own iterators also read what each entry describes, which takes long."""
        start, size, count = (self.file[f"e_{which}{part}"] for part in ("off", "entsize", "num"))
        offsets = range(start, min(start + count * size, len(self.contents) - size + 1), size or 1)
        return [layout.parse(self.contents[at:at + size]) for at in offsets]

    @cached_property
    def sections(self) -> list[Section]:
        headers = self._table("sh", self.file.structs.Elf_Shdr)
        if self.file["e_shstrndx"] >= len(headers):
            return []
        names = headers[self.file["e_shstrndx"]].sh_offset
        return [Section(string_at(self.contents, names + each.sh_name), each.sh_addr + self.bias,
                        each.sh_size, each.sh_offset, each.sh_flags, each.sh_link)
                for each in headers]

    def section(self, name: str) -> Section | None:
        return next((each for each in self.sections if each.name == name), None)

    def section_at(self, address: int) -> Section | None:
        return next((each for each in self.sections
                     if each.holds(address) and each.name != ".tbss"), None)

    def contents_of(self, section: Section) -> bytes:
        return self.contents[section.offset:section.offset + section.size]

    def read(self, address: int, size: int) -> bytes:
        """What the file puts at ADDRESS. It is cut short at the end of a segment."""
        for load in self._loads:
            offset = address - self.bias - load.p_vaddr
            if 0 <= offset < load.p_filesz:
                return self.contents[load.p_offset + offset:
                                     load.p_offset + min(offset + size, load.p_filesz)]
        return b""
