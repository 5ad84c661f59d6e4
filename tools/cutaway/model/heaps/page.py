"""The page heap (lib/heap/page.h), which remembers who allocated and freed each block."""

import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING

import gdb

from .. import symbols
from ..data import PAGE_SIZE, WORD
from ..heap_data import Block, CallSite, Piece, SourcePlace
from ..source_names import file_of, path_of
from ..text import counted
from .reader import Reader, is_heap_source

if TYPE_CHECKING:
    from ..snapshot import Snapshot

UNUSED, LIVE, FREED = range(3)
FILLER = 0xA5
FILLER_BEFORE = 64

# struct page_record, up to its two call stacks.
RECORD = struct.Struct("<6I")


class PageReader(Reader):
    name = "page"

    def __init__(self, snapshot: "Snapshot", state: gdb.Value) -> None:
        super().__init__(snapshot)
        self.state, self.count = state, int(state["records"])
        self.owners = int(state["tables"])
        records = state["tables"].type.target()["record"]
        self.records = self.owners + records.bitpos // 8
        self.record_size = records.type.target().sizeof
        self.passed_limit = int(state["live_limit"]) if state["has_passed_limit"] else None

    def walk(self) -> Iterator[Piece]:
        if unguarded := int(self.state["unguarded"]):
            self.notes.append(f"Only {self.passed_limit:,} live blocks can be guarded. "
                              f"The composite heap holds {counted(unguarded, 'more block')}.")
        if not self.count:
            return  # newer GDBs refuse to read no bytes
        # In one request: there may be megabytes of them.
        records = gdb.selected_inferior().read_memory(self.records + self.record_size,
                                                      self.count * self.record_size).tobytes()
        blocks = filter(None, (_block(records[at:at + self.record_size])
                               for at in range(0, len(records), self.record_size)))
        yield from sorted(blocks, key=lambda block: block.start)

    def owner_of(self, address: int) -> Block | None:
        """The block whose pages, guard included, hold ADDRESS."""
        if not self.count or not 0 <= address < 1 << 32:
            return None
        entry = self.memory.read(self.owners + address // PAGE_SIZE * 2, 2)
        index = int.from_bytes(entry, "little")
        if not index:
            return None
        return _block(self.memory.read(self.records + index * self.record_size, self.record_size))

    def block_at(self, address: int) -> Block | None:
        block = self.owner_of(address)
        return block if block and 0 <= address - block.address < max(block.size, 1) else None

    def overwritten_filler(self, block: Block) -> list[int]:
        """The offsets, from the start of a live block, of the filler's changed bytes."""
        end = block.address + block.size
        around = [*range(max(block.start, block.address - FILLER_BEFORE), block.address),
                  *range(end, end + -end % PAGE_SIZE)]
        return [at - block.address for at in around if self.memory.read(at, 1)[0] != FILLER]


def _block(record: bytes) -> Block | None:
    status, pointer, size, start, length, _ = RECORD.unpack_from(record)
    if status == UNUSED:
        return None
    stacks = struct.unpack_from(f"<{(len(record) - RECORD.size) // WORD}I", record, RECORD.size)
    depth = len(stacks) // 2
    return Block(pointer, size, status == LIVE, start, start + length,
                 allocated=call_site(stacks[:depth]), freed=call_site(stacks[depth:]))


@symbols.per_program
def call_site(return_addresses: tuple[int, ...]) -> CallSite | None:
    """None if no call was recorded. Without debug information, a site has no places."""
    site = CallSite([], None)
    for pc in (address - 1 for address in return_addresses if address):
        line = gdb.find_pc_line(pc)
        name = symbols.function_name(pc)
        if symbols.is_own_source(line.symtab) and not is_heap_source(line.symtab):
            site.places.append(SourcePlace(name or "?", file_of(line.symtab), path_of(line.symtab),
                                           line.line))
        elif not site.places and not (is_heap_source(line.symtab) and "_" in (name or "")):
            # malloc or realloc will do, but not the heap's inner functions.
            site.through = name
    return site if return_addresses[0] else None
