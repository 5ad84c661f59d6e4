"""glibc's main heap. The library has no debug information, so this relies on its layout:

    | previous size | size, flags | the program's bytes ...

A chunk is known to be free by a flag in the next chunk. Those that wait in the tcache or in a
fast bin keep the flag of a used chunk, and are found by following those lists.
"""

from collections.abc import Iterator
from functools import cached_property, partial

from ..data import PAGE_SIZE, WORD
from ..facts import Fact
from .data import Block, Chain, ChainName, Damage, HeapNote, Piece, Remark, Reserved
from .glibc_records import Arena, Tcache, find_arena, find_tcache
from .reader import ALIGNMENT, Budget, Reader, WalkEnds, damaged, follow

PREVIOUS_IN_USE = 1
CHUNK_HEADER = 2 * WORD
FENCE = 8  # the size of the chunks that close a stretch when other code has moved the break


class GlibcReader(Reader):
    name = "glibc"

    @cached_property
    def arena(self) -> Arena | None:
        return find_arena(self.state)

    @cached_property
    def size(self) -> int:
        """All that glibc has taken from the system for this heap."""
        return self.memory.word(self.arena.system_mem_field) if self.arena else 0

    @cached_property
    def top(self) -> int | None:
        """The address of the top chunk's bytes, once glibc has made a heap below the break."""
        top = self.memory.word(self.arena.top_field) + CHUNK_HEADER if self.arena else 0
        return top if self.state.map.break_start < top <= self.state.map.break_end else None

    @cached_property
    def first(self) -> int | None:
        """Other code may have moved the break first, as a static program does for its thread-local
        variables. So the start is counted back from the end, which the top chunk gives."""
        if not self.top:
            return None
        end = self.top - CHUNK_HEADER + (self.memory.word(self.top - WORD) & ~7)
        if end % PAGE_SIZE or end > self.state.map.break_end:  # its size is overwritten
            end = self.state.map.break_end
        start = end - self.size + CHUNK_HEADER
        start += -start % ALIGNMENT
        return start if self.state.map.break_start < start <= self.top else None

    @cached_property
    def tcache(self) -> Tcache | None:
        return find_tcache(self.state, self.arena, self._is_chunk) if self.arena else None

    def block_at(self, address: int, budget: Budget) -> Block | None:
        return super().block_at(address, budget) if address < (self.top or 0) else None

    def walk(self) -> Iterator[Piece]:
        if not self.arena and self.state.map.break_end == self.state.map.break_start:
            self.notes.append(Fact(HeapNote.NO_MALLOC))
            return
        if not self.arena or self.size and self.tcache and self.tcache.lists is None:
            raise WalkEnds(Fact(HeapNote.NOT_RECOGNISED))
        self.notes.append(Fact(HeapNote.GLIBC_LIMITS))
        if not self.size:
            return
        if not self.top:
            raise WalkEnds(Fact(HeapNote.NOT_BELOW_BREAK))
        if not self.first:
            raise damaged(Damage.ARENA)
        waiting = {at: chain.name for chain in self._quick_lists for at in chain.addresses}
        address = self.first
        while address < self.top:
            header = self.memory.word(address - WORD)
            size = header & ~7
            if size == FENCE:
                raise WalkEnds(Fact(HeapNote.BREAK_MOVED))
            if size % ALIGNMENT or not 0 < size <= self.top - address:
                raise damaged(Damage.HEADER, address=address - WORD, header=header)
            yield self._chunk(address, size, waiting.get(address))
            address += size
        header = self.memory.word(self.top - WORD)
        end = self.top - CHUNK_HEADER + (header & ~7)
        if not self.top <= end <= self.state.map.break_end:
            raise damaged(Damage.HEADER, address=self.top - WORD, header=header)
        yield Reserved(self.top - WORD, end, "top")

    def _chunk(self, address: int, size: int, waits_in: Fact | None) -> Piece:
        start, end = address - WORD, address - WORD + size
        if self.tcache and address == self.tcache.address:
            return Reserved(start, end, "records")
        block = Block(address, size - WORD, False, start, end)
        if waits_in:
            is_cached = waits_in.kind == ChainName.TCACHE
            block.remark = Fact(Remark.IN_TCACHE if is_cached else Remark.IN_FAST_BIN)
        elif self.memory.word(end) & PREVIOUS_IN_USE or not self._is_binned(address, size):
            block.used = True
        else:
            block.links = {"fd": self.memory.word(address) + CHUNK_HEADER,
                           "bk": self.memory.word(address + WORD) + CHUNK_HEADER}
        return block

    def _is_binned(self, address: int, size: int) -> bool:
        """An overrun may have cleared the flag, but a free chunk also repeats its size."""
        return self.memory.word(address - CHUNK_HEADER + size) == size

    @cached_property
    def _quick_lists(self) -> list[Chain]:
        """Their links are scrambled with the address where they lie."""
        def after(address: int, skip: int) -> int:
            link = self.memory.word(address) ^ address >> 12
            return link and link + skip

        if not self.first or not self.arena:
            return []
        heads = [(ChainName.TCACHE, 0, at) for at in self.tcache and self.tcache.lists or []]
        heads += [(ChainName.FAST_BIN, CHUNK_HEADER, at) for at in self.arena.fast_bins]
        chains = []
        for kind, skip, at in heads:
            if self._is_chunk(head := self.memory.word(at) + skip):
                size = (self.memory.word(head - WORD) & ~7) - WORD
                links = follow(head, partial(after, skip=skip), self._is_chunk)
                chains.append(Chain(Fact(kind, size=size), *links))
        return chains

    def _is_chunk(self, address: int) -> bool:
        return (self.first or 0) <= address < (self.top or 0) and address % ALIGNMENT == 0

    def chains(self) -> list[Chain]:
        return self._quick_lists
