"""What the program's own lines allocate and free. Most heaps remember neither the size that was
asked for, which tells one object from an array, nor the line."""

import bisect

from ..binary.types import Type
from .data import Allocation, Line


class Ledger:
    def __init__(self) -> None:
        self.types: dict[int, Type] = {}  # of the first typed pointer to each block
        self.latest: int | None = None  # the address last allocated or freed
        self.changed: set[int] = set()  # the addresses of entries, until the heap has taken note
        self._entries: dict[int, Allocation] = {}
        self._addresses: list[int] = []  # sorted
        self._freed: set[int] = set()

    def inherit(self, parent: "Ledger") -> None:
        self.types, self._entries = dict(parent.types), dict(parent._entries)
        self._addresses, self._freed = list(parent._addresses), set(parent._freed)

    def note_call(self, function: str, line: Line, first: int, second: int,
                  result: int) -> Allocation | None:
        """FIRST and SECOND were the arguments. Gives the block that was allocated, if one was."""
        if function == "free" or function == "realloc" and (result or not second):
            self._free(first, line)
        if function == "free" or not result:
            return None
        size = {"malloc": first, "calloc": first * second, "realloc": second}[function]
        self._add(Allocation(result, size, line))
        return self._entries[result]

    def at(self, address: int) -> Allocation | None:
        return self._entries.get(address)

    def containing(self, address: int) -> Allocation | None:
        index = bisect.bisect_right(self._addresses, address) - 1
        entry = self._entries[self._addresses[index]] if index >= 0 else None
        return entry if entry and address - entry.address < max(entry.size, 1) else None

    def forget(self, address: int) -> None:
        self.types.pop(address, None)
        self._freed.discard(address)
        if self._entries.pop(address, None):
            self.changed.add(address)
            del self._addresses[bisect.bisect_left(self._addresses, address)]

    def forget_freed(self) -> None:
        for address in list(self._freed):
            self.forget(address)

    def _free(self, address: int, line: Line) -> None:
        if address in self._entries:
            self._entries[address] = self._entries[address]._replace(freed=line)
            self._freed.add(address)
            self.changed.add(address)
            self.latest = address

    def _add(self, entry: Allocation) -> None:
        first = bisect.bisect_left(self._addresses, entry.address)
        last = bisect.bisect_left(self._addresses, entry.address + entry.size)
        around = self.containing(entry.address)
        for address in [entry.address, *self._addresses[first:last], (around or entry).address]:
            self.forget(address)
        self._entries[entry.address] = entry
        bisect.insort(self._addresses, entry.address)
        self.changed.add(entry.address)
        self.latest = entry.address
