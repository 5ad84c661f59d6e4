"""Slabs (lib/heap/slab.h), and the two heaps that have them: pool and composite."""

from collections.abc import Iterator
from functools import cached_property

from ..binary.types import Type
from ..data import PAGE_SIZE, WORD
from ..facts import Fact
from ..objects import Object
from ..state import State
from .data import Block, Chain, ChainName, Damage, HeapNote, Piece, Remark, Reserved, Slab
from .lists import free_chain, tagged_blocks
from .reader import ALIGNMENT, Budget, Reader, damaged, follow

SLOT_BYTES = 4064  # the slab's record follows them
POOL_BITMAP_FROM = 128


def _record(pointer: Object, address: int) -> Object:
    """What a pointer of this type would find at ADDRESS."""
    return pointer.at(address, pointer.type.bare.target)


class SlabReader(Reader):
    slab_pointer: Type

    def slab(self, start: int, bitmap_from: int = PAGE_SIZE) -> Slab:
        record = Object(self.memory, self.slab_pointer.bare.target, start + SLOT_BYTES)
        size = int(record["slot_size"])
        if not size or size % ALIGNMENT or int(record["capacity"]) != SLOT_BYTES // size:
            raise damaged(Damage.SLAB, address=start, size=size)
        addresses = range(start, start + SLOT_BYTES - size + 1, size)
        slots = [Block(address, size, True, address, address + size) for address in addresses]
        if size >= bitmap_from:
            for index, slot in enumerate(slots):
                slot.used = bool(int(record["map"]) >> index & 1)
            return Slab(start, start + PAGE_SIZE, size, "bitmap", slots)

        free, is_broken = follow(int(record["free"]), self.memory.word, addresses.__contains__)
        if is_broken:
            self.notes.append(Fact(HeapNote.SLAB_LIST_BROKEN, address=start))
        listed, untouched = set(free), int(record["untouched"])
        for slot in slots:
            slot.used = slot.address not in listed and slot.address < untouched
            slot.links = {"next": self.memory.word(slot.address)} if slot.address in listed else {}
        return Slab(start, start + PAGE_SIZE, size, "list", slots)

    def slab_chain(self, name: Fact, head: Object) -> Chain:
        slabs, is_broken = follow(int(head), lambda at: int(_record(head, at)["next"]),
                                  lambda address: address % PAGE_SIZE == SLOT_BYTES)
        return Chain(name, [address - address % PAGE_SIZE for address in slabs], is_broken)

    @cached_property
    def _mapped(self) -> list[Block]:
        head = self.variable("mapped_blocks")
        listed, is_broken = follow(int(head), lambda at: int(_record(head, at)["next"]),
                                   lambda at: at % ALIGNMENT == 0 and self.memory.is_readable(at))
        if is_broken:
            self.notes.append(Fact(HeapNote.MAPPED_LIST_BROKEN))
        blocks = []
        for at in sorted(listed[:-1] if is_broken else listed):
            record = _record(head, at)
            address = at + record.size
            start = address - int(record["offset"])
            end = start + int(record["length"])
            blocks.append(Block(address, end - address, True, start, end,
                                remark=Fact(Remark.OWN_MAPPING)))
        return blocks

    def block_at(self, address: int, budget: Budget) -> Block | None:
        """A mapped block is found without a walk of the data segment."""
        if address >= self.state.map.break_end:
            return next((b for b in self._mapped if b.start <= address < b.end), None)
        return super().block_at(address, budget)


class PoolReader(SlabReader):
    name = "pool"

    def __init__(self, state: State, records: Object) -> None:
        super().__init__(state)
        self.records, self.slab_pointer = records, records["empty"].type

    @cached_property
    def _chains(self) -> list[Chain]:
        sizes, pools = self.variable("pool_sizes").elements(), self.records["pool"].elements()
        chains = [self.slab_chain(Fact(ChainName.POOL, size=int(size), which=which), pool[which])
                  for size, pool in zip(sizes, pools) for which in ("open", "full")]
        return [*chains, self.slab_chain(Fact(ChainName.EMPTY_SLABS), self.records["empty"])]

    def walk(self) -> Iterator[Piece]:
        listed = {address for chain in self._chains for address in chain.addresses}
        for start in range(int(self.records["start"]), int(self.records["end"]), PAGE_SIZE):
            if start in listed:
                yield self.slab(start, POOL_BITMAP_FROM)
        yield from self._mapped

    def chains(self) -> list[Chain]:
        return [chain for chain in self._chains if chain.addresses]


class CompositeReader(SlabReader):
    name = "composite"

    def __init__(self, state: State, records: Object) -> None:
        super().__init__(state)
        bins = self.variable("bins_state")
        self.records, self.bins, self.slab_pointer = records, bins, records["open"][0].type
        self.first, self.top = int(bins["first"]), int(bins["top"])

    def walk(self) -> Iterator[Piece]:
        table, first_page = int(self.records["is_slab"]), int(self.records["first_page"])
        pages = range(first_page, first_page + int(self.records["pages"]))
        spares = set(map(int, self.records["spare"].elements()))
        for piece in tagged_blocks(self, self.first, self.top):
            page, offset = divmod(piece.start + WORD, PAGE_SIZE)
            if isinstance(piece, Block) and piece.start in spares:
                piece.used, piece.remark = False, Fact(Remark.SPARE)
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
        chains = [self.slab_chain(Fact(ChainName.POOL, size=size * ALIGNMENT, which="open"), head)
                  for size, head in enumerate(self.records["open"].elements(), 1)]
        for index, head in enumerate(self.bins["bin"].elements()):
            smallest = (2 + index % 2) * 8 << index // 2
            chains.append(free_chain(self, Fact(ChainName.BIN, size=smallest), int(head),
                                     self.first, self.top))
        return [chain for chain in chains if chain.addresses]
