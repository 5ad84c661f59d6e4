"""Words for slots, addresses, frames, heaps and the kernel's use of RAM."""

from cutaway.model.facts import Fact, FrameNote, Label, Part, Purpose, Stretch, User, Where
from cutaway.model.heaps.data import ChainName, Damage, HeapNote, Remark
from .notation import Wording


def _region(fact: Fact) -> str:
    if fact["file"] and fact["kind"] in ("library", "mapping"):
        return "mapping of " * bool(fact["kind"] == "mapping") + "{file:file}"
    return {"rodata": "read-only data", "bss": ".bss"}.get(fact["kind"], "{kind}")


def _code(fact: Fact) -> str:
    if fact["line"]:
        return ("{function}" if fact["function"] else "code") + ", {file:file}:{line}"
    return ", ".join(["{function}"] * bool(fact["function"])
                     + ["{library:file}"] * bool(fact["library"])) or "code"


def _library(fact: Fact) -> str:
    return (("{function}" if fact["function"] else "a library")
            + ", {library:file}" * bool(fact["library"])
            + ", then a signal" * bool(fact["has_signal"]))


WORDING: Wording = {
    Label.VARIABLE: "{name}",
    Label.AS_PASSED: "{what} (as passed)",
    Label.OUT_OF_SCOPE: "{what} (out of scope)",
    Label.ADDRESS_OF: "address of {variable}",
    Label.INLINED: "{function}'s {what}",
    Label.RETURN_ADDRESS: "return address",
    Label.RETURN_ADDRESS_COPY: "return address (copy)",
    Label.RETURN_POINTER: "return pointer",
    Label.SAVED: "saved {register}",
    Label.ACCESS_LINK: "access link",
    Label.ACCESS_LINK_COPY: "access link (copy)",
    Label.CANARY: "canary",
    Label.ARGUMENT: "argument",
    Label.TEMPORARY: "temporary",
    Label.PUSHED: "pushed",
    Label.ALLOCATED: "allocated at run time",
    Label.PADDING: "padding",
    Label.TRAMPOLINE: "trampoline",
    Label.SIGNAL_CONTEXT: "signal context",
    Label.CALL_NUMBER: "call number",
    Label.ERROR_CODE: "error code",
    Label.UNKNOWN: "?",
    Label.GUARD: "guard",
    Label.KEPT: "dead frames",
    Label.FRAME: "frame",
    Label.WITH_OFFSET: "{what} + {offset}",

    Where.NULL: "NULL",
    Where.NEAR_NULL: "NULL + {address}, never mapped",
    Where.KERNEL: "the kernel's 1 GB",
    Where.UNMAPPED: "not mapped",
    Where.REGION: _region,
    Where.IN_FRAME: "{function}'s {what}",
    Where.IN_ONE_OF_FRAMES: "{function}'s {what} (#{level})",
    Where.IN_NAMELESS_FRAME: "frame #{level}",
    Where.IN_INTERRUPTION: "the {kind} frame",
    Where.ARGUMENTS: "the arguments and environment",
    Where.DEAD_FRAME: "a dead frame",
    Where.START_UP: "the start-up code's frames",
    Where.STATIC: lambda fact: ("{function}'s static {name}" if fact["function"] else
                                "global {name}" if fact["is_global"] else "static {name}"),
    Where.LABEL: "{name}, in {within}",
    Where.CODE: _code,
    Where.SIGRETURN: "the code that calls sigreturn",
    Where.DEBUGGER: "GDB, which made this call",
    Where.NOT_CODE: "not code: {what}",
    Where.IF_A_POINTER: "{what} (if a pointer)",
    Where.BLOCK: lambda fact: "a" + " free" * (not fact["is_used"]) + " heap block of {size:#byte}",
    Where.IN_BLOCK: "byte {offset} of {block}",
    Where.HEADER: "the header of {block}",
    Where.THREAD: lambda fact: "the main thread" if fact["number"] == 1 else "thread {number}",
    Where.STACK_OF: "the stack of {thread}",
    Where.GUARD_OF: "the guard page below the stack of {thread}",
    Where.DATA_OF: "the thread-local variables of {thread}",
    Where.IN_THREAD: "{what}, in {thread}",

    FrameNote.SIGNAL: "The kernel saved the interrupted registers here; sigreturn restores them.",
    FrameNote.TRAP: "The CPU and trap_entry.asm saved the interrupted registers here.",
    FrameNote.DEBUGGER: "GDB called the function above.",
    FrameNote.INLINED:
        "The compiler copied it into its caller (inlined it), so it has no frame of its own.",
    FrameNote.TAIL_CALL: "It ended in a jump to the function above, which took over its frame.",
    FrameNote.NO_CODE: "There is no code at this address.",
    FrameNote.NO_TOP:
        "The stack is damaged or unknown here: the top of this frame cannot be found.",
    FrameNote.NO_DEBUG_INFO: "No debug information: parameters and locals cannot be named.",
    FrameNote.ASSEMBLY: "Assembly declares no variables: parameters and locals cannot be named.",
    FrameNote.OPTIMISED:
        "Optimised: variables may be in registers or gone, and other slots cannot be named.",
    FrameNote.NO_FRAME_POINTER: "No frame pointer: padding cannot be told from temporaries.",
    FrameNote.CHECKED: "--check has moved the variables apart. A plain run has no guards.",

    Stretch.FRAMES: lambda fact: "{count:,} more frame" + "s" * bool(fact["count"] != 1),
    Stretch.LIBRARY: _library,
    Stretch.SIGNAL: "the kernel's signal frame",

    Remark.IN_TCACHE: "in the tcache",
    Remark.IN_FAST_BIN: "in the fast bin",
    Remark.OWN_MAPPING: "a mapping of its own",
    Remark.SPARE: "kept as the spare of its size",
    Remark.IN_MAP: "{count:#block} of the map, from {first}",

    ChainName.TCACHE: "tcache, {size} bytes",
    ChainName.FAST_BIN: "fast bin, {size} bytes",
    ChainName.FREE_LIST: "free list",
    ChainName.POOL: "{size}-byte pool, {which} slabs",
    ChainName.EMPTY_SLABS: "empty slabs",
    ChainName.BIN: "bin from {size:,} bytes",

    Damage.HEADER: "the header at {address:address} holds 0x{header:x}, which cannot be a block's "
                   "size",
    Damage.ARENA: "the arena's count of its bytes does not fit the heap",
    Damage.SLAB: "the slab at {address:address} claims slots of {size} bytes",
    Damage.NO_HEAD: "the block at {address:address} is in use, but has no head",
    Damage.UNREADABLE: "nothing is mapped at {address:address}",

    HeapNote.DAMAGED:
        "The rest of the heap cannot be read: {damage}. Either the program overwrote the heap's "
        "records, or it is stopped in the middle of the allocator.",
    HeapNote.GLIBC_LIMITS:
        "glibc does not record the size that was asked for, or which line asked. Blocks that it "
        "got by mmap (large ones, at first from 128 KB) are on no list, and are not drawn.",
    HeapNote.NO_MALLOC:
        "glibc's malloc was not found here, and the break has not moved. Memory from mmap, such "
        "as Free Pascal's heap, is not drawn.",
    HeapNote.NOT_RECOGNISED:
        "The heap's layout is not recognised, so its blocks cannot be drawn. Cutaway reads the "
        "malloc of glibc 2.35 to 2.43; with --heap, the program uses one of Cutaway's own "
        "allocators.",
    HeapNote.NOT_BELOW_BREAK:
        "The heap does not end below the break, so its blocks cannot be found. glibc goes on with "
        "mmap when brk fails.",
    HeapNote.BREAK_MOVED:
        "Other code moved the break, and the chunks beyond its memory cannot be found.",
    HeapNote.UNGUARDED:
        "Only {limit:,} live blocks can be guarded. The composite heap holds {count:,} more.",
    HeapNote.SLAB_LIST_BROKEN:
        "The free list of the slab at {address:address} is broken, perhaps by a write to a freed "
        "slot. Some free slots may be drawn as used.",
    HeapNote.MAPPED_LIST_BROKEN: "The list of mapped blocks is broken: some are not drawn.",
    HeapNote.BACKUP_DIFFERS:
        "The map, drawn here, differs from its backup. When the heap next reads that part, it will "
        "restore the damaged copy.",
    HeapNote.TOO_LARGE:
        "There are too many blocks to read them all. These are the nearest of those that the "
        "program allocated.",

    User.KERNEL: "the kernel",
    User.PROCESS: "process {pid} ({name})",
    User.FILES: "files",

    Purpose.PAGE_TABLES: "page tables",
    Purpose.REGION: "{kind}",
    Purpose.NO_REGION: "in no region",
    Purpose.KERNEL_STACK: "kernel stack",
    Purpose.IMAGE: "code and static data",
    Purpose.FRAME_TABLE: "frame table",
    Purpose.ZEROS: "the frame of zeros",
    Purpose.PIPES: "pipes",
    Purpose.FILE: "{path}",
    Purpose.NAMELESS_FILE: "nameless file {number}",
    Purpose.SLABS: "slabs of small objects",
    Purpose.SLABS_AND_REST: "slabs of small objects, and the rest",
    Purpose.ALLOCATED_AT: "allocated at {file}:{line}",
    Purpose.REST: "the rest",

    Part.DIRECTORY: "the directory",
    Part.TABLE: "the table for {address:address}",
    Part.PAGE: "the page at {address:address}",
    Part.FILE_PAGE: "page {index}",
}
