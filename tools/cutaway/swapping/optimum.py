"""Works out the fewest faults that any policy could have. mm/swap/references.c tells how the
kernel records a run for this, and why the result is exact."""

import heapq
import struct
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

RECORDING_POLICY = "references"
MESSAGE = struct.Struct("<4I")  # kernel/explain/swap_log.c

Kind = IntEnum("Kind", "JOINS LEAVES RESET", start=0)


class Recording:
    """A page is known by the time at which it first came in."""

    def __init__(self) -> None:
        self._in_frame: dict[int, int] = {}
        self._in_slot: dict[int, int] = {}
        self._arrivals: dict[int, int] = {}  # by time
        self._last_uses: dict[int, list[int]] = defaultdict(list)

    def take(self, message: bytes) -> None:
        kind, frame, slot, time = MESSAGE.unpack(message)
        if kind == Kind.JOINS:
            self._arrivals[time] = self._in_frame[frame] = self._in_slot.get(slot, time)
        elif kind == Kind.LEAVES and frame in self._in_frame:
            page = self._in_frame.pop(frame)
            self._last_uses[time].append(page)
            if slot:
                self._in_slot[slot] = page
        elif kind == Kind.RESET:
            self._arrivals.clear()

    @property
    def arrivals(self) -> int:
        return len(self._arrivals)

    def references(self) -> list[int]:
        return [each for time, page in self._arrivals.items()
                for each in (page, *self._last_uses.get(time, ()))]


def fewest_faults(references: Sequence[int], frames: int) -> int:
    """Belady's rule: evict the page whose next use is furthest away."""
    never = len(references)
    next_uses, upcoming = [never] * never, dict[int, int]()
    for time in reversed(range(never)):
        next_uses[time] = upcoming.get(references[time], never)
        upcoming[references[time]] = time

    faults, resident = 0, dict[int, int]()  # each page's next use
    furthest: list[tuple[int, int]] = []  # a heap, with entries that are out of date among them
    for page, next_use in zip(references, next_uses):
        if page not in resident:
            faults += 1
            while len(resident) >= frames:
                negated, victim = heapq.heappop(furthest)
                if resident.get(victim) == -negated:
                    del resident[victim]
        resident[page] = next_use
        heapq.heappush(furthest, (-next_use, page))
    return faults
