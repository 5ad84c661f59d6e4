"""What the readers of all heaps share. A program may have overwritten any of what they read."""

import bisect
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import gdb

from ..heap_data import Bitmap, Block, Chain, Heap, Piece, blocks_in
from ..source_names import file_of
from ..text import address_text

if TYPE_CHECKING:
    from ..snapshot import Snapshot

ALIGNMENT = 16


class Damaged(Exception):
    """The heap's records make no sense from here on."""


class Unreadable(Exception):
    """The heap may be sound, but cannot be read from here on. The message says why."""


def variable(name: str) -> gdb.Value | None:
    """A variable of lib/heap, and not one that the program happens to call the same."""
    symbols = [symbol for anchor in gdb.lookup_static_symbols("cutaway_heap")
               for symbol in anchor.symtab.global_block()
               if symbol.name == name and symbol.addr_class == gdb.SYMBOL_LOC_STATIC]
    for symbol in [*symbols, gdb.lookup_global_symbol(name)]:
        if symbol is not None and is_heap_source(symbol.symtab):
            return symbol.value()
    return None


def is_heap_source(symtab: gdb.Symtab | None) -> bool:
    return symtab is not None and "lib/heap/" in file_of(symtab)


def elements(array: gdb.Value) -> list[gdb.Value]:
    return [array[index] for index in range(array.type.range()[1] + 1)]


class Reader:
    """Reads a heap in address order, and no further than it is asked to."""

    name: str

    def __init__(self, snapshot: "Snapshot") -> None:
        self.snapshot = snapshot
        self.memory = snapshot.memory
        self.notes: list[str] = []
        self._problem = ""
        self._walked: list[Piece] = []

    def walk(self) -> Iterator[Piece]:
        raise NotImplementedError

    def chains(self) -> list[Chain]:
        return []

    def bitmap(self) -> Bitmap | None:
        return None

    def block_at(self, address: int) -> Block | None:
        while not self._walked or self._walked[-1].end <= address:
            if not self.snapshot.may_search_heap() or not self._walk_on():
                return None
        piece = self._walked[bisect.bisect_right(self._walked, address, key=lambda p: p.end)]
        return next((b for b in blocks_in(piece) if b.start <= address < b.end), None)

    def heap(self) -> Heap:
        while self._walk_on():
            pass
        return Heap(self.name, self._walked, self.chains(), self.bitmap(), self.notes,
                    self._problem)

    @cached_property
    def _walker(self) -> Iterator[Piece]:
        return self.walk()

    def _walk_on(self) -> bool:
        try:
            self._walked.append(next(self._walker))
            return True
        except (Damaged, gdb.MemoryError) as error:
            self._problem = (f"The walk ends early: {error}. Either the program overwrote the "
                             "heap's records, or it is stopped in the middle of the allocator.")
        except Unreadable as error:
            self._problem = str(error)
        except StopIteration:
            pass
        return False

    def record(self, pointer_type: gdb.Type, address: int) -> gdb.Value:
        """The structure at ADDRESS, through the snapshot's cache."""
        type = pointer_type.target().strip_typedefs()
        return gdb.Value(self.memory.read(address, type.sizeof), type)

    def follow(self, name: str, head: int, after: Callable[[int], int],
               is_sensible: Callable[[int], bool]) -> Chain:
        seen: dict[int, None] = {}
        try:
            while head and head not in seen and is_sensible(head):
                seen[head] = None
                head = after(head)
        except gdb.MemoryError:
            pass
        return Chain(name, [*seen, head] if head else list(seen), is_broken=bool(head))


def bad_header(address: int, header: int) -> Damaged:
    return Damaged(f"the header at {address_text(address)} holds {header:#x}, which cannot be "
                   "a block's size")
