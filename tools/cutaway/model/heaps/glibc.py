"""glibc's heap. The library has no debug information, so this relies on its layout:

    | previous size | size, flags | the program's bytes ...

A chunk is known to be free by a flag in the next chunk. Those that wait in the tcache or in a
fast bin keep the flag of a used chunk, and are found by following those lists.

The main arena lies below the break. Threads get further arenas, in mappings.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from ..data import PAGE_SIZE, WORD
from ..facts import Fact
from .data import Block, Chain, ChainName, Damage, HeapNote, Piece, Remark, Reserved
from .glibc_records import (MAPPING_ALIGNMENT, MAPPINGS_ARENA, MAPPINGS_PREVIOUS, MAPPINGS_SIZE,
                            TOP_TO_END, Arena, Tcache, find_arenas, find_tcaches, mapping_of)
from .reader import ALIGNMENT, Budget, Reader, WalkEnds, damaged, follow

PREVIOUS_IN_USE = 1
CHUNK_HEADER = 2 * WORD
FENCE = 8  # the size of the chunks that close a stretch that cannot grow


@dataclass
class Stretch:
    """Chunks that lie one after another. FIRST and TOP are addresses of their bytes."""

    first: int
    top: int | None  # None if its arena has gone on in another mapping
    end: int
    mapping: int | None = None

    def has_chunk(self, address: int) -> bool:
        return self.first <= address < (self.top or self.end)


class GlibcReader(Reader):
    name = "glibc"
    _has_lost_mappings = False

    @cached_property
    def arenas(self) -> list[Arena]:
        return find_arenas(self.state)

    @property
    def arena(self) -> Arena | None:
        """The main one."""
        return self.arenas[0] if self.arenas else None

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
    def stretches(self) -> list[Stretch]:
        main = [Stretch(self.first, self.top, self.state.map.break_end)] if self.first else []
        others = [each for arena in self.arenas[1:] for each in self._mappings_of(arena)]
        return sorted(main + others, key=lambda stretch: stretch.first)

    def _mappings_of(self, arena: Arena) -> Iterator[Stretch]:
        word = self.memory.word
        top = word(arena.top_field) + CHUNK_HEADER
        mappings, is_broken = follow(
            mapping_of(top), lambda at: word(at + MAPPINGS_PREVIOUS),
            lambda at: at == mapping_of(at) and word(at + MAPPINGS_ARENA) == arena.address
            and word(at + MAPPINGS_SIZE) <= MAPPING_ALIGNMENT)
        self._has_lost_mappings |= is_broken
        for mapping in mappings[:len(mappings) - is_broken]:
            first = CHUNK_HEADER + (arena.top_field + TOP_TO_END
                                    if mapping == mapping_of(arena.address)
                                    else mapping + arena.address % MAPPING_ALIGNMENT)
            yield Stretch(first + -first % ALIGNMENT, top if mapping == mappings[0] else None,
                          mapping + word(mapping + MAPPINGS_SIZE), mapping)

    @cached_property
    def tcaches(self) -> dict[int, Tcache]:
        found = find_tcaches(self.state, self.arenas, self._is_chunk) if self.arenas else []
        return {each.address: each for each in found}

    def block_at(self, address: int, budget: Budget) -> Block | None:
        is_inside = any(each.has_chunk(address) or 0 < each.first - address <= WORD
                        for each in self.stretches)
        return super().block_at(address, budget) if is_inside else None

    def walk(self) -> Iterator[Piece]:
        if not self.arena and self.state.map.break_end == self.state.map.break_start:
            self.notes.append(Fact(HeapNote.NO_MALLOC))
            return
        if not self.arena or self.size and any(not each.lists for each in self.tcaches.values()):
            raise WalkEnds(Fact(HeapNote.NOT_RECOGNISED))
        self.notes.append(Fact(HeapNote.GLIBC_LIMITS))
        if not self.size:
            return
        if not self.top:
            raise WalkEnds(Fact(HeapNote.NOT_BELOW_BREAK))
        if not self.first:
            raise damaged(Damage.ARENA)
        waiting = {at: chain.name for chain in self._quick_lists for at in chain.addresses}
        for stretch in self.stretches:
            yield from self._walk_stretch(stretch, waiting)
        if self._has_lost_mappings:
            raise damaged(Damage.ARENA)

    def _walk_stretch(self, stretch: Stretch, waiting: dict[int, Fact]) -> Iterator[Piece]:
        address, limit = stretch.first, stretch.top or stretch.end
        if stretch.mapping:
            yield Reserved(stretch.mapping, address - WORD, "records")
        while address != stretch.top:
            header = self.memory.word(address - WORD)
            size = header & ~7
            if size == FENCE and not stretch.top:
                yield Reserved(address - WORD, stretch.end, "records")
                return
            if size == FENCE and not stretch.mapping:
                raise WalkEnds(Fact(HeapNote.BREAK_MOVED))
            if size % ALIGNMENT or not 0 < size <= limit - address:
                raise damaged(Damage.HEADER, address=address - WORD, header=header)
            yield self._chunk(address, size, waiting.get(address))
            address += size
        header = self.memory.word(address - WORD)
        end = address - CHUNK_HEADER + (header & ~7)
        if not address <= end <= stretch.end:
            raise damaged(Damage.HEADER, address=address - WORD, header=header)
        yield Reserved(address - WORD, end, "top")

    def _chunk(self, address: int, size: int, waits_in: Fact | None) -> Piece:
        start, end = address - WORD, address - WORD + size
        if address in self.tcaches:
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

        heads = [(ChainName.TCACHE, 0, at) for each in self.tcaches.values()
                 for at in each.lists or ()]
        heads += [(ChainName.FAST_BIN, CHUNK_HEADER, at) for each in self.arenas
                  for at in each.fast_bins]
        chains = []
        for kind, skip, at in heads:
            if self._is_chunk(head := self.memory.word(at) + skip):
                size = (self.memory.word(head - WORD) & ~7) - WORD
                links = follow(head, partial(after, skip=skip), self._is_chunk)
                chains.append(Chain(Fact(kind, size=size), *links))
        return chains

    def _is_chunk(self, address: int) -> bool:
        return address % ALIGNMENT == 0 and any(each.has_chunk(address) for each in self.stretches)

    def chains(self) -> list[Chain]:
        return self._quick_lists
