"""What is known about one crash. Plain data."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

from cutaway.base.errors import CompilerWarning
from ..data import Frame, Place, Thread, Value
from ..facts import Fact
from ..heaps.data import Block

SIGNAL_FRAME = "<signal handler called>"  # the name of such a site in the JSON

Facts = dict[str, Any]  # the kernel's: see kernel/explain/facts.c

# docs/crashes.md describes each.
Cause = Literal[
    "null-pointer", "null-call", "wild-pointer", "kernel-address", "write-to-read-only",
    "no-access", "stack-overflow", "smashed-return-address", "past-break", "use-after-unmap",
    "failed-mmap", "past-end-of-file", "divide-error", "illegal-instruction",
    "privileged-instruction", "abort", "heap-corruption", "double-free", "invalid-free",
    "use-after-free", "heap-overflow", "mismatched-free", "dead-frame", "broken-convention",
    "out-of-bounds", "uninitialised", "unterminated-string", "closed-file", "signed-overflow",
    "bad-shift", "deadlock",
    "out-of-memory", "timeout", "killed",
]

# The sub-cause: what exactly the function did. KERNELS is the kernel's own account.
Deed = Enum("Deed", """
    KERNELS THROUGH_NULL NEVER_SET RECURSION LARGE_FRAME DIVIDED_BY_ZERO QUOTIENT_TOO_LARGE
    ASSERTION UNCAUGHT TERMINATE CALLED_ABORT CANARY FREED_TWICE NOT_FROM_MALLOC HEAP_OVERWRITTEN
    USED_FREED_BLOCK LEFT_BLOCK OVERRAN_EARLIER STACK_OVERWRITTEN BAD_POINTER_IN_HEAP WRONG_DELETE
    THROUGH_DEAD_FRAME CALLED_DEAD_FRAME CALLED_DATA RAN_DATA RAN_PAST_CODE FRAME_OVERWRITTEN
    UNBALANCED_RETURN POPPED_TWICE RETURNED_FROM_START WROTE_TO_TEXT WRONG_VECTOR
    OPERATION_TOO_LONG WAITS_FOR_EVER""")

Evidence = Enum("Evidence", """
    KERNELS PAST_NULL WRAPS_AROUND SMALL_NUMBER LEFTOVER FRAMES FRAME_SIZE ZERO_DIVISOR DIVISOR
    NULL_ARRAY INDEX LITERAL IN_LITERAL BELONGS_TO SUSPECT RETURN_ADDRESS LAST_WORDS CANARY
    MAY_BE_OVERRUN MAY_BE_HEADER POINTS_AT DONE_EARLIER POSITION ADDRESS_IS POINTER_IS WRITTEN
    BEFORE_GUARD FOUND_LATE NOTING_CALLER ALLOCATOR_FAULT FREED_BEFORE RECORDS_NEAR NO_COUNT
    INTO_DEAD_FRAME TRAMPOLINE RUNNING_DATA PAST_CODE IMBALANCE BOTH_POP RETURNED_TO NO_CALLER
    IN_TEXT TAKEN_FOR_LABEL VECTOR ALL_WAIT CIRCLE""")

# What an earlier line did.
Related = Enum("Related", """
    FAILED GIVEN_BACK ALLOCATED FREED FIRST_FREED OPENED CLOSED DECLARED
    RETURNED_NOTHING CHANGED CREATED""")

# What a thread waits for.
Awaited = Enum("Awaited", """
    MUTEX OWN_MUTEX ABANDONED_MUTEX RWLOCK END CONDITION SEMAPHORE BARRIER OTHER""")

Note = Enum("Note", """
    OUTPUT_LOST NO_DEBUG_INFO HEAP_TOO_LARGE MADE_IN_MACHINE TOO_EARLY TOO_SLOW NOT_READ
    MISSING_CALLS CORE NO_CORE""")

Advice = Enum("Advice", """
    FOR_CAUSE FOR_ASSEMBLY FOR_CXX PAGE_HEAP SET_POINTER COPY_LITERAL RETURNED_LOCAL FOPEN ARGV
    SCANF PRINTF MALLOC END_CODE EXIT_FROM_START BOUND_INPUT BASE_CASE USE_LOOP GIVE_INPUT WAITING
    WIDER_TYPE CATCH ASSERTION CALL_DATA ASTRAY CLOSURE ONE_POPS MOVE_TO_DATA SPACE_IN_SECTION
    INT_80 CHECK_BOUNDS ALLOCATOR_LOOP ALLOCATOR_MEMORY ALLOCATOR RAISE_TIMEOUT CHECK
    CHECK_SCANF RETURN SAVE_REGISTER CLEAR_DIRECTION EMPTY_X87 ALIGN KEEP_RETURN_ADDRESS
    LOCK_IN_ORDER LOCK_ONCE UNLOCK_BEFORE_END UNLOCK_BEFORE_WAIT WAKE_IT LARGER_STACK""")


@dataclass
class Site:
    """A line of the backtrace. Frames that are at the same instruction share one."""

    function: str | None
    file: str | None = None
    line: int | None = None
    library: str | None = None
    is_own: bool = False  # in the user's source
    repeats: int = 1
    frame_size: int = 0
    pc: int = 0
    caller: "Site | None" = None  # of a site that is in no backtrace
    arguments: list[Value] = field(default_factory=list)


@dataclass
class Finding:
    """An account of the crash that has better evidence than the kernel's."""

    cause: Cause
    deed: Fact
    evidence: list[Fact]
    block: Block | None = None
    is_at_exit: bool = False
    hides_address: bool = False  # where the fault fell is only chance
    related: list[tuple[Fact, Site]] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)  # in place of that for the cause


@dataclass
class Overrun:
    """An array's first and last elements, and an index outside it."""

    name: str
    elements: dict[int, Value]
    index: int
    hit: Fact  # what lies there


@dataclass
class Wait:
    """Threads that wait for the same thing at the same line."""

    threads: list[Thread]
    site: Site | None
    source: str | None
    what: Fact  # of the kind Awaited
    holder: Thread | None = None  # the thread that has to act first, if there is such a one


@dataclass
class Examination:
    """What the stopped program showed. If it could not be read, there are only the kernel's sites.
    """

    sites: list[Site]
    is_complete: bool = False  # the sites reach main
    callee: str | None = None  # the library function that the user's line called; "" if nameless
    source: dict[int, str] = field(default_factory=dict)  # the user's line and those around it
    source_line: str | None = None
    function_lines: tuple[int, int] = (0, 0)  # of the user's function, as far as its line
    values: list[Value] = field(default_factory=list)
    registers: list[Value] = field(default_factory=list)  # for assembly
    stack_arguments: list[Value] = field(default_factory=list)  # likewise
    subscript: Fact | None = None  # what is wrong with the one that gave the address
    address: int | None = None  # of a mistake that --check has found
    access: str | None = None  # likewise
    overrun: Overrun | None = None
    divisor: int | None = None
    frame: Frame | None = None
    target: Place | None = None  # of the address
    literal: Fact | None = None  # the string that the address is in
    heap_was_searched: bool = True  # for the blocks that the values point at
    has_heap_blocks: bool = False  # malloc has been used, and not only brk
    abort_message: str | None = None
    finding: Finding | None = None
    unflushed: bytes = b""  # the end of what stdout still holds
    unflushed_size: int = 0
    event_site: Site | None = None  # who made the call that the kernel remembers
    event_callee: str | None = None  # and through which library function
    suspect: Site | None = None  # a guess at the function whose return address was overwritten
    broken_return: int | None = None  # the non-address that the outermost site would return to
    thread: Thread | None = None  # that all this is about, if there have been several
    created_at: Site | None = None
    waits: list[Wait] = field(default_factory=list)
    problem: Fact | None = None  # why there is no more than this


@dataclass
class KernelExamination:
    """What a kernel that had panicked showed."""

    kernel: Examination  # its first site is the line to blame
    context: str | None = None  # in the kernel's words
    program: list[Site] = field(default_factory=list)  # the calls that led into the kernel
    is_of_allocation: bool = False  # the sites are where a miscounted frame was allocated


@dataclass
class Circumstances:
    """What only the host knows of a run."""

    sources: list[str]  # as they were typed
    warnings: list[CompilerWarning]
    heap: str | None


@dataclass
class Crash:
    facts: Facts
    examination: Examination
    cause: Cause
    deed: Fact
    address: int | None
    access: str | None
    place: Site | None  # the innermost in the user's own source
    evidence: list[Fact]
    sources: list[str]
    related: list[tuple[Fact, Site]] = field(default_factory=list)
    warnings: list[CompilerWarning] = field(default_factory=list)
    notes: list[Fact] = field(default_factory=list)
    advice: list[Fact] = field(default_factory=list)
    block: Block | None = None

    @property
    def address_matters(self) -> bool:
        return not (self.examination.finding and self.examination.finding.hides_address)
