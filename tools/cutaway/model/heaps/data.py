"""What a heap is made of. Plain data, like the rest of the model."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from ..data import HeapBlock
from ..facts import Fact

ReservedKind = Literal["top", "foreign", "records"]
Reach = Literal["lost", "lost-with-other", "reachable"]

Remark = Enum("Remark", "IN_TCACHE IN_FAST_BIN OWN_MAPPING SPARE IN_MAP")  # on a block
ChainName = Enum("ChainName", "TCACHE FAST_BIN FREE_LIST POOL EMPTY_SLABS BIN")
# Why a heap's records make no sense.
Damage = Enum("Damage", "HEADER ARENA SLAB NO_HEAD UNREADABLE")
# What cannot be known of a heap, and why.
HeapNote = Enum("HeapNote", """
    DAMAGED GLIBC_LIMITS NO_MALLOC NOT_RECOGNISED NOT_BELOW_BREAK BREAK_MOVED UNGUARDED
    SLAB_LIST_BROKEN MAPPED_LIST_BROKEN BACKUP_DIFFERS TOO_LARGE""")


@dataclass(frozen=True)
class SourcePlace:
    function: str
    file: str  # as given to the compiler
    path: str
    line: int


@dataclass
class CallSite:
    """Where the program's own code called the allocator."""

    places: list[SourcePlace]  # the innermost first, then its callers
    through: str | None  # what that line called, such as "malloc", "strdup" or "operator new"


@dataclass
class Block(HeapBlock):
    """SIZE is what the program may use. Only the page heap remembers what it asked for."""

    start: int  # with the header, if there is one
    end: int
    links: dict[str, int] = field(default_factory=dict)  # the pointers in a free block
    remark: Fact | None = None
    allocated: CallSite | None = None
    freed: CallSite | None = None


@dataclass
class Slab:
    start: int
    end: int
    slot_size: int
    method: Literal["list", "bitmap"]
    slots: list[Block]


@dataclass
class Reserved:
    """Memory within the heap that is no block of the program's."""

    start: int
    end: int
    kind: ReservedKind


Piece = Block | Slab | Reserved


@dataclass
class Chain:
    """A linked list of free blocks, or of slabs."""

    name: Fact
    addresses: list[int]
    is_broken: bool = False  # the last link leads nowhere sensible


@dataclass
class Bitmap:
    address: int
    start: int  # of block 0
    block_size: int
    marks: str  # a letter a block: "H" head, "b" body, "." free, "?" neither
    full: list[bool]  # the second level: an entry for each word of the map
    repairs: int


@dataclass
class Heap:
    name: str
    pieces: list[Piece]  # from the lowest address up
    chains: list[Chain]
    bitmap: Bitmap | None
    notes: list[Fact]  # what cannot be known
    problem: Fact | None = None  # why PIECES are not all that there is

    def blocks(self) -> list[Block]:
        """Slots included."""
        return [block for piece in self.pieces for block in blocks_in(piece)]


@dataclass
class Leak:
    """The blocks from one line that were never freed."""

    site: CallSite
    blocks: int
    bytes: int
    reach: Reach | None = None  # only --check tells


@dataclass
class LeakCheck:
    leaks: list[Leak] | None  # None if they cannot be told from the C library's own blocks
    passed_limit: int | None  # how many live blocks can be guarded, if the program had more
    warning: Fact | None = None  # of --check, which did not stop the program for it


def blocks_in(piece: Piece) -> list[Block]:
    if isinstance(piece, Slab):
        return piece.slots
    return [piece] if isinstance(piece, Block) else []
