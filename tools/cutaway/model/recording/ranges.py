"""A set of addresses, kept as the stretches that it is made of."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator


class Ranges:
    def __init__(self, stretches: Iterable[tuple[int, int]] = ()) -> None:
        self._edges: list[int] = []  # a start, its end, the next start, and so on
        for start, end in stretches:
            self.add(start, end)

    def __bool__(self) -> bool:
        return bool(self._edges)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self._edges[::2], self._edges[1::2])

    def add(self, start: int, end: int) -> None:
        self._set(start, end, 0)

    def remove(self, start: int, end: int) -> None:
        self._set(start, end, 1)

    def _set(self, start: int, end: int, parity: int) -> None:
        if start < end:
            first, last = bisect_left(self._edges, start), bisect_right(self._edges, end)
            self._edges[first:last] = [start] * (first % 2 == parity) + [end] * (last % 2 == parity)

    def touches(self, start: int, end: int) -> bool:
        """Says whether it has any address from START to END."""
        index = bisect_right(self._edges, start)
        return start < end and (index % 2 == 1
                                or index < len(self._edges) and self._edges[index] < end)

    def covers(self, start: int, end: int) -> bool:
        """Says whether it has all of them."""
        index = bisect_right(self._edges, start)
        return index % 2 == 1 and end <= self._edges[index]

    def within(self, start: int, end: int) -> "Ranges":
        first, last = bisect_right(self._edges, start), bisect_left(self._edges, end)
        part = Ranges()
        if start < end:
            part._edges = [start] * (first % 2) + self._edges[first:last] + [end] * (last % 2)
        return part
