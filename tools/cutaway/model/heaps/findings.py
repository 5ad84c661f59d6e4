"""Refines a fault or an abort into a heap cause, where one of our heaps has evidence for one."""

from typing import TYPE_CHECKING

import gdb

from ..data import PAGE_SIZE
from ..heap_data import Block, Finding
from ..text import address_text, counted
from . import block_at, page_reader
from .page import PageReader
from .reader import is_heap_source, variable

if TYPE_CHECKING:
    from ..snapshot import Snapshot

INNERMOST_CALLS = 10  # enough to reach from abort, or the unwinder, out to the heap's own code
EARLIER = ("The damage was done earlier, usually by a write past the end of a block or into a "
           "freed one; this line only found it.")


def explain_fault(snapshot: "Snapshot", address: int, access: str) -> Finding | None:
    try:
        return _guarded_access(snapshot, address, access) or _fault_in_our_heap(snapshot)
    except gdb.error:
        return None


def explain_abort(snapshot: "Snapshot") -> Finding | None:
    try:
        record = variable("misuse_record")
        if record is None or not int(record["kind"]):
            return None
        return _misuse(snapshot, str(record["kind"]), int(record["pointer"]))
    except gdb.error:
        return None


def _position(address: int, block: Block) -> str:
    offset = address - block.address
    if offset < 0:
        where = f"{counted(-offset, 'byte')} before the start of"
    elif offset < block.size:
        where = f"byte {offset} of"
    elif offset == block.size:
        where = "just past the end of"
    else:
        where = f"{counted(offset - block.size, 'byte')} past the end of"
    return f"{where} a block of {counted(block.size, 'byte')} at {address_text(block.address)}"


def _written(offsets: list[int]) -> str:
    if len(offsets) == 1:
        return f"Byte {offsets[0]} (counting from 0) had been written"
    return f"Bytes from {offsets[0]} to {offsets[-1]} had been written"


def _nearest_block(reader: PageReader, address: int) -> Block | None:
    """A guard page lies between two blocks. The nearer one is what the program meant."""
    block, following = reader.owner_of(address), reader.owner_of(address + PAGE_SIZE)
    if not block or not following:
        return block
    past_end, before_start = address - block.address - block.size, following.address - address
    return following if 0 < before_start < past_end else block


def _guarded_access(snapshot: "Snapshot", address: int, access: str) -> Finding | None:
    reader, region = page_reader(snapshot), snapshot.region_at(address)
    if not reader or not region or region.permissions != "---":
        return None
    block = _nearest_block(reader, address)
    if not block:
        return None
    evidence = [f"Address {address_text(address)} is {_position(address, block)}."]
    if not block.used:
        verb = {"write": "wrote to", "execute": "jumped into"}.get(access, "read")
        return Finding("use-after-free", f"{verb} a heap block that had been freed", evidence,
                       block)

    if address > block.address + block.size:
        guard = block.size + -(block.address + block.size) % PAGE_SIZE
        if earlier := reader.overwritten_filler(block):
            evidence.append(f"{_written(earlier)} already: the guard page begins at byte {guard}.")
    verb = {"write": "wrote", "execute": "jumped"}.get(access, "read")
    side = "before the start" if address < block.address else "past the end"
    return Finding("heap-overflow", f"{verb} {side} of a heap block of "
                   + counted(block.size, "byte"), evidence, block)


def _is_within(snapshot: "Snapshot", function: str) -> bool:
    return any(call.function == function for call in snapshot.calls(INNERMOST_CALLS))


def _fault_in_our_heap(snapshot: "Snapshot") -> Finding | None:
    if _is_within(snapshot, "call_stack_capture"):
        return Finding("smashed-return-address", "found the stack overwritten",
                       ["The page heap was noting who called it, and met a return address or a "
                        "saved ebp that leads nowhere."])
    if not is_heap_source(snapshot.gdb_frame(0).find_sal().symtab):
        return None
    return Finding("heap-corruption", "followed a bad pointer",
                   ["Either the allocator was given a pointer that is no live block, or its "
                    "records had been overwritten earlier."])


def _misuse(snapshot: "Snapshot", kind: str, pointer: int) -> Finding:
    """KIND is what the heap believed (lib/heap/misuse.h). A walk of its blocks may know better."""
    reader = page_reader(snapshot)
    block = (reader.owner_of(pointer) if reader else None) or block_at(snapshot, pointer)
    if kind == "MISUSE_OVERRUN" and reader and block:
        return _overrun(snapshot, reader, block)

    is_start = block is not None and block.address == pointer
    is_inside_used = block is not None and block.used and not is_start
    if kind == "MISUSE_DOUBLE_FREE" and not is_inside_used:
        size = f", of {counted(block.size, 'byte')}," if block and block.freed else ""
        return Finding("double-free", "was given a block that was already free",
                       [f"The block at {address_text(pointer)}{size} had been freed before."],
                       block if is_start else None)
    if kind == "MISUSE_CORRUPTION" and not is_inside_used:
        return Finding("heap-corruption", "found the heap's own records overwritten",
                       [f"They lie near {address_text(pointer)}.", EARLIER])
    place = _position(pointer, block) if block else snapshot.whereis(pointer).text
    return Finding("invalid-free", "was given a pointer that malloc did not return",
                   [f"The pointer is {address_text(pointer)}: {place}."], block)


def _overrun(snapshot: "Snapshot", reader: PageReader, block: Block) -> Finding:
    offsets = reader.overwritten_filler(block)
    at_exit = _is_within(snapshot, "leaks_finish")
    side = "before its start" if offsets[0] < 0 else "past its end"
    return Finding("heap-overflow",
                   f"{'ended with' if at_exit else 'was given'} a heap block of "
                   f"{counted(block.size, 'byte')} that had been written {side}",
                   [f"{_written(offsets)}, some time earlier. That is too near the block to reach "
                    f"the guard page, so it was found only {'at exit' if at_exit else 'now'}."],
                   block, at_exit)
