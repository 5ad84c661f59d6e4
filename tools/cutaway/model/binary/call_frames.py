"""Call-frame information: where each instruction's caller has its registers (DWARF 5, 6.4)."""

import bisect
import io
import struct
from typing import Any

from elftools.dwarf.callframe import CallFrameInfo
from elftools.dwarf.constants import DW_CFA_GNU_args_size
from elftools.dwarf.structs import DWARFStructs

from ..data import WORD

STRUCTS = DWARFStructs(little_endian=True, dwarf_format=32, address_size=WORD)
HEAD = struct.Struct("<IIII")  # length, CIE, first address, bytes of code
PC_RELATIVE = 0x10

Row = dict[Any, Any]  # pyelftools' rules, for "cfa" and by the number of each saved register


class CallFrameTable:
    """One .eh_frame or .debug_frame. Decoding all of the C library's takes seconds, so the entries
    are only indexed here, and pyelftools decodes the few that are needed."""

    def __init__(self, contents: bytes, address: int, bias: int, is_eh_frame: bool) -> None:
        self._info = CallFrameInfo(io.BytesIO(contents), len(contents), address - bias, STRUCTS,
                                   for_eh_frame=is_eh_frame)
        self._bias = bias
        self._index: list[tuple[int, int, int]] = []
        at = 0
        while at + HEAD.size <= len(contents):
            length, common, start, size = HEAD.unpack_from(contents, at)
            if length and common != (0 if is_eh_frame else 0xFFFFFFFF):
                is_relative = is_eh_frame and self._is_relative(at + WORD - common)
                start = (start + (address + at + 2 * WORD if is_relative else bias)) % 2**32
                self._index.append((start, start + size, at))
            at += WORD + length
        self._index.sort()

    def _is_relative(self, offset: int) -> bool:
        encoding = self._info._parse_entry_at(offset).augmentation_dict.get("FDE_encoding", 0)
        return bool(encoding & PC_RELATIVE)

    def row_at(self, pc: int) -> Row | None:
        index = bisect.bisect_right(self._index, pc, key=lambda entry: entry[0]) - 1
        if index < 0 or pc >= self._index[index][1]:
            return None
        start, _, offset = self._index[index]
        entry = self._info._parse_entry_at(offset)
        # Only C++ exceptions need this instruction, and pyelftools 0.33 refuses it.
        entry.instructions = [each for each in entry.instructions
                              if each.opcode != DW_CFA_GNU_args_size]
        wanted = entry["initial_location"] + pc - start
        rows = [row for row in entry.get_decoded().table if row["pc"] <= wanted]
        return rows[-1] if rows else None
