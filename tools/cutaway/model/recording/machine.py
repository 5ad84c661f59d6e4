"""A copy of the recorded process, kept up to date from what kernel/recorder/records.c sends."""

import bisect
import functools
import re
import struct
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from ..data import PAGE_SIZE, WORD, frame_in, slot_in
from ..errors import Unknown, Unreadable
from ..target import Target
from .data import PageTables

ENTRIES = PAGE_SIZE // WORD  # of a page table; this number also stands for the directory
TABLE_SPAN = ENTRIES * PAGE_SIZE
ZEROS = bytes(PAGE_SIZE)
TWO_WORDS, RECORD = struct.Struct("<II"), struct.Struct("<14I")
DIFFERENCE = re.compile(rb"[^\0]+")
FPU_REGISTERS = {**{f"st{index}": (16 * index, 10) for index in range(8)},
                 **{f"xmm{index}": (128 + 16 * index, 16) for index in range(8)}}

RecordKind = IntEnum("RecordKind", "NOTE STOP QUESTION FAULT SIGNAL PAUSE FORK THREAD_END END EXEC")


class Record(NamedTuple):
    kind: int
    detail: int  # a signal, or a child's pid
    pid: int
    thread: int  # its number in its process, from 1
    eax: int
    ecx: int
    edx: int
    ebx: int
    esp: int
    ebp: int
    esi: int
    edi: int
    eip: int
    eflags: int

    def register(self, name: str) -> int:
        number: int = getattr(self, name)
        return number

    @property
    def registers(self) -> tuple[int, ...]:
        return self[4:]


def records_in(message: bytes) -> list[Record]:
    return list(map(Record._make, RECORD.iter_unpack(message)))


@functools.lru_cache(maxsize=1024)
def entries_of(table: bytes) -> dict[int, int]:
    """Those that are not 0, by their indexes."""
    return {index: entry for index, entry in enumerate(struct.unpack(f"<{ENTRIES}I", table))
            if entry}


def _runs(tables: PageTables, is_wanted: Callable[[int], object]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for number, table in sorted(tables.tables.items()):
        for index, entry in entries_of(table).items():
            if is_wanted(entry):
                page = number * TABLE_SPAN + index * PAGE_SIZE
                runs.append((runs.pop()[0] if runs and runs[-1][1] == page else page,
                             page + PAGE_SIZE))
    return runs


def resident_runs(tables: PageTables) -> list[tuple[int, int]]:
    """The pages that have a frame, other than the frame of zeros."""
    return _runs(tables, lambda entry: frame_in(entry) not in (0, tables.zero_frame))


def swapped_runs(tables: PageTables) -> list[tuple[int, int]]:
    return _runs(tables, slot_in)


class RecordedMachine(Target):
    def __init__(self, contents_of: Callable[[str], bytes | None]) -> None:
        """CONTENTS_OF gives the files that the machine booted with."""
        self._contents_of = contents_of
        self.record = Record._make([0] * len(Record._fields))
        self.tables = PageTables(0, ZEROS, {}, 0)
        self.map_is_new = False
        self._changes: list[tuple[int, int]] = []
        self._fpu = b""
        self._map: Any = {"regions": []}
        self._pages: dict[int, bytes] = {}
        self._watched: dict[int, bytes] = {}

    def forked(self) -> "RecordedMachine":
        """Its child, whose first stop then shows only what differs."""
        child = RecordedMachine(self._contents_of)
        child.tables, child._pages = self.tables, dict(self._pages)
        return child

    # Taking the kernel's messages. Those of one stop come in this order.

    def take_map(self, map: Any) -> None:
        self._map, self.map_is_new = map, True
        # These were only watched. They come again if they still are.
        self._watched = {page: self._pages.pop(page) for page in list(self._pages)
                         if not self.tables.entry(page)}

    def take_table(self, message: bytes) -> None:
        (index, frame), table = TWO_WORDS.unpack_from(message), message[TWO_WORDS.size:]
        if index != ENTRIES:
            self._replace_table(index, table)
            return
        for gone in self.tables.tables.keys() - entries_of(table).keys():
            self._replace_table(gone, ZEROS)
        if table != self.tables.directory:
            self.tables = replace(self.tables, directory_frame=frame, directory=table)

    def take_page(self, message: bytes) -> None:
        (page, entry), contents = TWO_WORDS.unpack_from(message), message[TWO_WORDS.size:]
        if entry and not contents and not self.tables.zero_frame:
            self.tables = replace(self.tables, zero_frame=entry - entry % PAGE_SIZE)
        if entry != self.tables.entry(page):
            table = bytearray(self.tables.tables.get(page // TABLE_SPAN, ZEROS))
            struct.pack_into("<I", table, page % TABLE_SPAN // PAGE_SIZE * WORD, entry)
            self._replace_table(page // TABLE_SPAN, bytes(table))
        self._replace_page(page, contents or ZEROS)

    def take_stop(self, message: bytes) -> list[tuple[int, int]]:
        """Gives the runs of bytes that differ from the stop before."""
        self.record, self._fpu = Record._make(RECORD.unpack_from(message)), message[RECORD.size:]
        changes, self._changes = self._changes, []
        return changes

    def _replace_table(self, index: int, table: bytes) -> None:
        old = self.tables.tables.get(index, ZEROS)
        if table != old:
            for gone in entries_of(old).keys() - entries_of(table).keys():
                self._pages.pop(index * TABLE_SPAN + gone * PAGE_SIZE, None)
            self.tables = replace(self.tables, tables={**self.tables.tables, index: table})

    def _replace_page(self, page: int, contents: bytes) -> None:
        old = self._pages.get(page) or self._untouched(page) or self._watched.get(page) or contents
        self._pages[page] = contents
        if old != contents:
            flipped = int.from_bytes(old, "little") ^ int.from_bytes(contents, "little")
            low = ((flipped & -flipped).bit_length() - 1) // 8
            flipped >>= 8 * low
            runs = DIFFERENCE.finditer(flipped.to_bytes((flipped.bit_length() + 7) // 8, "little"))
            self._changes += [(page + low + run.start(), page + low + run.end()) for run in runs]

    def _untouched(self, page: int) -> bytes | None:
        """What a page holds that the kernel has not sent. None if that is not known."""
        regions = self._map["regions"]
        index = bisect.bisect_right(regions, page, key=lambda region: int(region["start"])) - 1
        if index < 0 or page >= (region := regions[index])["end"] or region["permissions"] == "---":
            return None
        if not region["name"] and not region["shared"]:
            return ZEROS
        file = None if region["kind"] == "mapping" else self._contents_of(region["name"])
        offset = region["offset"] + page - region["start"]
        return file[offset:offset + PAGE_SIZE].ljust(PAGE_SIZE, b"\0") if file else None

    # Being a target.

    def register(self, name: str) -> int:
        if name in FPU_REGISTERS:
            offset, size = FPU_REGISTERS[name]
            return int.from_bytes(self._fpu[offset:offset + size], "little")
        if name not in Record._fields:
            raise Unknown
        return self.record.register(name)

    def read(self, address: int, size: int) -> bytes:
        offset = address % PAGE_SIZE
        page = self._pages.get(address - offset) or self._untouched(address - offset)
        if page is None and size > 0:
            raise Unreadable(address)
        if page is None or offset + size <= PAGE_SIZE:
            return (page or b"")[offset:offset + max(size, 0)]
        end = address + size
        return page[offset:] + b"".join(self.read(at, min(PAGE_SIZE, end - at)) for at in
                                        range(address - offset + PAGE_SIZE, end, PAGE_SIZE))

    def ask(self, request: str) -> Any:
        assert request == "memory"
        return self._map

    def file(self, path: str) -> bytes | None:
        return self._contents_of(path)
