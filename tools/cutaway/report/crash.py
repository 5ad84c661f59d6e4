"""What is known about one crash. Plain data, made partly inside GDB."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..model.data import Frame, Place, Value
from ..model.heap_data import Finding

if TYPE_CHECKING:
    from ..compiler import CompilerWarning

SIGNAL_FRAME = "<signal handler called>"


@dataclass
class Request:
    """What the host tells the part that runs inside GDB."""

    facts: dict[str, Any]
    typed_names: dict[str, str]  # by the real paths of the sources
    files: dict[str, Path]  # the machine's paths, and the host's files for them
    descriptor: int | None = None  # of a file to write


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


@dataclass
class Literal:
    text: str
    is_whole: bool  # or its start is not known, and TEXT begins at the address


@dataclass
class Examination:
    """What GDB saw. Without GDB, there are only the kernel's sites."""

    sites: list[Site]
    is_complete: bool = False  # the sites reach main
    callee: str | None = None  # the library function that the user's line called
    source_line: str | None = None
    function_lines: tuple[int, int] = (0, 0)  # of the user's function, as far as its line
    values: list[Value] = field(default_factory=list)
    subscript: str | None = None  # what is wrong with the one that gave the address
    divisor: int | None = None
    frame: Frame | None = None
    target: Place | None = None  # of the address
    literal: Literal | None = None  # the string that the address is in
    heap_was_searched: bool = True  # for the blocks that the values point at
    abort_message: str | None = None
    heap_finding: Finding | None = None
    unflushed: bytes = b""  # the end of what stdout still holds
    unflushed_size: int = 0
    event_site: Site | None = None  # who made the call that the kernel remembers
    event_callee: str | None = None  # and through which library function
    suspect: Site | None = None  # a guess at the function whose return address was overwritten
    broken_return: int | None = None  # the non-address that the outermost site would return to
    problem: str | None = None  # why there is no more than this
    has_core: bool = False
    core_problem: str | None = None


@dataclass
class KernelExamination:
    """What GDB saw of a kernel that had panicked."""

    kernel: Examination  # its first site is the line to blame
    context: str | None = None  # completes "The kernel was ..."
    program: list[Site] = field(default_factory=list)  # the calls that led into the kernel
    is_of_allocation: bool = False  # the sites are where a miscounted frame was allocated


@dataclass
class Crash:
    facts: dict[str, Any]  # the kernel's
    examination: Examination
    cause: str
    deed: str  # completes a sentence that starts with the function's name
    address: int | None
    access: str | None
    place: Site | None  # the innermost in the user's own source
    evidence: list[str]
    related: list[tuple[str, Site]] = field(default_factory=list)  # such as ("freed", site)
    warnings: list["CompilerWarning"] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    advice: str = ""
    extra: dict[str, Any] = field(default_factory=dict)  # further fields of the JSON

    @property
    def sentence(self) -> str:
        sites, callee = self.examination.sites, self.examination.callee
        function = self.place.function if self.place else sites[0].function if sites else None
        if callee and function:
            return f"{callee}, called by {function}, {self.deed}."
        is_lost = not sites and not self.examination.heap_finding
        return f"{function or ('a function' if is_lost else 'the program')} {self.deed}."
