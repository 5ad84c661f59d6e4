"""Draws the model as lines of text."""

import os
from collections.abc import Iterator

from cutaway.base.languages import ASSEMBLY, language_of
from cutaway.model.data import (ACCESSED, DIRTY, GLOBAL, KERNEL_BASE, LARGE, PAGE_SIZE, PRESENT,
                                RESERVED_END, SWAPPED, USER, WORD, WRITABLE, Call, Frame,
                                MemoryMap, PageWalk, Region, Slot, Value, slot_in)
from cutaway.model.facts import Fact, Where
from cutaway.model.places import named
from cutaway.model.stack.traps import FIRST_IRQ, SYSTEM_CALL
from .wording import say
from .wording.notation import address_text, counted, size_text

WIDTH = 100
NAME_WIDTH = 14
MOST_POINTER_ROWS = 8  # under one struct or array
LINKS = ("return-address", "saved-ebp", "access-link")
EXCEPTIONS = {2: "non-maskable interrupt", 8: "double fault", 14: "page fault"}


def clipped(line: str, width: int = WIDTH) -> str:
    return line.rstrip() if len(line) <= width else line[:width - 3] + "..."


def value_text(value: Value) -> str:
    """The value, and for a pointer what it points at."""
    if not value.target or value.target.kind == "null":
        return value.text
    return "  ".join(filter(None, [value.text, say(value.target.what), value.string]))


def trap_text(vector: int) -> str:
    name = EXCEPTIONS.get(vector) or (
        "system call" if vector >= SYSTEM_CALL else
        f"interrupt {vector - FIRST_IRQ}" if vector >= FIRST_IRQ else f"exception {vector}")
    return f"<trap: {name}>"


def function_text(call: Call) -> str:
    if call.kind == "trap":
        return trap_text(call.vector)
    if call.kind in ("signal", "debugger"):
        return "<signal frame>" if call.kind == "signal" else "<call from GDB>"
    return call.function or f"<code at {address_text(call.pc)}>"


def source_text(call: Call) -> str:
    if call.file:
        return f"{os.path.basename(call.file)}:{call.line}"
    return os.path.basename(call.library or "")


def call_text(call: Call) -> str:
    """Such as "main, list.c:30"."""
    return ", ".join(filter(None, [function_text(call), source_text(call)]))


def heading(frame: Frame) -> str:
    """Such as "insert(head = NULL, value = 7)"."""
    if frame.call.kind in ("signal", "trap", "debugger") or not frame.call.function:
        return function_text(frame.call)
    parameters = ", ".join(f"{p.name} = {p.text}" for p in frame.parameters)
    is_known = frame.call.file and language_of(frame.call.file) not in ASSEMBLY
    return frame.call.function + (f"({clipped(parameters, 64)})" if is_known else "")


def frame_lines(frame: Frame, max_slots: int | None = None) -> list[str]:
    """The heading, and under it the slots. If they are too many, the least telling go first."""
    return [heading(frame), *(f"  {line}" for line in slot_lines(frame, max_slots))]


def slot_lines(frame: Frame, max_slots: int | None = None) -> list[str]:
    slots = frame.slots if max_slots is None else _most_telling(frame.slots, max_slots)
    rows = [row for slot in slots for row in _rows(frame, slot, max_slots is None)]
    rows += [("", "", value.name, _elsewhere_text(value)) for value in frame.elsewhere[:max_slots]]
    offset_width = max([6, *(len(row[1]) for row in rows)])
    name_width = max([NAME_WIDTH, *(len(row[2]) for row in rows)])
    lines = [clipped(f"{address:10}  {offset:{offset_width}}  {name:{name_width}}  {text}",
                     WIDTH - 4) for address, offset, name, text in rows]
    if len(slots) < len(frame.slots):
        lines.append(f"({counted(len(frame.slots) - len(slots), 'more slot')})")
    return lines + list(map(say, frame.notes))


def _elsewhere_text(value: Value) -> str:
    return value.text if value.is_missing else f"{value_text(value)}  (not in memory)"


def _most_telling(slots: list[Slot], count: int) -> list[Slot]:
    dull = ("saved-register", "out-of-scope", "argument", "temporary", "unknown", "padding")
    ranked = sorted(slots, key=lambda s: dull.index(s.kind) if s.kind in dull
                    else -1 - (s.kind in LINKS))
    return sorted(ranked[:count], key=lambda slot: -slot.address)


def _offset(frame: Frame, address: int) -> str:
    base, origin = ("ebp", frame.ebp) if frame.ebp is not None else ("esp", frame.esp)
    return base if address == origin else f"{base}{address - origin:+}"


def _rows(frame: Frame, slot: Slot, with_members: bool) -> Iterator[tuple[str, str, str, str]]:
    yield address_text(slot.address), _offset(frame, slot.address), say(slot.name), _slot_text(slot)
    if with_members and slot.value and not slot.unset and slot.kind != "out-of-scope":
        for path, member in list(_pointers_within(slot.value, ""))[:MOST_POINTER_ROWS]:
            yield "", "", clipped(f"  {path}", 2 * NAME_WIDTH), value_text(member)


def _pointers_within(value: Value, path: str) -> Iterator[tuple[str, Value]]:
    if value.storage:
        yield f"{path} elements".lstrip(), value.storage
    for member in value.members if value.items is None else value.items:
        separator = "." if member.name and not member.name.startswith("[") else ""
        if member.pointer:
            yield path + separator + member.name, member
        yield from _pointers_within(member, path + separator + member.name)


def _slot_text(slot: Slot) -> str:
    value = slot.value
    if value is None:
        return counted(slot.size, "byte")
    size = f"  ({counted(slot.size, 'byte')})" if value.members or slot.size > WORD else ""
    if slot.unset:
        is_variable = slot.kind in ("local", "parameter") and not value.members
        return f"not set yet (holds {value.text})" if is_variable else f"not set yet{size}"
    return value_text(value) + size


def _threads_in(memory_map: MemoryMap, region: Region) -> str:
    """Whose stack or guard page REGION is."""
    for thread in memory_map.threads:
        if thread.has_guard and region.end == thread.stack_start:
            return say(Fact(Where.GUARD_OF, thread=named(thread)))
    return ", ".join(say(Fact(Where.STACK_OF, thread=named(thread)))
                     for thread in memory_map.threads
                     if (region.start < thread.stack_end <= region.end if thread.stack_end
                         else region.kind == "stack"))


def map_lines(memory_map: MemoryMap, mark: int | None = None) -> list[str]:
    """The address space from the top down. MARK is an address to point out."""
    rows = [(KERNEL_BASE, 1 << 32, "", "kernel", "", "out of the program's reach")]
    above = KERNEL_BASE
    for region in reversed(memory_map.regions):
        if region.end < above:
            rows.append((region.end, above, "", "", "", ""))
        pages = (region.end - region.start) // PAGE_SIZE
        detail = region.name + (" (shared)" if region.shared else "")
        if region.kind == "heap" and region.start < memory_map.break_end <= region.end:
            detail = f"the break is at {address_text(memory_map.break_end)}"
        detail = _threads_in(memory_map, region) or detail
        detail += f" ({region.swapped} swapped out)" * bool(region.swapped)
        rows.append((region.start, region.end, region.permissions, region.kind,
                     f"{region.resident} of {pages}", detail))
        above = region.start
    if above > RESERVED_END:
        rows.append((RESERVED_END, above, "", "", "", ""))
    rows.append((0, RESERVED_END, "", "reserved", "", "never mapped, to catch NULL"))

    lines = [f"{'start':10}  {'last byte':10}  {'size':>8}  {'':3}  {'kind':8}  resident pages"]
    for start, end, permissions, kind, resident, detail in rows:
        is_marked = mark is not None and start <= mark < end
        bounds = f"{address_text(start)}  {address_text(end - 1)}" if kind or is_marked else ""
        line = (f"{bounds:22}  {size_text(end - start):>8}  {permissions:3}  {kind or 'free':8}  "
                f"{resident:14}  {detail.strip()}").rstrip()
        lines.append(f"{line}  <- {address_text(mark or 0)}" if is_marked else line)
    return lines


def pagewalk_lines(walk: PageWalk) -> list[str]:
    directory_index, table_index = walk.address >> 22, walk.address >> 12 & 0x3FF
    offset = walk.address % PAGE_SIZE
    lines = [
        f"{address_text(walk.address)} = directory index {directory_index}, "
        f"table index {table_index}, offset {offset:#05x}",
        f"  page directory   at physical {address_text(walk.directory)} (cr3)",
        _entry_line(f"entry {directory_index}", walk.directory_entry),
    ]
    if not walk.directory_entry & PRESENT:
        return [*lines, "  no page table covers these 4 MB"]
    if walk.directory_entry & LARGE:
        frame = walk.directory_entry & ~0x3FFFFF
        return [*lines, f"  4 MB frame       at physical {address_text(frame)}",
                f"  the byte         at physical {address_text(frame + walk.address % (1 << 22))}"]
    lines += [f"  page table       at physical {address_text(walk.directory_entry & ~0xFFF)}",
              _entry_line(f"entry {table_index}", walk.table_entry)]
    if slot := slot_in(walk.table_entry):
        return [*lines, f"  the page         in slot {slot} of the swap disk"]
    if not walk.table_entry & PRESENT:
        return lines
    frame = walk.table_entry & ~0xFFF
    return [*lines, f"  page frame       at physical {address_text(frame)}",
            f"  the byte         at physical {address_text(frame + offset)}"]


def _entry_line(name: str, entry: int) -> str:
    return f"    {name:13}  {address_text(entry)}  {entry_flags(entry)}"


def entry_flags(entry: int) -> str:
    flags = ["present", "writable" if entry & WRITABLE else "read-only",
             "user" if entry & USER else "kernel only"]
    flags += [word for bit, word in [(ACCESSED, "accessed"), (DIRTY, "dirty"), (GLOBAL, "global")]
              if entry & bit]
    return ", ".join(flags) if entry & PRESENT else (
        "not present, swapped out" if entry & SWAPPED else "not present")
