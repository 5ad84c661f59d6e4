"""Slabs (lib/heap/slab.h), and the two heaps that have them: pool and composite."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import gdb

from ..data import PAGE_SIZE, WORD
from ..heap_data import Block, Chain, Piece, Reserved, Slab
from ..text import address_text
from .lists import free_chain, tagged_blocks
from .reader import ALIGNMENT, Damaged, Reader, elements, variable

if TYPE_CHECKING:
    from ..snapshot import Snapshot

SLOT_BYTES = 4064  # the slab's record follows them
POOL_BITMAP_FROM = 128


class SlabReader(Reader):
    slab_pointer: gdb.Type

    def slab(self, start: int, bitmap_from: int = PAGE_SIZE) -> Slab:
        record = self.record(self.slab_pointer, start + SLOT_BYTES)
        size = int(record["slot_size"])
        if not size or size % ALIGNMENT or int(record["capacity"]) != SLOT_BYTES // size:
            raise Damaged(f"the slab at {address_text(start)} claims slots of {size} bytes")
        addresses = range(start, start + SLOT_BYTES - size + 1, size)
        slots = [Block(address, size, True, address, address + size) for address in addresses]
        if size >= bitmap_from:
            for index, slot in enumerate(slots):
                slot.used = bool(int(record["map"]) >> index & 1)
            return Slab(start, start + PAGE_SIZE, size, "bitmap", slots)

        free = self.follow("", int(record["free"]), self.memory.word, addresses.__contains__)
        if free.is_broken:
            self.notes.append(f"The free list of the slab at {address_text(start)} is broken, as "
                              "by a write to a freed slot: some free slots may be drawn as used.")
        listed, untouched = set(free.addresses), int(record["untouched"])
        for slot in slots:
            slot.used = slot.address not in listed and slot.address < untouched
            slot.links = {"next": self.memory.word(slot.address)} if slot.address in listed else {}
        return Slab(start, start + PAGE_SIZE, size, "list", slots)

    def slab_chain(self, name: str, head: gdb.Value) -> Chain:
        chain = self.follow(name, int(head), lambda at: int(self.record(head.type, at)["next"]),
                            lambda address: address % PAGE_SIZE == SLOT_BYTES)
        chain.addresses = [address - address % PAGE_SIZE for address in chain.addresses]
        return chain

    @cached_property
    def _mapped(self) -> list[Block]:
        head = variable("mapped_blocks")
        assert head is not None
        pointer = head.type
        chain = self.follow("", int(head), lambda at: int(self.record(pointer, at)["next"]),
                            lambda at: at % ALIGNMENT == 0 and self.memory.is_readable(at))
        if chain.is_broken:
            self.notes.append("The list of mapped blocks is broken: some are not drawn.")
        blocks = []
        for at in sorted(chain.addresses[:-1] if chain.is_broken else chain.addresses):
            record = self.record(pointer, at)
            address = at + record.type.sizeof
            start = address - int(record["offset"])
            end = start + int(record["length"])
            blocks.append(Block(address, end - address, True, start, end,
                                remark="a mapping of its own"))
        return blocks

    def block_at(self, address: int) -> Block | None:
        """A mapped block is found without a walk of the data segment."""
        if address >= self.snapshot.map.break_end:
            return next((b for b in self._mapped if b.start <= address < b.end), None)
        return super().block_at(address)


class PoolReader(SlabReader):
    name = "pool"

    def __init__(self, snapshot: "Snapshot", state: gdb.Value) -> None:
        super().__init__(snapshot)
        self.state, self.slab_pointer = state, state["empty"].type

    @cached_property
    def _chains(self) -> list[Chain]:
        sizes = variable("pool_sizes")
        assert sizes is not None
        chains = [self.slab_chain(f"{int(size)}-byte pool, {which} slabs", pool[which])
                  for size, pool in zip(elements(sizes), elements(self.state["pool"]))
                  for which in ("open", "full")]
        return [*chains, self.slab_chain("empty slabs", self.state["empty"])]

    def walk(self) -> Iterator[Piece]:
        listed = {address for chain in self._chains for address in chain.addresses}
        for start in range(int(self.state["start"]), int(self.state["end"]), PAGE_SIZE):
            if start in listed:
                yield self.slab(start, POOL_BITMAP_FROM)
        yield from self._mapped

    def chains(self) -> list[Chain]:
        return [chain for chain in self._chains if chain.addresses]


class CompositeReader(SlabReader):
    name = "composite"

    def __init__(self, snapshot: "Snapshot", state: gdb.Value) -> None:
        super().__init__(snapshot)
        bins = variable("bins_state")
        assert bins is not None
        self.state, self.bins, self.slab_pointer = state, bins, state["open"][0].type
        self.first, self.top = int(bins["first"]), int(bins["top"])

    def walk(self) -> Iterator[Piece]:
        table, first_page = int(self.state["is_slab"]), int(self.state["first_page"])
        pages = range(first_page, first_page + int(self.state["pages"]))
        spares = set(map(int, elements(self.state["spare"])))
        for piece in tagged_blocks(self, self.first, self.top):
            page, offset = divmod(piece.start + WORD, PAGE_SIZE)
            if isinstance(piece, Block) and piece.start in spares:
                piece.used, piece.remark = False, "kept as the spare of its size"
                yield piece
            elif not offset and page in pages and self.memory.read(table + page - first_page, 1)[0]:
                slab = self.slab(page * PAGE_SIZE)
                slab.end = piece.end
                yield slab
            else:
                yield piece
        if self.top:
            yield Reserved(self.top, int(self.bins["limit"]), "top")
        yield from self._mapped

    def chains(self) -> list[Chain]:
        chains = [self.slab_chain(f"{(index + 1) * ALIGNMENT}-byte pool, open slabs", head)
                  for index, head in enumerate(elements(self.state["open"]))]
        for index, head in enumerate(elements(self.bins["bin"])):
            smallest = (2 + index % 2) * 8 << index // 2
            chains.append(free_chain(self, f"bin from {smallest:,} bytes", int(head),
                                     self.first, self.top))
        return [chain for chain in chains if chain.addresses]
