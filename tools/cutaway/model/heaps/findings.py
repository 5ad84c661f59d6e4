"""Refines a segmentation fault or an abort into a heap cause, where there is evidence for one."""

import re
from typing import TYPE_CHECKING

import gdb

from ..data import PAGE_SIZE, WORD
from ..heap_data import Block, Finding
from ..heap_text import site_text
from ..text import address_text, counted
from . import block_at, readers
from .page import PageReader
from .reader import is_heap_source, variable

if TYPE_CHECKING:
    from ..snapshot import Snapshot

TRY_PAGE = "Run it again with --heap page, which stops at the mistake and names the block's lines."
ADVICE = {
    "use-after-free": "Take what you need from a block before you free it. After realloc, use only "
                      "the pointer that it returned.",
    "heap-overflow": "Check the size given to malloc (sizeof *p, not sizeof p; a byte more for a "
                     "string's final zero) and the bounds of the index.",
    "double-free": "Let one pointer own each block, and set it to NULL once the block is freed.",
    "invalid-free": "Give free and realloc only what malloc returned, unchanged.",
}
EARLIER = "The damage was done earlier, by an overrun or a write to a freed block."


def find(snapshot: "Snapshot", signal: str, address: int | None,
         access: str | None = None) -> Finding | None:
    """SIGNAL is a name such as "SIGSEGV". ACCESS is "read" or "write", if known."""
    try:
        if signal == "SIGABRT":
            return _stopped_by_our_heap(snapshot) or _stopped_by_glibc(snapshot)
        if signal == "SIGSEGV" and address is not None:
            return _guarded_access(snapshot, address, access) or _fault_in_our_heap(snapshot)
    except gdb.error:
        pass
    return None


def page_reader(snapshot: "Snapshot") -> PageReader | None:
    return next((reader for reader in readers(snapshot) if isinstance(reader, PageReader)), None)


def _history(block: Block, freed: str = "freed") -> list[str]:
    lines = [f"The block at {address_text(block.address)} has {counted(block.size, 'byte')}."]
    if block.allocated:
        lines.append(f"It was allocated {site_text(block.allocated, 2)}.")
    if block.freed:
        lines.append(f"It was {freed} {site_text(block.freed, 2)}.")
    return lines


def _position(offset: int, size: int) -> str:
    if offset < 0:
        return f"{counted(-offset, 'byte')} before the start of"
    if offset == size:
        return "just past the end of"
    return f"{counted(offset - size, 'byte')} past the end of" if offset > size else "inside"


def _guarded_access(snapshot: "Snapshot", address: int, access: str | None) -> Finding | None:
    reader = page_reader(snapshot)
    block = reader.owner_of(address) if reader else None
    region = snapshot.region_at(address)
    if not reader or not block or not region or region.permissions != "---":
        return None
    # A guard page lies between two blocks. The nearer one is what the program meant.
    following = reader.owner_of(address + PAGE_SIZE)
    if following and 0 < following.address - address < address - block.address - block.size:
        block = following
    offset = address - block.address
    verb = {"read": "read", "write": "wrote"}.get(access or "", "touched")
    where = (f"Address {address_text(address)} is "
             + (f"byte {offset} of" if 0 <= offset < block.size else _position(offset, block.size))
             + " the block.")
    if not block.used:
        return Finding("use-after-free", f"{verb} {'to ' if access == 'write' else ''}a heap block "
                       "that had been freed", [*_history(block), where], ADVICE["use-after-free"],
                       block)
    evidence = [*_history(block), where]
    if offset > block.size and (earlier := reader.overwritten_filler(block)):
        evidence.append(f"{_written(earlier)} already: the guard page begins at byte "
                        f"{block.size + -(block.address + block.size) % PAGE_SIZE}.")
    side = "before the start" if offset < 0 else "past the end"
    return Finding("heap-overflow", f"{verb} {side} of a heap block of "
                   + counted(block.size, "byte"), evidence, ADVICE["heap-overflow"], block)


def _written(offsets: list[int]) -> str:
    if len(offsets) == 1:
        return f"Byte {offsets[0]} (counting from 0) had been written"
    return f"Bytes from {offsets[0]} to {offsets[-1]} had been written"


def _fault_in_our_heap(snapshot: "Snapshot") -> Finding | None:
    if any(call.function == "call_stack_capture" for call in snapshot.calls(6)):
        return Finding("smashed-return-address", "called the allocator while its stack was damaged",
                       ["The page heap was noting who called it, and met a return address or saved "
                        "ebp that had been overwritten."],
                       "Look for a write past the end of a local array.")
    if not is_heap_source(snapshot.gdb_frame(0).find_sal().symtab):
        return None
    return Finding("heap-corruption", "called the allocator, which followed a bad pointer",
                   ["Either it was given a pointer that is no live block, or its records had been "
                    "overwritten earlier."], TRY_PAGE)


def _stopped_by_our_heap(snapshot: "Snapshot") -> Finding | None:
    record = variable("misuse_record")
    if record is None or not int(record["kind"]):
        return None
    kind, pointer = str(record["kind"]), int(record["pointer"])
    reader = page_reader(snapshot)
    block = (reader.owner_of(pointer) if reader else None) or block_at(snapshot, pointer)
    is_start = block is not None and block.address == pointer
    if kind == "MISUSE_OVERRUN" and reader and block:
        offsets = reader.overwritten_filler(block)
        at_exit = any(call.function == "leaks_finish" for call in snapshot.calls(10))
        return Finding("heap-overflow", f"{'exited with' if at_exit else 'gave back'} a heap block "
                       "that had been written "
                       + ("before its start" if offsets[0] < 0 else "past its end"),
                       [*_history(block), f"{_written(offsets)}, some time earlier. That is too "
                        "near the block to reach the guard page."], ADVICE["heap-overflow"], block)
    is_inside_used = block is not None and block.used and not is_start
    if kind == "MISUSE_DOUBLE_FREE" and not is_inside_used:
        evidence = _history(block, "first freed") if block and is_start else []
        return Finding("double-free", "freed a heap block that was already free", evidence,
                       ADVICE["double-free"] if reader else TRY_PAGE, block if is_start else None)
    if kind == "MISUSE_CORRUPTION" and not is_inside_used:
        return Finding("heap-corruption", "called the allocator, which found its records "
                       "overwritten", [f"They lie near {address_text(pointer)}. {EARLIER}"],
                       TRY_PAGE)
    place = snapshot.whereis(pointer).text
    if block and block.allocated:
        offset = pointer - block.address
        place = (f"byte {offset} of" if 0 <= offset < block.size
                 else _position(offset, block.size)) + " a heap block"
    return Finding("invalid-free", "freed a pointer that malloc had not returned",
                   [f"The pointer is {address_text(pointer)}: {place}.",
                    *(_history(block) if block else [])], ADVICE["invalid-free"], block)


def _stopped_by_glibc(snapshot: "Snapshot") -> Finding | None:
    """glibc keeps its last words in __abort_msg: a size, and then the text."""
    try:
        record = int(gdb.parse_and_eval("*(unsigned *) &__abort_msg"))
    except gdb.error:
        return None
    if not record:
        return None
    message = snapshot.memory.string(record + WORD, 200).decode("ascii", "replace")
    said = f'glibc stopped the program, saying "{message.strip()}".'
    if re.match(r"free\(\): double free|double free or corruption \((fasttop|top|!prev)\)",
                message):
        doubt = ["A header overwritten earlier would look the same."] * ("corruption" in message)
        return Finding("double-free", "freed a heap block that was already free", [said, *doubt],
                       TRY_PAGE)
    if re.match(r"\w+\(\): invalid (pointer|size$|old size)|double free or corruption \(out\)",
                message):
        return Finding("invalid-free", "freed a pointer that glibc does not know as a block",
                       [said, "Either malloc never returned this pointer, or the header in front "
                        "of it was overwritten earlier."], TRY_PAGE)
    if re.match(r"(malloc|free|realloc|malloc_consolidate|tcache_thread_shutdown|_int_\w+)\(\)"
                r"|corrupted |invalid fastbin|Fatal glibc error: malloc", message):
        return Finding("heap-corruption", "called the allocator, which found its records "
                       "overwritten", [said, EARLIER], TRY_PAGE)
    return None
