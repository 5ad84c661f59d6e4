"""glibc's main heap. The library has no debug information, so this relies on its layout:

    | previous size | size, flags | the program's bytes ...

A chunk is known to be free by a flag in the next chunk. Those that wait in the tcache or in a
fast bin keep the flag of a used chunk, and are found by following those lists.
"""

import itertools
from collections.abc import Iterator
from functools import cached_property, partial

from ..data import WORD
from ..heap_data import Block, Chain, Piece, Reserved
from .reader import ALIGNMENT, Damaged, Reader, bad_header

PREVIOUS_IN_USE = 1
CHUNK_HEADER = 2 * WORD
FENCE = 8  # the size of the chunks that close a stretch when other code has moved the break

# struct tcache_perthread_struct, which is the first chunk: 64 counts, then 64 lists.
TCACHE_HEADER, TCACHE_LISTS, TCACHE_BINS = 0x191, 128, 64

# Offsets in struct malloc_state.
ARENA_FAST_BINS, ARENA_TOP, ARENA_NEXT = 12, 56, 1096

# A static program's thread-local variables come before the first chunk.
FIRST_CHUNK_WITHIN = 1 << 20

LIMITS = ("glibc's chunks do not tell the size that was asked for, nor who asked. Blocks that it "
          "got by mmap (large ones, at first from 128 KB) are on no list, and are not drawn.")

_arenas_found: set[int] = set()  # at earlier stops; each is checked again before it is believed


class GlibcReader(Reader):
    name = "glibc"

    @cached_property
    def arena(self) -> int | None:
        """main_arena has no symbol in the shared library, but it points at itself."""
        writable = [region for region in self.snapshot.map.regions if "w" in region.permissions]
        regions = ([region for region in writable if "/libc.so" in region.name]
                   or [region for region in writable if region.kind == "data"])
        for region in regions:
            candidates = range(region.start, region.end - ARENA_NEXT, WORD)
            likely = [address for address in _arenas_found if address in candidates]
            for address in itertools.chain(likely, candidates):
                if self.memory.word(address + ARENA_NEXT) == address:
                    _arenas_found.add(address)
                    return address
        return None

    @cached_property
    def top(self) -> int | None:
        """The address of the top chunk's bytes, once glibc has made a heap."""
        top = self.memory.word(self.arena + ARENA_TOP) + CHUNK_HEADER if self.arena else 0
        return top if self.snapshot.map.break_start < top <= self.snapshot.map.break_end else None

    @cached_property
    def first(self) -> int | None:
        start = self.snapshot.map.break_start + CHUNK_HEADER
        start += -start % ALIGNMENT
        candidates = range(start, min(self.top or 0, start + FIRST_CHUNK_WITHIN), ALIGNMENT)
        return next((at for at in candidates if self.memory.word(at - WORD) == TCACHE_HEADER), None)

    def block_at(self, address: int) -> Block | None:
        return super().block_at(address) if address < (self.top or 0) else None

    def walk(self) -> Iterator[Piece]:
        self.notes.append(LIMITS)
        if not self.top:
            return
        if not self.first:
            raise Damaged("the first chunk, which holds the tcache, is not where it should be")
        waiting = {at: chain.name for chain in self._quick_lists for at in chain.addresses}
        address = self.first
        while address < self.top:
            header = self.memory.word(address - WORD)
            size = header & ~7
            if size == FENCE:
                self.notes.insert(0, "Other code moved the break, and the chunks beyond its memory "
                                     "cannot be found.")
                return
            if size % ALIGNMENT or not 0 < size <= self.top - address:
                raise bad_header(address - WORD, header)
            yield self._chunk(address, size, waiting.get(address))
            address += size
        header = self.memory.word(self.top - WORD)
        end = self.top - CHUNK_HEADER + (header & ~7)
        if not self.top <= end <= self.snapshot.map.break_end:
            raise bad_header(self.top - WORD, header)
        yield Reserved(self.top - WORD, end, "top")

    def _chunk(self, address: int, size: int, waits_in: str | None) -> Piece:
        start, end = address - WORD, address - WORD + size
        if address == self.first:
            return Reserved(start, end, "records")
        block = Block(address, size - WORD, False, start, end)
        if waits_in:
            block.remark = f"in the {waits_in.partition(',')[0]}"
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
        heads = [("tcache", 0, self.first + TCACHE_LISTS + WORD * index)
                 for index in range(TCACHE_BINS)]
        heads += [("fast bin", CHUNK_HEADER, at)
                  for at in range(self.arena + ARENA_FAST_BINS, self.arena + ARENA_TOP, WORD)]
        chains = []
        for kind, skip, at in heads:
            if self._is_chunk(head := self.memory.word(at) + skip):
                size = (self.memory.word(head - WORD) & ~7) - WORD
                chains.append(self.follow(f"{kind}, {size} bytes", head,
                                          partial(after, skip=skip), self._is_chunk))
        return chains

    def _is_chunk(self, address: int) -> bool:
        return (self.first or 0) < address < (self.top or 0) and address % ALIGNMENT == 0

    def chains(self) -> list[Chain]:
        return self._quick_lists
