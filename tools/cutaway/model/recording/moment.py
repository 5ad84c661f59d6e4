"""The recorded program at its latest stop. This is a snapshot that lasts: it keeps what it has
read until that changes, and its cost does not grow with the stack's depth or the heap's size."""

from collections.abc import Callable
from dataclasses import replace

from ..binary.types import Type
from ..containers import class_name, container_in, parts_of
from ..data import PAGE_SIZE, WORD, FrameKind, HeapBlock, Place, Region, Slot, Value
from ..errors import Unknown, Unreadable
from ..memory import Memory
from ..objects import Object
from ..places import outside_regions
from ..snapshot import Snapshot
from ..stack.claims import Claim
from ..values import MOST_PARTS, ValueReader
from .data import Collection
from .machine import RecordedMachine
from .memo import Memo

MOST_STORAGES = 32  # of one container


class _WatchedMemory(Memory):
    """Tells the memo which words each answer has read."""

    def __init__(self, machine: RecordedMachine, memo: Memo) -> None:
        super().__init__(machine)
        self._memo = memo

    def read(self, address: int, size: int) -> bytes:
        contents = self._target.read(address, size)
        self._memo.rests_on(range(address // WORD, (address + size + WORD - 1) // WORD))
        return contents

    def string(self, address: int, limit: int) -> bytes:
        text = bytearray()
        try:
            while len(text) < limit and 0 not in text[-PAGE_SIZE:]:
                at = address + len(text)
                text += self._target.read(at, min(PAGE_SIZE - at % PAGE_SIZE, limit - len(text)))
        except Unreadable:
            pass
        found = bytes(text.partition(b"\0")[0])
        self._memo.rests_on(range(address // WORD, (address + len(found)) // WORD + 1))
        return found


class _Values(ValueReader):
    def __init__(self, moment: "Moment") -> None:
        super().__init__(moment, moment.whereis)
        self._memo = moment.memo

    def read(self, name: str, type: Type, address: int) -> Value:
        return self._memo.get((name, type, address), super().read, name, type, address)

    def of(self, name: str, source: Object, parts: int = MOST_PARTS) -> Value:
        value = super().of(name, source, parts)
        if value.items is None or value.is_missing:
            return value
        try:
            container = container_in(source)
            if container and container.array is not None and class_name(source.type) == "array":
                return replace(super().of(name, container.array, parts), type=value.type)
            storages = container.storages(MOST_STORAGES) if container else []
            value.members, value.omitted = self._read_each(parts_of(source), parts), 0
        except Unknown:
            storages = []
        return Collection(**vars(value), storages=storages)


class Moment(Snapshot):
    def __init__(self, machine: RecordedMachine) -> None:
        self.machine, self.memo = machine, Memo()
        super().__init__(machine, search_depth=1)
        self.values = _Values(self)
        # The recording's own accounts of the stack and of the heap answer these.
        self.place_on_stack: Callable[[int, int | None, Region], Place | None] = lambda *_: None
        self.block_at: Callable[[int], HeapBlock | None] = lambda address: None
        self._bounds: object = None

    def _memory(self) -> Memory:
        return _WatchedMemory(self.machine, self.memo)

    def advance(self) -> None:
        """The machine has come to another stop."""
        self._start_unwinding({})
        if not self.machine.map_is_new:
            return
        self.machine.map_is_new = False
        before = vars(self).pop("map", None)
        if before == self.map:
            self.map = before
            return
        # A new page of a file may not have been readable. Any other held what it does now.
        bounds = self.map.break_end, [
            each if each.kind == "mapping" and (each.name or each.shared)
            else replace(each, resident=0, swapped=0) for each in self.map.regions]
        has_lost_pages = before is not None and any(
            old.resident + old.swapped > new.resident + new.swapped
            for old, new in zip(before.regions, self.map.regions))
        if bounds != self._bounds or has_lost_pages:
            self._bounds = bounds
            self.memo.forget_all()
            for name in "files", "shadow":
                vars(self).pop(name, None)

    def slot(self, claim: Claim, caller: FrameKind | None) -> Slot:
        return self._frames.slot(claim, caller)

    def whereis(self, address: int, size: int | None = None) -> Place:
        return self.memo.get((address, size), self._place_of, address, size)

    def _place_of(self, address: int, size: int | None) -> Place:
        if not (region := self.region_at(address)):
            return outside_regions(address)
        return self.places.in_region(address, size, region,
                                     self.place_on_stack(address, size, region))

    def heap_block_at(self, address: int) -> HeapBlock | None:
        return self.block_at(address)
