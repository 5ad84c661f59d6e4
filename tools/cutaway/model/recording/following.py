"""Follows the program's pointers, and so gives a type to what they lead to. It goes breadth first,
so that what is nearest to a variable is read first."""

import re
from collections import deque
from collections.abc import Iterable

from ..binary.types import Kind, Type, array_of
from ..containers import Storage
from ..data import WORD, HeapBlock, Value
from ..errors import Unreadable
from ..facts import Fact
from .data import Collection, Contents, Target, pointers_in
from .heap import Heap
from .moment import Moment

MOST_CONTENTS = 32  # blocks that are read
MOST_TARGETS = 12
MOST_ARGUMENTS = 8  # of argv, and of the environment
LONGEST_STRING = 4096
FARTHEST_START = 256  # of a literal, before a pointer into it
TEXT_AT_END = re.compile(rb"\0([\t-\r -~\x80-\xf4]+)\Z")


class Follower:
    """The results of `follow` are in its fields."""

    def __init__(self, moment: Moment, heap: Heap) -> None:
        self._moment, self._heap, self._ledger = moment, heap, heap.ledger
        self.blocks: dict[int, HeapBlock] = {}
        self.contents: dict[int, Contents] = {}
        self.targets: dict[int, Target] = {}
        self._owners: dict[int, Fact] = {}  # the last live slot at each address that is pointed at
        self._dangled: dict[int | None, int] = {}  # the value of each slot that has dangled
        self._literals: set[int] = set()  # the starts that pointers have had

    def follow(self, roots: Iterable[Value]) -> None:
        self.blocks, self.contents, self.targets = {}, {}, {}
        self._old_owners, self._owners = self._owners, {}
        self._old_dangled, self._dangled = self._dangled, {}
        self._follow(roots)
        latest = self._heap.block_at(self._ledger.latest) if self._ledger.latest else None
        types = self._ledger.types
        for block in [*filter(None, [latest]), *self._heap.walked.values()]:
            if len(self.blocks) >= MOST_CONTENTS:
                break
            if block.used and block.address in types:
                self._follow(self._read_block(block))
        if latest:
            self.blocks[latest.address] = latest

    def _follow(self, roots: Iterable[Value]) -> None:
        """A pointer that has dangled may be left from a block's earlier life. It comes last, so
        that any other gives the block its type."""
        pending = deque(roots)
        doubtful: deque[Value] = deque()
        while pending or doubtful:
            if not pending:
                pending += self._behind(doubtful.popleft())
            elif isinstance(pointer := pending.popleft(), Collection):
                for storage in pointer.storages:
                    pending += self._read_storage(storage)
            elif not pointer.pointer:
                continue
            elif self._old_dangled.get(pointer.address) == pointer.pointer:
                self._dangled[pointer.address] = pointer.pointer
                doubtful.append(pointer)
            else:
                pending += self._behind(pointer)

    def _behind(self, pointer: Value) -> list[Value]:
        """Reads what POINTER leads to. Gives the pointers in that, if it is new and alive."""
        place, address = pointer.target, pointer.pointer
        if not place or not address or not place.region:
            return []
        if place.kind == "heap-block" and (place.start in self.contents
                                           or len(self.blocks) >= MOST_CONTENTS
                                           and place.start in self._ledger.types):
            return []
        type = self._moment.values.pointee_type(pointer)
        if place.kind in ("heap-block", "free-block"):
            block = self._heap.walked.get(place.start or 0) or self._heap.block_at(address)
            if block and type is not None and address == block.address and block.used:
                self._ledger.types.setdefault(address, type)
            elif block and not block.used:
                self._dangled[pointer.address] = address
            return self._read_block(block) if block else []
        if place.kind == "frame":
            self._owners[address] = place.what
        elif address in self._old_owners:
            self._owners[address] = self._old_owners[address]
        if type is None or address in self.targets:
            return []
        if place.kind == "arguments":
            return self._read_arguments(address, type)
        is_static = place.kind == "region" and place.region not in ("stack", "library")
        if is_static or place.kind == "dead-frame":
            return self._read_target(address, type, place.region == "rodata", is_static)
        return []

    # Outside the heap.

    def _read_target(self, address: int, type: Type, is_literal: bool,
                     is_static: bool) -> list[Value]:
        if self._is_within_target(address) or sum(
                at < self._moment.map.stack_start for at in self.targets) >= MOST_TARGETS:
            return []
        start = self._start_of_literal(address) if is_literal and type.is_character else address
        value = self._read(start, type)
        if value.type in ("FILE", "struct _IO_FILE"):
            return []
        self._add(Target(value, not is_static, self._owners.get(address), start != address))
        return list(pointers_in(value)) if is_static else []

    def _read_arguments(self, address: int, type: Type) -> list[Value]:
        """argv and the environment are arrays that end with NULL, and the strings lie above."""
        if self._is_within_target(address) or len(self.targets) >= 4 * MOST_ARGUMENTS:
            return []
        word, start = self._moment.memory.word_or_zero, address
        if type.bare.kind == Kind.POINTER:
            while start > self._moment.map.stack_start + WORD and word(start - WORD) and (
                    address - start < (MOST_ARGUMENTS - 1) * WORD):
                start -= WORD
            count = next((n for n in range(MOST_ARGUMENTS) if not word(start + n * WORD)),
                         MOST_ARGUMENTS - 1)
            type = array_of(type, count + 1)
        is_argv = start == self._moment.map.stack_start + WORD  # which follows argc
        value = self._read(start, type, "argv" * is_argv)
        self._add(Target(value))
        return list(pointers_in(value))

    def _read(self, address: int, type: Type, name: str = "") -> Value:
        if type.is_character:
            type = array_of(type, len(self._moment.memory.string(address, LONGEST_STRING)) + 1)
        return self._moment.values.read(name, type, address)

    def _is_within_target(self, address: int) -> bool:
        for start, target in self.targets.items():
            if 0 <= address - start < target.value.size:
                target.is_entered_midway |= address != start
                return True
        return False

    def _add(self, target: Target) -> None:
        """It takes the place of any that lie within it."""
        start = target.value.address or 0
        for inner in [at for at in self.targets if 0 < at - start < target.value.size]:
            del self.targets[inner]
            target.is_entered_midway = True
        self.targets[start] = target

    def _start_of_literal(self, address: int) -> int:
        region = self._moment.region_at(address)
        low = max(address - FARTHEST_START, region.start if region else address)
        try:
            before = self._moment.memory.read(low, address - low)
        except Unreadable:
            return address
        after_zero = low + before.rfind(0) + 1
        start = next((at for at in range(after_zero, address) if at in self._literals), address)
        # The last bytes of a floating-point constant may look like text.
        if (text := TEXT_AT_END.search(before)) and (len(text[1]) >= WORD or address % WORD):
            start = after_zero
        self._literals.add(start)
        return start

    # In the heap.

    def _read_storage(self, storage: Storage) -> list[Value]:
        block = self._heap.block_at(storage.address)
        if not block or not block.used or block.address != storage.address or (
                storage.type.size > block.size):
            return []
        self.contents.pop(block.address, None)  # a container knows better than any pointer
        return self._read_block(block, storage.type, storage.used)

    def _read_block(self, block: HeapBlock, type: Type | None = None,
                    used: range | None = None) -> list[Value]:
        address = block.address
        if address in self.contents or len(self.blocks) >= MOST_CONTENTS and (
                address not in self.blocks):
            return []
        self.blocks[address] = block
        if not (wanted := type or self._ledger.types.get(address)):
            return []
        contents = self.contents[address] = self._moment.memo.get(
            ("contents", address, wanted, used), self._contents_of, block, wanted, used)
        return contents.pointers

    def _contents_of(self, block: HeapBlock, type: Type, used: range | None) -> Contents:
        self._moment.memo.rests_on([("block", block.address)])
        value = self._moment.values.read("", self._filling(block, type) if used is None else type,
                                         block.address)
        pointers = [each for each in pointers_in(value) if used is None or each.address in used]
        return Contents(value, pointers if block.used else [], used)

    def _filling(self, block: HeapBlock, type: Type) -> Type:
        """An array of TYPE, if the block was asked for as one."""
        entry = self._ledger.at(block.address)
        if type.bare.kind == Kind.STRUCT:
            is_open_ended = any(not each.type.size for each in type.bare.members[-1:])
            if not entry or is_open_ended or entry.size % type.size:
                return type
        count = (entry or block).size // type.size
        return array_of(type, count) if count > 1 else type
