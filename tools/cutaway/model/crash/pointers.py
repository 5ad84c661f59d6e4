"""Finds where a bad pointer came from, when the user's line or frame shows it."""

import re
from contextlib import suppress

from ..binary.types import RECORDS
from ..data import KERNEL_BASE, RESERVED_END, Call
from ..errors import Unknown
from ..facts import Fact
from ..snapshot import Snapshot
from .arithmetic import parse
from .data import Deed, Evidence, Examination, Facts, Finding
from .line_values import LineReader

FROM_BAD_POINTER = ("null-pointer", "wild-pointer", "kernel-address", "write-to-read-only")
ARRAY_DELETE = re.compile(r"\bdelete\s*\[\s*\]([^;]+);")


def from_dead_frame(snapshot: Snapshot, own: Call, line: LineReader,
                    facts: Facts) -> Finding | None:
    """Below the function's own esp, a library's frames may now lie where the dead one was."""
    esp = snapshot.register("esp", own.level)
    stack = snapshot.region_at(esp)
    thread = snapshot.map.thread
    if facts["cause"] not in FROM_BAD_POINTER or not stack or not (
            stack.kind == "stack" or thread and thread.has_guard):
        return None
    for name, pointer in line.pointers_leading_to(facts["address"]):
        if stack.start <= pointer < esp:
            return Finding("dead-frame", Fact(Deed.THROUGH_DEAD_FRAME, name=name),
                           [Fact(Evidence.INTO_DEAD_FRAME, name=name, address=pointer)],
                           hides_address=True)
    return None


def from_overwritten_frame(seen: Examination, facts: Facts) -> Finding | None:
    """What overwrote the return address has also overwritten the parameters beside it."""
    is_off_the_stack = 0 <= facts["address"] - KERNEL_BASE < RESERVED_END  # the overrun goes on
    if seen.broken_return is None or facts["cause"] not in FROM_BAD_POINTER or is_off_the_stack:
        return None
    return Finding("smashed-return-address", Fact(Deed.FRAME_OVERWRITTEN), [], hides_address=True)


def wrong_delete(snapshot: Snapshot, own: Call, line: LineReader) -> Finding | None:
    """new[] keeps the number of objects before the first, if they have a destructor. So the
    pointer that it gives is never the start of a block."""
    deleted = ARRAY_DELETE.search(line.code)
    if not deleted or not _runs_destructors(snapshot, own):
        return None
    with suppress(Unknown):
        pointer = line.calculator.value(parse(deleted[1]))
        type, block = pointer.type.bare.target, snapshot.heaps.block_at(int(pointer))
        if type.bare.kind in RECORDS and block and block.used and block.address == int(pointer):
            return Finding("mismatched-free", Fact(Deed.WRONG_DELETE, name=deleted[1].strip()),
                           [Fact(Evidence.NO_COUNT, name=deleted[1].strip(), type=type.name)],
                           block, hides_address=True)
    return None


def _runs_destructors(snapshot: Snapshot, own: Call) -> bool:
    files, pc = snapshot.files, snapshot.stack[own.level].code_address
    code = files.code_at(pc)
    return any(each.operation == "call" and files.line_at(each.address) == files.line_at(pc)
               and (not each.target or "::~" in (files.function_name(each.target) or ""))
               for each in (code.instructions if code else []))
