"""The page heap (lib/heap/page.h), which remembers who allocated and freed each block."""

import struct
from collections.abc import Iterator

from ..data import PAGE_SIZE, WORD
from ..facts import Fact
from ..objects import Object
from ..state import State
from .data import Block, CallSite, HeapNote, Piece
from .reader import Budget, Reader, call_site

UNUSED, LIVE, FREED = range(3)
FILLER = 0xA5
FILLER_BEFORE = 64

# struct page_record, up to its two call stacks.
RECORD = struct.Struct("<6I")


class PageReader(Reader):
    name = "page"

    def __init__(self, state: State, records: Object) -> None:
        super().__init__(state)
        self.records, self.count = records, int(records["records"])
        self.owners = int(records["tables"])
        first = records["tables"]["record"][0]
        self.table, self.record_size = first.address or 0, first.size
        self.passed_limit = int(records["live_limit"]) if records["has_passed_limit"] else None
        self._sites: dict[tuple[int, ...], CallSite | None] = {}

    def walk(self) -> Iterator[Piece]:
        if unguarded := int(self.records["unguarded"]):
            self.notes.append(Fact(HeapNote.UNGUARDED, limit=self.passed_limit, count=unguarded))
        if not self.count:
            return  # newer GDBs refuse to read no bytes
        # Not chunk by chunk: there may be megabytes of them.
        table = self.state.target.read(self.table + self.record_size, self.count * self.record_size)
        blocks = filter(None, (self._block(table[at:at + self.record_size])
                               for at in range(0, len(table), self.record_size)))
        yield from sorted(blocks, key=lambda block: block.start)

    def owner_of(self, address: int) -> Block | None:
        """The block whose pages, guard included, hold ADDRESS."""
        if not self.count or not 0 <= address < 1 << 32:
            return None
        entry = self.memory.read(self.owners + address // PAGE_SIZE * 2, 2)
        index = int.from_bytes(entry, "little")
        if not index:
            return None
        record = self.table + index * self.record_size
        return self._block(self.memory.read(record, self.record_size))

    def block_at(self, address: int, budget: Budget) -> Block | None:
        block = self.owner_of(address)
        return block if block and 0 <= address - block.address < max(block.size, 1) else None

    def overwritten_filler(self, block: Block) -> list[int]:
        """The offsets, from the start of a live block, of the filler's changed bytes."""
        end = block.address + block.size
        around = [*range(max(block.start, block.address - FILLER_BEFORE), block.address),
                  *range(end, end + -end % PAGE_SIZE)]
        return [at - block.address for at in around if self.memory.read(at, 1)[0] != FILLER]

    def _block(self, record: bytes) -> Block | None:
        status, pointer, size, start, length, _ = RECORD.unpack_from(record)
        if status == UNUSED:
            return None
        stacks = struct.unpack_from(f"<{(len(record) - RECORD.size) // WORD}I", record, RECORD.size)
        allocated, freed = stacks[:len(stacks) // 2], stacks[len(stacks) // 2:]
        for stack in {allocated, freed} - self._sites.keys():
            self._sites[stack] = self._site(stack)
        return Block(pointer, size, status == LIVE, start, start + length,
                     allocated=self._sites[allocated], freed=self._sites[freed])

    def _site(self, stack: tuple[int, ...]) -> CallSite | None:
        """glibc keeps a block with each thread's stack, for the next thread. That is no leak."""
        files = self.state.files
        names = (files.function_name(address - 1) for address in stack if address)
        return None if "_dl_allocate_tls" in names else call_site(files, stack)
