"""The two tables in which a checked program describes its memory: see lib/check/check.h."""

from cutaway.base.shadow_layout import MARKS, UNSET_BITS, UNSET_BYTE
from .memory import Memory

GRANULE = 8
GUARDS = (0xCA, 0xCB, 0xF1, 0xF2, 0xF3, 0xF9)
DEAD_FRAME, KEPT_FRAME, ENDED_BLOCK, PAST_SIZE = 0xF5, 0xF6, 0xF8, 0xFC
NO_ONES = (*GUARDS, KEPT_FRAME, 0xFA, 0xFB, PAST_SIZE, 0xFD)  # no value lies there
LARGEST_READ = 1 << 16


class Shadow:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def mark(self, address: int) -> int:
        return self._memory.read(MARKS + address // GRANULE, 1)[0]

    def runs(self, start: int, end: int, marks: tuple[int, ...]) -> list[range]:
        """The stretches between START and END that have one of MARKS. Of a large one, only the two
        ends are read."""
        if end - start > LARGEST_READ:
            return [*self.runs(start, start + LARGEST_READ // 2, marks),
                    *self.runs(end - LARGEST_READ // 2, end, marks)]
        found: list[range] = []
        for at in range(start - start % GRANULE, end, GRANULE):
            mark = self.mark(at)
            is_tail = 0 < mark < GRANULE and self.mark(at + GRANULE) in marks
            if mark in marks or is_tail:
                low = found.pop().start if found and found[-1].stop == at else at + mark * is_tail
                found.append(range(max(low, start), min(at + GRANULE, end)))
        return list(filter(None, found))

    def is_unset(self, address: int, size: int = 1) -> bool:
        """All of these bytes have never been set."""
        return size > 0 and all(
            self._memory.read(at, 1)[0] == UNSET_BYTE
            and self._memory.read(UNSET_BITS + at // 4, 1)[0] >> at % 4 & 1
            for at in range(address, address + min(size, LARGEST_READ)))
