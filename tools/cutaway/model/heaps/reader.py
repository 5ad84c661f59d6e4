"""What the readers of all heaps share. A program may have overwritten any of what they read."""

import bisect
from collections.abc import Callable, Iterator
from functools import cached_property

from ..binary.files import LoadedFiles
from ..binary.lines import SourceLine
from ..errors import Unreadable
from ..facts import Fact
from ..memory import Memory
from ..objects import Object
from ..state import State
from .data import (Bitmap, Block, CallSite, Chain, Damage, Heap, HeapNote, Piece, SourcePlace,
                   blocks_in)

ALIGNMENT = 16
STEPS_PER_REQUEST = 60  # asking the machine for memory takes as long as walking this many blocks


class WalkEnds(Exception):
    """The heap cannot be read from here on."""

    def __init__(self, problem: Fact) -> None:
        self.problem = problem


def damaged(kind: Damage, **values: int) -> WalkEnds:
    return WalkEnds(Fact(HeapNote.DAMAGED, damage=Fact(kind, **values)))


class Budget:
    """Bounds the search for a block. It counts work, not time, so that a report is the same on
    every host."""

    def __init__(self, memory: Memory, steps: float) -> None:
        self.is_spent = False
        self._memory = memory
        self._left = steps

    def allows(self, step: Callable[[], bool]) -> bool:
        """Takes STEP if it may, and gives its result."""
        self.is_spent |= self._left <= 0
        if self.is_spent:
            return False
        before, result = self._memory.requests, step()
        self._left -= 1 + STEPS_PER_REQUEST * (self._memory.requests - before)
        return result


def variable(state: State, name: str) -> Object | None:
    """A variable of lib/heap or lib/check, and not one of the program's with the same name."""
    for image in state.files.naming(name):
        for each in image.debug.variables(name) if image.debug else ():
            file = each.unit.file_of(each.entry)
            if file and any(folder in file.name for folder in ("lib/heap/", "lib/check/")) and (
                    each.address):
                return Object(state.memory, each.type, each.address)
    return None


def is_heap_source(line: SourceLine | None) -> bool:
    return line is not None and "lib/heap/" in line.file.name


def call_site(files: LoadedFiles, return_addresses: tuple[int, ...]) -> CallSite | None:
    """None if no call was recorded. Without debug information, a site has no places."""
    site = CallSite([], None)
    for pc in (address - 1 for address in return_addresses if address):
        line, name = files.line_at(pc), files.function_name(pc)
        if line and line.file.is_own and not is_heap_source(line):
            file = line.file
            site.places.append(SourcePlace(name or "?", file.name, file.path, line.number))
        elif not site.places and not (is_heap_source(line) and "_" in (name or "")):
            # malloc or realloc will do, but not the heap's inner functions.
            site.through = name
    return site if return_addresses[0] else None


class Reader:
    """Reads a heap in address order, and no further than it is asked to."""

    name: str

    def __init__(self, state: State) -> None:
        self.state = state
        self.memory = state.memory
        self.notes: list[Fact] = []
        self._problem: Fact | None = None
        self._walked: list[Piece] = []

    def walk(self) -> Iterator[Piece]:
        raise NotImplementedError

    def chains(self) -> list[Chain]:
        return []

    def bitmap(self) -> Bitmap | None:
        return None

    def block_at(self, address: int, budget: Budget) -> Block | None:
        while not self._walked or self._walked[-1].end <= address:
            if not budget.allows(self._walk_on):
                return None
        piece = self._walked[bisect.bisect_right(self._walked, address, key=lambda p: p.end)]
        return next((b for b in blocks_in(piece) if b.start <= address < b.end), None)

    @property
    def has_blocks(self) -> bool:
        return bool(self._walked) or self._walk_on()

    def heap(self) -> Heap:
        while self._walk_on():
            pass
        return Heap(self.name, self._walked, self.chains(), self.bitmap(), self.notes,
                    self._problem)

    @cached_property
    def _walker(self) -> Iterator[Piece]:
        return self.walk()

    def _walk_on(self) -> bool:
        try:
            self._walked.append(next(self._walker))
            return True
        except Unreadable as error:
            self._problem = damaged(Damage.UNREADABLE, address=error.address).problem
        except WalkEnds as error:
            self._problem = error.problem
        except StopIteration:
            pass
        return False

    def variable(self, name: str) -> Object:
        found = variable(self.state, name)
        assert found is not None
        return found


def follow(head: int, after: Callable[[int], int],
           is_sensible: Callable[[int], bool]) -> tuple[list[int], bool]:
    """The addresses of a linked list, and whether its last link leads nowhere sensible."""
    seen: dict[int, None] = {}
    try:
        while head and head not in seen and is_sensible(head):
            seen[head] = None
            head = after(head)
    except Unreadable:
        pass
    return [*seen, head] if head else list(seen), bool(head)
