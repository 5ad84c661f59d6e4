"""The heap at a step, with the types that the program's pointers give to its blocks."""

from collections import deque
from collections.abc import Iterable

from ..binary.types import Kind, Type
from ..data import HeapBlock, Value
from ..facts import Fact, Where
from ..heaps.data import Block, HeapNote, Reserved, blocks_in
from ..snapshot import Snapshot
from ..target import Target as Machine
from .data import HeapView, Target
from .ledger import Ledger
from .values import pointers_in

MOST_PIECES, MOST_BLOCKS = 200, 3000  # a larger heap is not walked at every step
MOST_CONTENTS = 32  # blocks that are read
MOST_TARGETS = 12
LONGEST_STRING = 48
TOO_LARGE = Fact(HeapNote.TOO_LARGE)


class Moment(Snapshot):
    """A snapshot whose cost does not grow with the stack's depth or the heap's size."""

    def __init__(self, machine: Machine, heap: "Heap") -> None:
        super().__init__(machine, search_depth=1)
        self._heap = heap

    def heap_block_at(self, address: int) -> HeapBlock | None:
        if not self._heap.is_large and (block := super().heap_block_at(address)):
            return block
        entry = self._heap.ledger.containing(address)
        region = self.region_at(address)
        # glibc gives a large block a mapping of its own, of which it keeps no list.
        is_mapped = entry and not entry.freed and region and region.kind == "mapping"
        # A freed block that has joined the top of the heap is on no list either.
        is_in_top = entry and entry.freed and region and region.kind == "heap"
        if entry and (self._heap.is_large or is_mapped or is_in_top):
            return Block(entry.address, entry.size, not entry.freed, entry.address,
                         entry.address + entry.size)
        return None


class Heap:
    def __init__(self) -> None:
        self.ledger = Ledger()
        self.is_large = False
        self._name = ""
        self._owners: dict[int, Fact] = {}

    def read(self, moment: Moment, roots: Iterable[Value]) -> tuple[HeapView, list[Target]]:
        view = HeapView(self._name, [], note=TOO_LARGE) if self.is_large else self._walk(moment)
        walked = {block.address: block for piece in view.pieces for block in blocks_in(piece)}
        reader = _Reader(moment, self.ledger, self._owners)
        reader.follow(roots)
        latest = moment.heap_block_at(self.ledger.latest) if self.ledger.latest else None
        for block in [*filter(None, [latest]), *walked.values()]:
            if block.used and block.address in self.ledger.types:
                reader.follow(filter(None, [reader.read_block(block)]))
        others = [block for block in [latest, *reader.blocks]
                  if isinstance(block, Block) and block.address not in walked
                  and not any(piece.start <= block.address < piece.end
                              for piece in view.pieces if isinstance(piece, Reserved))]
        view.pieces += {block.address: block for block in others}.values()
        view.pieces.sort(key=lambda piece: piece.start)
        view.contents, self._owners = reader.contents, reader.owners
        view.allocations = {address: entry for address in [*walked, *(b.address for b in others)]
                            if (entry := self.ledger.at(address))}
        self.is_large |= len(view.pieces) > MOST_PIECES or len(walked) > MOST_BLOCKS
        return view, list(reader.targets.values())

    def _walk(self, moment: Moment) -> HeapView:
        found = moment.heaps.all()
        self._name = ", ".join(heap.name for heap in found)
        view = HeapView(self._name, [piece for heap in found for piece in heap.pieces],
                        [chain for heap in found for chain in heap.chains])
        view.note = next((heap.problem for heap in found if heap.problem), None)
        for piece in view.pieces:
            for block in blocks_in(piece):
                entry = self.ledger.at(block.address)
                if entry and block.used == bool(entry.freed):  # a library has reused or freed it
                    self.ledger.forget(block.address)
                elif not entry and not block.used:
                    self.ledger.types.pop(block.address, None)
            if isinstance(piece, Reserved):
                self.ledger.types.pop(piece.start, None)
        return view


def _without_level(where: Fact) -> Fact:
    """A frame's number changes with each call."""
    return Fact(Where.IN_FRAME, **where.values) if where.kind == Where.IN_ONE_OF_FRAMES else where


class _Reader:
    """Follows pointers breadth first, so that what is nearest to a variable is read first."""

    def __init__(self, moment: Moment, ledger: Ledger, old_owners: dict[int, Fact]) -> None:
        self.blocks: list[HeapBlock] = []
        self.contents: dict[int, Value] = {}
        self.targets: dict[int, Target] = {}
        self.owners: dict[int, Fact] = {}  # the last live slot at each address that is pointed at
        self._old_owners = old_owners
        self._moment = moment
        self._ledger = ledger

    def follow(self, roots: Iterable[Value]) -> None:
        """A pointer that has dangled may be left from a block's earlier life. It comes last, so
        that any other gives the block its type."""
        pending: deque[Value] = deque()
        doubtful: deque[Value] = deque()

        def add(value: Value) -> None:
            for pointer in pointers_in(value):
                has_dangled = self._ledger.dangled.get(pointer.address) == pointer.pointer
                (doubtful if has_dangled else pending).append(pointer)

        for root in roots:
            add(root)
        while pending or doubtful:
            if found := self._read_behind((pending or doubtful).popleft()):
                add(found)

    def _read_behind(self, pointer: Value) -> Value | None:
        """Returns what has been read, if it is new and its own pointers mean anything."""
        place, address = pointer.target, pointer.pointer
        if not place or not address or not place.region:
            return None
        type = self._moment.values.pointee_type(pointer)
        if place.kind in ("heap-block", "free-block"):
            block = self._moment.heap_block_at(address)
            if block and type is not None and address == block.address and block.used:
                self._ledger.types.setdefault(address, type)
            elif block and not block.used:
                self._ledger.dangled[pointer.address] = address
            return self.read_block(block) if block else None
        if place.kind == "frame":
            self.owners[address] = _without_level(place.what)
        elif address in self._old_owners:
            self.owners[address] = self._old_owners[address]
        if type is None or len(self.targets) >= MOST_TARGETS or address in self.targets:
            return None
        is_dead = place.kind == "dead-frame"
        if is_dead or place.kind == "region" and place.region not in ("stack", "library"):
            if any(0 <= address - start < each.value.size for start, each in self.targets.items()):
                return None
            if type.is_character:
                text = self._moment.memory.string(address, LONGEST_STRING)
                type = type.array(len(text) + 1)
            value = self._moment.values.read("", type, address)
            if value.type not in ("FILE", "struct _IO_FILE"):
                self.targets[address] = Target(value, is_dead, self.owners.get(address))
                return None if is_dead else value
        return None

    def read_block(self, block: HeapBlock) -> Value | None:
        if block.address in self.contents or len(self.blocks) >= MOST_CONTENTS:
            return None
        if block not in self.blocks:
            self.blocks.append(block)
        type = self._ledger.types.get(block.address)
        if type is None:
            return None
        value = self._moment.values.read("", self._filling(block, type), block.address)
        self.contents[block.address] = value
        return value if block.used else None

    def _filling(self, block: HeapBlock, type: Type) -> Type:
        """An array of TYPE, if the block was asked for as one."""
        entry = self._ledger.at(block.address)
        if type.bare.kind == Kind.STRUCT:
            is_open_ended = any(not each.type.size for each in type.bare.members[-1:])
            if not entry or is_open_ended or entry.size % type.size:
                return type
        count = (entry or block).size // type.size
        return type.array(count) if count > 1 else type
