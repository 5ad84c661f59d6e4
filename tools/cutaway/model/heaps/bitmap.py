"""The bitmap heap (lib/heap/bitmap.h)."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import gdb

from ..data import WORD
from ..heap_data import Bitmap, Block, Piece
from ..text import address_text, counted
from .reader import Damaged, Reader

if TYPE_CHECKING:
    from ..snapshot import Snapshot

BLOCK_SIZE = 128
PER_WORD = 16
LETTERS_OF_BYTE = ["".join(".b?H"[byte >> shift & 3] for shift in (0, 2, 4, 6))
                   for byte in range(256)]


class BitmapReader(Reader):
    name = "bitmap"

    def __init__(self, snapshot: "Snapshot", state: gdb.Value) -> None:
        super().__init__(snapshot)
        self.start, self.state = int(state["start"]), state["bitmap"]
        self.words = int(self.state["count"]) // PER_WORD

    @cached_property
    def marks(self) -> str:
        map, backup = (self.memory.read(int(self.state[copy]), self.words * WORD)
                       for copy in ("map", "backup"))
        if map != backup:
            self.notes.append("The map, drawn here, differs from its backup. When the heap next "
                              "reads that part, it will restore the damaged copy.")
        return "".join(LETTERS_OF_BYTE[byte] for byte in map)

    def walk(self) -> Iterator[Piece]:
        for run in re.finditer(r"Hb*|\.+|.", self.marks):
            start, end = (self.start + index * BLOCK_SIZE for index in run.span())
            if run[0][0] not in "H.":
                raise Damaged(f"the block at {address_text(start)} is in use, but has no head")
            yield Block(start, end - start, run[0][0] == "H", start, end,
                        remark=f"{counted(len(run[0]), 'block')} of the map, from {run.start()}")

    def bitmap(self) -> Bitmap:
        full = int(self.state["full"])
        bits = [bool(self.memory.word(full + word // 32 * WORD) >> word % 32 & 1)
                for word in range(self.words)]
        return Bitmap(int(self.state["map"]), self.start, BLOCK_SIZE, self.marks, bits,
                      int(self.state["repairs"]))
