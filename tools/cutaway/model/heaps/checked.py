"""The heap of a program under --check (lib/check/heap.h)."""

import struct
from collections.abc import Iterator

from ..objects import Object
from ..state import State
from .data import Block, CallSite, Damage, Leak, Piece, Reach
from .reader import Budget, Reader, call_site, damaged

ARENA = 0x60000000
HEADER = struct.Struct("<IIHHB3x")
LIVE, FREED, FILLER = range(3)
SITES = 4096
REACHES: tuple[Reach, ...] = ("lost", "lost-with-other", "reachable")
BLOCK_HEADER, GRANULE = 0xFA, 8
NEARBY = 4096  # a header is looked for this far below an address, before the heap is walked


class CheckedReader(Reader):
    name = "checked"

    def __init__(self, state: State, records: Object) -> None:
        super().__init__(state)
        self.records, self.top = records, int(records["top"])
        self._sites: dict[int, CallSite | None] = {0: None}

    def walk(self) -> Iterator[Piece]:
        header = ARENA
        while header < self.top:
            block = self.block_behind(header)
            if not header < block.end <= self.top:
                raise damaged(Damage.HEADER, address=header, header=block.end - block.address)
            if HEADER.unpack(self.memory.read(header, HEADER.size))[-1] != FILLER:
                yield block
            header = block.end

    def block_at(self, address: int, budget: Budget) -> Block | None:
        shadow = self.state.shadow
        if not shadow or not ARENA <= address < self.top:
            return None
        marked = next((at for at in range(address - address % GRANULE, address - NEARBY, -GRANULE)
                       if shadow.mark(at) == BLOCK_HEADER), None)
        block = self.block_behind(marked - GRANULE) if marked else super().block_at(address, budget)
        return block if block and 0 <= address - block.address < max(block.size, 1) else None

    def block_behind(self, header: int) -> Block:
        size, room, allocated, freed, state = HEADER.unpack(self.memory.read(header, HEADER.size))
        start = header + HEADER.size
        return Block(start, size, state == LIVE, header, start + room,
                     allocated=self._site(allocated), freed=self._site(freed))

    def _site(self, index: int) -> CallSite | None:
        if index not in self._sites:
            record = self.records["sites"][index]
            site = call_site(self.state.files, tuple(map(int, record["returns"].elements())))
            if site:
                site.through = site.through or record["function"].string()
            self._sites[index] = site
        return self._sites[index]

    def leaks(self) -> list[Leak] | None:
        """None if the program did not end by exit, or by returning from main."""
        if not self.records["leaks_are_final"]:
            return None
        found = []
        for index in range(1, SITES if self.records["sites"] else 0):
            record = self.records["sites"][index]
            if not record["function"]:
                break
            for reach, blocks, size in zip(REACHES, record["blocks"].elements(),
                                           record["bytes"].elements()):
                if blocks and (site := self._site(index)):
                    found.append(Leak(site, int(blocks), int(size), reach))
        return found
