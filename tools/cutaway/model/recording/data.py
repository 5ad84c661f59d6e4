"""What the recorder sends to the host. A step's size has a bound, whatever the program does."""

from dataclasses import dataclass, field
from typing import Literal

from ..data import Frame, MemoryMap, Value
from ..facts import Fact
from ..heaps.data import Chain, Piece

Event = Literal["call", "line", "return", "signal"]


@dataclass(frozen=True)
class Line:
    path: str
    number: int


@dataclass
class CallNode:
    """A node of the activation tree. Calls are numbered in the order in which they began."""

    number: int
    parent: int | None
    depth: int
    first_step: int
    label: str  # such as "fib(n=3)"
    end_step: int | None = None  # the first at which it is no longer on the stack
    result: str | None = None


@dataclass
class OwnFrame:
    call: CallNode
    frame: Frame


@dataclass
class OtherFrames:
    """A stretch of the stack that is not read: a library's frames, or the middle of a deep one."""

    low: int
    high: int
    what: Fact  # of the kind Stretch


@dataclass(frozen=True)
class Allocation:
    """What the program's own code was seen to ask for."""

    address: int
    size: int
    allocated: Line
    freed: Line | None = None


@dataclass
class HeapView:
    name: str
    pieces: list[Piece]
    chains: list[Chain] = field(default_factory=list)
    note: Fact | None = None
    # These are by the address of a block. The contents nearest to a variable come first.
    buffers: dict[int, str] = field(default_factory=dict)  # the name of each one's stream
    allocations: dict[int, Allocation] = field(default_factory=dict)
    contents: dict[int, Value] = field(default_factory=dict)


@dataclass
class Target:
    """What a pointer leads to, outside the frames, the variables and the heap's blocks."""

    value: Value
    is_dead: bool  # below esp
    last_owner: Fact | None  # of the kind Where


@dataclass
class Step:
    number: int  # from 1
    event: Event
    detail: str | CallNode  # the signal's name, or the call that has returned
    line: Line
    function: str
    call: int
    esp: int
    ebp: int
    stack: list[OwnFrame | OtherFrames]  # the outermost first
    statics: list[Value]
    heap: HeapView
    targets: list[Target]
    map: MemoryMap
    resident: list[tuple[int, int]]
    unflushed: bytes  # what stdout's buffer holds
    calls: list[CallNode]  # those that are new, or have changed


@dataclass
class Request:
    start: str | None  # a function
    most_steps: int


@dataclass
class End:
    """The recorder's last message."""

    reason: Literal["ended", "limit", "exec", "refused", "failed"]
    message: str = ""
