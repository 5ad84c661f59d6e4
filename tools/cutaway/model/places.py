"""Says what an address belongs to, as exactly as the evidence allows."""

import bisect
import os
from typing import TYPE_CHECKING

import gdb

from . import symbols
from .data import KERNEL_BASE, RESERVED_END, Place, Region
from .layout import Layout
from .source_names import file_of
from .statics import all_statics
from .text import counted
from .values import path_within

if TYPE_CHECKING:
    from .snapshot import Snapshot

REGION_NAMES = {"rodata": "read-only data", "bss": ".bss"}


def find(snapshot: "Snapshot", address: int, size: int | None) -> Place:
    """SIZE is that of the thing expected at ADDRESS, if known."""
    region = snapshot.region_at(address)
    if address >= KERNEL_BASE and snapshot.register("esp") >= KERNEL_BASE:
        return _in_kernel(snapshot, address, size)
    if region is None:
        return _outside_regions(address)
    place = None
    if region.kind == "stack" or snapshot.region_at(snapshot.register("esp")) is region:
        place = _in_frames(snapshot, address, size)
    if not place and region.kind == "stack":
        place = _in_rest_of_stack(snapshot, address, region)
    if not place and region.kind in ("code", "rodata", "data", "bss", "library"):
        place = _in_static(address, size) or _at_label(address, region)
    if not place and region.kind in ("heap", "mapping"):
        place = _in_heap(snapshot, address)
    place = place or Place("region", region_name(region))
    place.region = region.kind
    return place


def region_name(region: Region) -> str:
    file = os.path.basename(region.name)
    if region.kind == "library" and file:
        return file
    if region.kind == "mapping" and file:
        return f"mapping of {file}"
    return REGION_NAMES.get(region.kind, region.kind)


def _outside_regions(address: int) -> Place:
    if address == 0:
        return Place("null", "NULL")
    if address < RESERVED_END:
        return Place("reserved", f"NULL + {address}, never mapped")
    if address >= KERNEL_BASE:
        return Place("kernel", "the kernel's 1 GB")
    return Place("unmapped", "not mapped")


def _in_kernel(snapshot: "Snapshot", address: int, size: int | None) -> Place:
    """The kernel itself is being debugged."""
    code = Place("code", code_text(address)) if symbols.is_code(address) else None
    place = code or _in_static(address, size) or _in_frames(snapshot, address, size)
    place = place or _outside_regions(address)
    place.region = "kernel" if snapshot.memory.is_readable(address) else None
    return place


def _in_frames(snapshot: "Snapshot", address: int, size: int | None) -> Place | None:
    layout = snapshot.layout_containing(address)
    if layout is None:
        return None
    slot = next(slot for slot in layout.slots if slot.address <= address)
    name = slot.name
    if slot.type is not None:
        name, bracket, remark = name.partition(" (")
        name += path_within(slot.type, address - slot.address, size) + bracket + remark
    elif slot.kind == "unknown":
        name = "frame"
    elif address > slot.address and slot.kind != "padding":
        name += f" + {address - slot.address}"
    return Place("frame", in_frame(snapshot, layout, name), level=layout.activation.level,
                 start=slot.address, size=slot.size)


def in_frame(snapshot: "Snapshot", layout: Layout, what: str) -> str:
    """Such as "main's x". Under recursion the function's name is not enough."""
    call = layout.activation.call
    if call.kind in ("signal", "trap"):
        return f"the {call.kind} frame"
    if call.function is None:
        return f"frame #{call.level}"
    namesakes = sum(other.function == call.function for other in snapshot.calls(call.level + 2))
    return f"{call.function}'s {what}" + (f" (#{call.level})" if namesakes > 1 else "")


def _in_rest_of_stack(snapshot: "Snapshot", address: int, stack: Region) -> Place | None:
    if address >= snapshot.map.stack_start:
        return Place("arguments", "the arguments and environment")
    live = snapshot.lowest_esp_in(stack)
    if live is not None and address < live:
        return Place("dead-frame", "a dead frame")
    if snapshot.is_above_main(address):
        return Place("region", "the start-up code's frames")
    return None


def _in_static(address: int, size: int | None) -> Place | None:
    statics = all_statics()
    index = bisect.bisect_right(statics, address, key=lambda static: static.address) - 1
    if index < 0 or address >= statics[index].address + statics[index].type.sizeof:
        return None
    static = statics[index]
    path = path_within(static.type, address - static.address, size)
    return Place("static", f"{static.owner} {static.name}{path}", start=static.address,
                 size=static.type.sizeof)


def _at_label(address: int, region: Region) -> Place | None:
    label = symbols.label_before(address)
    if label is None:
        return None
    if label.section.startswith((".text", ".plt", ".init", ".fini")) and "x" in region.permissions:
        return Place("code", code_text(address))
    if label.start == address and not label.name.startswith("__"):
        where = region_name(region) if region.kind == "library" else label.section
        return Place("static", f"{label.name}, in {where}", start=address)
    return None


@symbols.per_program
def code_text(address: int, is_return_address: bool = False) -> str:
    """Such as "main, list.c:30". A return address is named for the call before it."""
    pc = address - 1 if is_return_address else address
    name = symbols.function_name(pc)
    line = gdb.find_pc_line(pc)
    library = os.path.basename(gdb.solib_name(pc) or "")
    if line.symtab and line.line:
        return f"{name or 'code'}, {os.path.basename(file_of(line.symtab))}:{line.line}"
    return ", ".join(filter(None, [name, library])) or "code"


def _in_heap(snapshot: "Snapshot", address: int) -> Place | None:
    block = snapshot.heap_block_at(address)
    if block is None:
        return None
    text = f"{'a' if block.used else 'a free'} heap block of {counted(block.size, 'byte')}"
    if address < block.address:
        text = f"the header of {text}"
    elif address > block.address:
        text = f"byte {address - block.address} of {text}"
    return Place("heap-block" if block.used else "free-block", text, start=block.address,
                 size=block.size)
