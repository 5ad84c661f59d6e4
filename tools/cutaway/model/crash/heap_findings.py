"""Refines a fault or an abort into a heap cause, where one of our heaps has evidence for one."""

from ..data import PAGE_SIZE
from ..errors import Unknown
from ..facts import Fact
from ..heaps.data import Block
from ..heaps.page import PageReader
from ..heaps.reader import is_heap_source, variable
from ..snapshot import Snapshot
from .data import Deed, Evidence, Finding

INNERMOST_CALLS = 10  # enough to reach from abort, or the unwinder, out to the heap's own code


def explain_fault(snapshot: Snapshot, address: int, access: str) -> Finding | None:
    try:
        return _guarded_access(snapshot, address, access) or _fault_in_our_heap(snapshot)
    except Unknown:
        return None


def explain_abort(snapshot: Snapshot) -> Finding | None:
    try:
        record = variable(snapshot, "misuse_record")
        if record is None or not record["kind"]:
            return None
        return _misuse(snapshot, record["kind"].enumerator(), int(record["pointer"]))
    except Unknown:
        return None


def position(address: int, block: Block) -> Fact:
    return Fact(Evidence.POSITION, offset=address - block.address, size=block.size,
                start=block.address, beyond=address - block.address - block.size)


def _written(offsets: list[int]) -> Fact:
    return Fact(Evidence.WRITTEN, first=offsets[0], last=offsets[-1])


def _nearest_block(reader: PageReader, address: int) -> Block | None:
    """A guard page lies between two blocks. The nearer one is what the program meant."""
    block, following = reader.owner_of(address), reader.owner_of(address + PAGE_SIZE)
    if not block or not following:
        return block
    past_end, before_start = address - block.address - block.size, following.address - address
    return following if 0 < before_start < past_end else block


def _guarded_access(snapshot: Snapshot, address: int, access: str) -> Finding | None:
    region = snapshot.region_at(address)
    reader = snapshot.heaps.page_heap if region and region.permissions == "---" else None
    block = _nearest_block(reader, address) if reader else None
    if not reader or not block:
        return None
    evidence = [Fact(Evidence.ADDRESS_IS, address=address, what=position(address, block))]
    if not block.used:
        return Finding("use-after-free", Fact(Deed.USED_FREED_BLOCK, access=access), evidence,
                       block)
    if address > block.address + block.size and (earlier := reader.overwritten_filler(block)):
        guard = block.size + -(block.address + block.size) % PAGE_SIZE
        evidence.append(Fact(Evidence.BEFORE_GUARD, written=_written(earlier), guard=guard))
    return Finding("heap-overflow", Fact(Deed.LEFT_BLOCK, access=access, size=block.size,
                                         is_before=address < block.address), evidence, block)


def _is_within(snapshot: Snapshot, function: str) -> bool:
    return any(call.function == function for call in snapshot.stack.calls(INNERMOST_CALLS))


def _fault_in_our_heap(snapshot: Snapshot) -> Finding | None:
    if _is_within(snapshot, "call_stack_capture"):
        return Finding("smashed-return-address", Fact(Deed.STACK_OVERWRITTEN),
                       [Fact(Evidence.NOTING_CALLER)])
    if not is_heap_source(snapshot.stack[0].line):
        return None
    return Finding("heap-corruption", Fact(Deed.BAD_POINTER_IN_HEAP),
                   [Fact(Evidence.ALLOCATOR_FAULT)])


def _misuse(snapshot: Snapshot, kind: str, pointer: int) -> Finding:
    """KIND is what the heap believed (lib/heap/misuse.h). A walk of its blocks may know better."""
    reader = snapshot.heaps.page_heap
    block = (reader.owner_of(pointer) if reader else None) or snapshot.heaps.block_at(pointer)
    if kind == "MISUSE_OVERRUN" and reader and block:
        return _overrun(snapshot, reader, block)

    is_start = block is not None and block.address == pointer
    is_inside_used = block is not None and block.used and not is_start
    if kind == "MISUSE_DOUBLE_FREE" and not is_inside_used:
        size = block.size if block and block.freed else None
        return Finding("double-free", Fact(Deed.FREED_TWICE),
                       [Fact(Evidence.FREED_BEFORE, address=pointer, size=size)],
                       block if is_start else None)
    if kind == "MISUSE_CORRUPTION" and not is_inside_used:
        return Finding("heap-corruption", Fact(Deed.HEAP_OVERWRITTEN),
                       [Fact(Evidence.RECORDS_NEAR, address=pointer), Fact(Evidence.DONE_EARLIER)])
    what = position(pointer, block) if block else snapshot.whereis(pointer).what
    return Finding("invalid-free", Fact(Deed.NOT_FROM_MALLOC),
                   [Fact(Evidence.POINTER_IS, address=pointer, what=what)], block)


def _overrun(snapshot: Snapshot, reader: PageReader, block: Block) -> Finding:
    offsets = reader.overwritten_filler(block)
    is_at_exit = _is_within(snapshot, "leaks_finish")
    return Finding("heap-overflow", Fact(Deed.OVERRAN_EARLIER, size=block.size,
                                         is_before=offsets[0] < 0, is_at_exit=is_at_exit),
                   [Fact(Evidence.FOUND_LATE, written=_written(offsets), is_at_exit=is_at_exit)],
                   block, is_at_exit)
