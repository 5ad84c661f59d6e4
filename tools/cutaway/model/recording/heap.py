"""The heap's blocks. The allocator's records are walked again only when they have changed."""

import bisect
from dataclasses import replace
from operator import attrgetter

from .. import stdio
from ..data import HeapBlock
from ..facts import Fact
from ..heaps.data import Block, HeapNote, Reserved, blocks_in
from ..heaps.heaps import Heaps
from .data import HeapPieces
from .ledger import Ledger
from .moment import Moment

MOST_PIECES, MOST_BLOCKS = 200, 3000  # a larger heap is no longer walked
TOO_LARGE = Fact(HeapNote.TOO_LARGE)
ANY_BLOCK = "any block"  # a ground for the memo; so is ("block", ADDRESS)


class Heap:
    def __init__(self, moment: Moment) -> None:
        self.ledger = Ledger()
        self.is_large = False
        self.walked: dict[int, Block] = {}  # by address, in order
        self._moment = moment
        self._walk = self._view = HeapPieces("", [])
        self._blocks: list[Block] = []
        self._others: list[Block] | None = None  # those in the view that were not walked
        moment.block_at = self.block_at

    def update(self) -> set[int]:
        """Gives the addresses of the blocks that are new, or no longer as they were."""
        before, memo = self.walked, self._moment.memo
        if len(self._walk.pieces) > MOST_PIECES or len(before) > MOST_BLOCKS:
            self.is_large, walk = True, HeapPieces(self._walk.name, [], note=TOO_LARGE)
        else:
            walk = self._walk if self.is_large else memo.get("heap", self._walk_again)
        if walk is self._walk and not self.ledger.changed:
            return set()
        self._walk = walk
        self._blocks = [block for piece in walk.pieces for block in blocks_in(piece)]
        self.walked = {block.address: block for block in self._blocks}
        changed = {address for address in before.keys() | self.walked.keys()
                   if not _is_alike(before.get(address), self.walked.get(address))}
        changed_by_program = {each for each in self.ledger.changed if self.ledger.at(each)}
        self._correct_ledger()
        memo.forget([ANY_BLOCK, *(("block", each) for each in changed | self.ledger.changed)])
        self.ledger.changed, self._others = set(), None
        return changed_by_program | (set() if self.is_large else changed)

    def _walk_again(self) -> HeapPieces:
        found = Heaps(self._moment, float("inf")).all()
        # A block that is as it was stays the same object.
        pieces = [old if isinstance(piece, Block) and (old := self.walked.get(piece.address))
                  and old == piece else piece for heap in found for piece in heap.pieces]
        return HeapPieces(", ".join(heap.name for heap in found),
                          sorted(pieces, key=lambda piece: piece.start),
                          [chain for heap in found for chain in heap.chains],
                          next((heap.problem for heap in found if heap.problem), None),
                          stdio.buffers(self._moment))

    def _correct_ledger(self) -> None:
        for block in self._blocks:
            entry = self.ledger.at(block.address)
            if entry and block.used == bool(entry.freed):  # a library has reused or freed it
                self.ledger.forget(block.address)
            elif not entry and not block.used:
                self.ledger.types.pop(block.address, None)
        for piece in self._walk.pieces:
            if isinstance(piece, Reserved):
                self.ledger.types.pop(piece.start, None)

    def block_at(self, address: int) -> HeapBlock | None:
        index = bisect.bisect_right(self._blocks, address, key=lambda block: block.start) - 1
        block = self._blocks[index] if index >= 0 and address < self._blocks[index].end else None
        block = block or self._in_ledger(address)
        self._moment.memo.rests_on([("block", block.address) if block else ANY_BLOCK])
        return block

    def _in_ledger(self, address: int) -> Block | None:
        entry, region = self.ledger.containing(address), self._moment.region_at(address)
        if not entry or not region:
            return None
        # glibc gives a large block a mapping of its own, of which it keeps no list. A freed block
        # that has joined the top of the heap is on no list either.
        if self.is_large or region.kind == ("heap" if entry.freed else "mapping"):
            return Block(entry.address, entry.size, not entry.freed, entry.address,
                         entry.address + entry.size)
        return None

    def view(self, reached: list[HeapBlock]) -> HeapPieces:
        """REACHED are shown even if the walk has not found them."""
        others = {block.address: block for block in reached
                  if block.address not in self.walked and isinstance(block, Block)
                  and not any(piece.start <= block.address < piece.end
                              for piece in self._walk.pieces if isinstance(piece, Reserved))}
        if list(others.values()) != self._others:
            self._others = list(others.values())
            pieces = sorted(self._walk.pieces + list(self._others), key=attrgetter("start"))
            self._view = replace(
                self._walk, pieces=pieces,
                allocations={address: entry for address in [*self.walked, *others]
                             if (entry := self.ledger.at(address))})
        return self._view


def _is_alike(old: Block | None, new: Block | None) -> bool:
    return bool(old and new and (old.used, old.size) == (new.used, new.size))
