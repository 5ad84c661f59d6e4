"""The bitmap heap (lib/heap/bitmap.h)."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..data import WORD
from ..facts import Fact
from ..objects import Object
from ..state import State
from .data import Bitmap, Block, Damage, HeapNote, Piece, Remark
from .reader import Reader, damaged

BLOCK_SIZE = 128
PER_WORD = 16
LETTERS_OF_BYTE = ["".join(".b?H"[byte >> shift & 3] for shift in (0, 2, 4, 6))
                   for byte in range(256)]


class BitmapReader(Reader):
    name = "bitmap"

    def __init__(self, state: State, records: Object) -> None:
        super().__init__(state)
        self.start, self.records = int(records["start"]), records["bitmap"]
        self.words = int(self.records["count"]) // PER_WORD

    @cached_property
    def marks(self) -> str:
        map, backup = (self.memory.read(int(self.records[copy]), self.words * WORD)
                       for copy in ("map", "backup"))
        if map != backup:
            self.notes.append(Fact(HeapNote.BACKUP_DIFFERS))
        return "".join(LETTERS_OF_BYTE[byte] for byte in map)

    def walk(self) -> Iterator[Piece]:
        for run in re.finditer(r"Hb*|\.+|.", self.marks):
            start, end = (self.start + index * BLOCK_SIZE for index in run.span())
            if run[0][0] not in "H.":
                raise damaged(Damage.NO_HEAD, address=start)
            yield Block(start, end - start, run[0][0] == "H", start, end,
                        remark=Fact(Remark.IN_MAP, count=len(run[0]), first=run.start()))

    def bitmap(self) -> Bitmap:
        full = int(self.records["full"])
        bits = [bool(self.memory.word(full + word // 32 * WORD) >> word % 32 & 1)
                for word in range(self.words)]
        return Bitmap(int(self.records["map"]), self.start, BLOCK_SIZE, self.marks, bits,
                      int(self.records["repairs"]))
