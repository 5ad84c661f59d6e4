"""What a stopped program's memory is made of. Plain data."""

from dataclasses import dataclass, field
from typing import Literal

from .facts import Fact

WORD = 4
PAGE_SIZE = 4096
RESERVED_END = 0x10000
KERNEL_BASE = 0xC0000000

# The bits of a page table entry: Intel SDM 3A, tables 4-5 and 4-6.
PRESENT, WRITABLE, USER, ACCESSED, DIRTY, LARGE, GLOBAL = 0x1, 0x2, 0x4, 0x20, 0x40, 0x80, 0x100
SWAPPED = 0x800  # the kernel's own bit

PlaceKind = Literal[
    "null", "reserved", "unmapped", "kernel",
    "code", "static", "region",
    "frame", "dead-frame", "arguments",
    "heap-block", "free-block",
]

SlotKind = Literal[
    "parameter", "return-pointer", "return-address", "saved-ebp", "saved-register",
    "access-link", "canary", "local", "array", "out-of-scope",
    "argument", "temporary", "padding", "signal-context", "unknown",
]

FrameKind = Literal["call", "inlined", "tail-call", "signal", "trap", "debugger"]


@dataclass
class Region:
    start: int
    end: int
    permissions: str
    kind: str
    name: str  # the mapped file, if any
    offset: int
    shared: bool
    resident: int  # pages that have a frame
    swapped: int = 0  # pages on the swap disk


@dataclass
class Thread:
    tid: int
    number: int  # in the order of creation, from 1; under GDB it is GDB's number
    thread_pointer: int
    tid_address: int  # the word that pthread_join waits on
    # Both are 0 if it runs on the stack that exec made. Without a guard page below, the start is
    # only that of the part in use.
    stack_start: int
    stack_end: int
    has_guard: bool
    futex: int  # the word that it waits on with no timeout, or 0
    registers: dict[str, int]


@dataclass
class MemoryMap:
    pid: int
    break_start: int
    break_end: int
    stack_limit: int
    stack_start: int  # esp when the program began: argc lies here
    regions: list[Region]
    thread_pointer: int = 0  # thread-local variables lie just below it
    tid: int = 0  # of the thread whose registers are being looked at
    threads: list[Thread] = field(default_factory=list)  # none if there has only ever been one

    @property
    def thread(self) -> Thread | None:
        return next((each for each in self.threads if each.tid == self.tid), None)

    def owner_of_stack(self, address: int) -> Thread | None:
        """The thread whose stack ADDRESS is in. Several stacks may have been cut from one mapping.
        """
        holders = [each for each in self.threads if each.stack_start <= address < each.stack_end]
        if holders:
            return min(holders, key=lambda each: each.stack_end)
        first = next((each for each in self.threads if not each.stack_end), None)
        return first if first and any(each.kind == "stack" and each.start <= address < each.end
                                      for each in self.regions) else None


def frame_in(entry: int) -> int:
    """The frame that a page table entry names, or 0."""
    return 0 if slot_in(entry) else entry - entry % PAGE_SIZE


def slot_in(entry: int) -> int:
    """The slot of the swap disk that a page table entry names, or 0."""
    return entry // PAGE_SIZE if entry & (SWAPPED | PRESENT) == SWAPPED else 0


@dataclass
class PageWalk:
    address: int
    directory: int
    directory_entry: int
    table_entry: int


@dataclass
class HeapBlock:
    address: int  # what malloc returned
    size: int
    used: bool


@dataclass
class Place:
    """What an address belongs to."""

    kind: PlaceKind
    what: Fact  # of the kind Where
    region: str | None = None  # the kind of its region
    level: int | None = None  # of its frame
    start: int | None = None  # of its variable, slot or heap block
    size: int | None = None
    path: str | None = None  # within a variable, such as grid[1][2]
    thread: int | None = None  # the number of the thread that it belongs to, if that is another


@dataclass
class Value:
    name: str  # of a variable, of a member, or "[3]"
    type: str
    address: int | None  # None in a register, or when optimised away
    size: int
    text: str  # one short line
    pointer: int | None = None
    target: Place | None = None  # what POINTER points at
    target_size: int = 0  # as its type has it; 0 if that does not say
    string: str | None = None  # the quoted text that a char pointer points at
    members: list["Value"] = field(default_factory=list)
    omitted: int = 0  # members left out of a large value
    is_missing: bool = False  # optimised away, or not readable
    is_unset: bool = False  # only --check knows
    # The members of a C++ library's class are its own business. These are what it holds.
    items: list["Value"] | None = None
    storage: "Value | None" = None  # the pointer to the items, if they lie in one piece


@dataclass
class Slot:
    address: int
    size: int
    kind: SlotKind
    name: Fact  # of the kind Label
    value: Value | None = None  # None for padding and for long runs of unknown bytes
    unset: bool = False  # nothing has been stored here yet: the value is a leftover


@dataclass
class Call:
    """One line of a backtrace."""

    level: int
    kind: FrameKind
    function: str | None
    pc: int
    file: str | None  # as given to the compiler
    path: str | None
    line: int | None
    library: str | None
    own_code: bool  # compiled from the user's source, with debug information
    vector: int = 0  # of a trap


@dataclass
class Frame:
    """An activation record. Its slots run from HIGH down to LOW, without gap or overlap."""

    call: Call
    low: int
    high: int
    esp: int  # below LOW by the parameters of the function that this one has called
    entry_esp: int | None  # where the return address lies; with the function, names the activation
    ebp: int | None  # None while ebp does not point into this frame
    parameters: list[Value]
    slots: list[Slot]
    elsewhere: list[Value]  # variables in registers, or optimised away
    notes: list[Fact]  # what cannot be known, and why
