"""The `heap` command."""

from collections.abc import Iterator

import gdb

from cutaway.model.snapshot import Snapshot
from cutaway.views.heap_listing import heap_lines
from .command import Command

MOST_ROWS = 40


class Heap(Command):
    """Draw the heap's blocks, used and free, with the allocator's own structure.
Usage: heap [all]

Lists the blocks from the lowest address up, each by the address that malloc returned and the bytes
that the program may use, and then the allocator's lists, bitmap or pools. Under --heap page it
gives the lines that allocated and freed each block. Without `all`, a long heap is abridged."""

    name = "heap"

    def lines(self, snapshot: Snapshot, argument: str) -> Iterator[str]:
        if argument not in ("", "all"):
            raise gdb.GdbError("Usage: heap [all]. To find one block, use: whereis POINTER")
        heaps = snapshot.heaps.all()
        if not heaps:
            raise gdb.GdbError("This program has a malloc of its own, whose layout is not known.")
        for index, heap in enumerate(heaps):
            if index:
                yield ""
            yield from heap_lines(heap, None if argument else MOST_ROWS)
