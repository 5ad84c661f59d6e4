"""The steps of a recording. A step's size has a bound, whatever the program does, and it has all
that is needed to draw it. What has not changed is the same object as in the step before."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..containers import Storage
from ..data import PAGE_SIZE, WORD, MemoryMap, Slot, Value
from ..facts import Fact
from ..heaps.data import Chain, Piece
from .ranges import Ranges

Event = Literal["call", "line", "return", "signal"]
VARIABLES = ("parameter", "local", "array")  # the kinds of slot that the program names


class Line(NamedTuple):
    path: str
    number: int


class Runner(NamedTuple):
    """The first thread of the first process is Runner(0, 1)."""

    child: int  # the pid of its process, or 0 if that is the first
    thread: int  # its number in that process


@dataclass
class Collection(Value):
    """An object of one of the C++ library's classes. Its members are its real words."""

    storages: list[Storage] = field(default_factory=list)


def pointers_in(value: Value) -> Iterator[Value]:
    """A collection counts as one, since it leads to its storage."""
    if value.pointer is not None or isinstance(value, Collection):
        yield value
    else:
        for member in value.members:
            yield from pointers_in(member)


@dataclass(eq=False)
class CallNode:
    """A node of the activation tree. Calls are numbered in the order in which they began."""

    number: int
    parent: int | None
    depth: int
    first_step: int
    runner: Runner
    label: str  # such as "fib(n=3)"
    end_step: int | None = None  # the first at which it is no longer on the stack
    result: str | None = None


@dataclass(eq=False)
class OwnFrame:
    call: CallNode
    label: str  # the call's, as far as it is known at this step
    line: Line | None
    low: int
    high: int
    ebp: int | None
    slots: list[Slot]  # the highest first
    elsewhere: list[Value]  # variables in registers, or optimised away
    unset: Ranges  # the bytes that nothing has written since the frame got them
    pointers: list[Value]  # those of its variables that are set


class OtherFrames(NamedTuple):
    """A stretch of the stack that is not read: a library's frames, or the middle of a deep one."""

    low: int
    high: int
    what: Fact  # of the kind Stretch


class Allocation(NamedTuple):
    """What the program's own code was seen to ask for."""

    address: int
    size: int
    allocated: Line
    freed: Line | None = None


@dataclass(eq=False)
class Contents:
    """What a heap block holds."""

    value: Value
    pointers: list[Value]
    used: range | None  # the part that is not spare, if a container owns the block


@dataclass(eq=False)
class HeapPieces:
    name: str
    pieces: list[Piece]
    chains: list[Chain] = field(default_factory=list)
    note: Fact | None = None
    # These are by the address of a block.
    buffers: dict[int, str] = field(default_factory=dict)  # the name of each one's stream
    allocations: dict[int, Allocation] = field(default_factory=dict)


@dataclass
class Target:
    """What a pointer leads to, outside the frames, the variables and the heap's blocks."""

    value: Value
    is_dead: bool = False  # below esp
    last_owner: Fact | None = None  # of the kind Where
    is_entered_midway: bool = False  # a string, into the middle of which a pointer leads


@dataclass(eq=False)
class PageTables:
    directory_frame: int
    directory: bytes
    tables: dict[int, bytes]  # by the index of their directory entries; the program's only
    zero_frame: int  # 0 until a page has been seen to use it

    def entry(self, address: int) -> int:
        index, offset = divmod(address // PAGE_SIZE * WORD, PAGE_SIZE)
        return int.from_bytes(self.tables.get(index, b"")[offset:offset + WORD], "little")


class Listed(NamedTuple):
    """An instruction, as a listing shows it."""

    address: int
    line: Line
    text: str
    target: str | None  # the function that it calls


@dataclass
class Processor:
    """What a step by instruction adds."""

    registers: list[Value]
    flags: dict[str, bool]
    changed: set[str]  # the names of registers and flags
    listing: list[Listed]  # of the current function


class ThreadStack(NamedTuple):
    number: int
    esp: int
    ebp: int
    frames: list[OwnFrame | OtherFrames]  # the outermost first


class PagePair(NamedTuple):
    """One address in two processes. A frame is 0 where the page has none."""

    page: int
    kind: str  # of its region
    frames: tuple[int, int]


class Sharing(NamedTuple):
    """How a child and its parent use RAM."""

    pids: tuple[int, int]  # the parent's first, as in each pair
    pages: list[PagePair]  # the first of those that the program's own data lies in
    shared: int  # frames that both use, those of code and libraries included
    separate: int  # frames that only one uses


@dataclass
class Step:
    number: int  # from 1, in the order of all steps
    event: Event
    detail: int | CallNode | None  # the signal's number, or the call that has returned
    line: Line
    function: str
    call: int
    eip: int
    runner: Runner
    processor: Processor | None
    stacks: list[ThreadStack]  # the runner's and some others, in the order of their numbers
    threads: int  # how many are in the program's own functions
    statics: list[Value]
    heap: HeapPieces
    contents: dict[int, Contents]  # by the address of a block, those nearest to a variable first
    targets: list[Target]
    written: Ranges  # since the step before, even with the value that was there
    changed_blocks: set[int]  # those that were allocated, freed or resized since then
    map: MemoryMap
    tables: PageTables
    unflushed: bytes  # what stdout's buffer holds
    # After a fork, the other processes as they were at their latest steps.
    others: list["Step"] = field(default_factory=list)
    sharing: Sharing | None = None


@dataclass
class Request:
    start: str | None  # a function
    most_steps: int
    by: Literal["line", "instruction"] | None = None  # by default, only assembly has the second
