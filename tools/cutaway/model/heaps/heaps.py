"""The heaps that a program has, each with the reader for its allocator."""

from functools import cached_property

from ..errors import Unknown
from ..state import State
from .bitmap import BitmapReader
from .checked import CheckedReader
from .data import Block, Heap
from .glibc import GlibcReader
from .lists import FreeListReader
from .page import PageReader
from .pools import CompositeReader, PoolReader
from .reader import Budget, Reader, variable

READERS = {"checked_heap": CheckedReader, "page_state": PageReader,
           "free_list_state": FreeListReader, "bitmap_state": BitmapReader,
           "pool_state": PoolReader, "composite_state": CompositeReader}


class Heaps:
    def __init__(self, state: State, search_steps: float) -> None:
        self._state = state
        self.budget = Budget(state.memory, search_steps)

    @cached_property
    def readers(self) -> list[Reader]:
        """Usually one. A program that includes the heaps' sources, as a lesson does, has more."""
        found: list[Reader] = [kind(self._state, records) for name, kind in READERS.items()
                               if (records := variable(self._state, name)) is not None]
        is_replaced = self._state.shadow or self._replaces_malloc()
        return found if is_replaced else [*found, GlibcReader(self._state)]

    def _replaces_malloc(self) -> bool:
        """With one of our heaps, or with an allocator of its own, whose layout is unknown."""
        files = self._state.files
        malloc = files.executable and files.executable.labels.address_of("malloc")
        line = files.line_at(malloc) if malloc else None
        return bool(line and line.file.is_own or variable(self._state, "cutaway_heap") is not None)

    @property
    def page_heap(self) -> PageReader | None:
        return next((reader for reader in self.readers if isinstance(reader, PageReader)), None)

    def block_at(self, address: int) -> Block | None:
        """The block, used or free, whose bytes or header hold ADDRESS."""
        try:
            found = (reader.block_at(address, self.budget) for reader in self.readers)
            return next(filter(None, found), None)
        except Unknown:
            return None

    def all(self) -> list[Heap]:
        """Those that hold any memory; or the first, if none does yet."""
        heaps = [reader.heap() for reader in self.readers]
        return [heap for heap in heaps if heap.pieces or heap.problem] or heaps[:1]
