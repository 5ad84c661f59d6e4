"""The commands that Cutaway adds to GDB."""

from collections.abc import Iterator

import gdb

from cutaway.model.data import KERNEL_BASE, PAGE_SIZE, PRESENT, WRITABLE, frame_in, slot_in
from cutaway.model.facts import Fact, Where
from cutaway.model.places import named
from cutaway.model.snapshot import Snapshot
from cutaway.views import listings
from cutaway.views.heap_listing import site_text
from cutaway.views.wording import say
from cutaway.views.wording.notation import address_text
from .command import Command
from .heap import Heap

DEFAULT_FRAMES = 8


class Frames(Command):
    """Draw the activation records on the stack, slot by slot.
Usage: frames [N]

Draws N frames (8 unless given), from the selected one toward main. Each line gives a slot's
address, its offset from ebp, its name and its value; a pointer says what it points at.
While ebp does not point into a frame, as in a prologue, the offsets are from esp."""

    name = "frames"

    def lines(self, snapshot: Snapshot, argument: str) -> Iterator[str]:
        if argument and not (argument.isdecimal() and int(argument) > 0):
            raise gdb.GdbError("Usage: frames [N], where N is a number of frames, 1 or more.")
        first = gdb.selected_frame().level()
        end = first + int(argument or DEFAULT_FRAMES)
        if thread := snapshot.map.thread:
            yield f"On {say(Fact(Where.STACK_OF, thread=named(thread)))}:"
        for level in range(first, end):
            if not snapshot.stack.has_frame(level):
                return
            frame = snapshot.frame(level)
            if level > first:
                yield ""
            source = listings.source_text(frame.call)
            yield f"#{level}  {listings.heading(frame)}  {source}".rstrip()
            yield from (f"  {line}" for line in listings.slot_lines(frame))
        if not argument and snapshot.stack.has_frame(end):
            yield ""
            yield f"More frames follow: `frames {2 * DEFAULT_FRAMES}` draws twice as many."


class Vmmap(Command):
    """List the regions of the address space, from the top down.
Usage: vmmap [EXPRESSION]

Gives each region's bounds, permissions and kind, and how many of its pages are resident, that is,
have a frame of RAM. With an expression, marks where that address lies."""

    name = "vmmap"

    def lines(self, snapshot: Snapshot, argument: str) -> list[str]:
        return listings.map_lines(snapshot.map, address_of(argument)[0] if argument else None)


class Pagewalk(Command):
    """Translate an address as the CPU does, through the page directory and a page table.
Usage: pagewalk ADDRESS

Gives both entries with their flags, and the physical frame. ADDRESS is an expression such as &x,
$esp or 0x08048000. Looking changes nothing: an untouched page stays without a frame."""

    name = "pagewalk"

    def lines(self, snapshot: Snapshot, argument: str) -> Iterator[str]:
        if not argument:
            raise gdb.GdbError("Usage: pagewalk ADDRESS, such as: pagewalk $esp")
        address, _ = address_of(argument)
        walk = snapshot.pagewalk(address)
        yield from listings.pagewalk_lines(walk)
        region = snapshot.region_at(address)
        if address >= KERNEL_BASE:
            yield "This is the kernel's 1 GB: the program may not use it."
        elif region is None:
            yield "No region holds this address: using it is a fault, unless the stack grows to it."
        elif region.permissions == "---":
            yield "Its region allows no access: using it is a segmentation fault."
        elif slot_in(walk.table_entry):
            yield "The page is swapped out: the next access is a page fault that reads it back."
        elif not walk.table_entry & PRESENT:
            yield "The page has no frame yet: the first access will give it one."
        elif "w" in region.permissions and not walk.table_entry & WRITABLE:
            yield "Its region is writable but its frame is shared: the first write will copy it."


class Whereis(Command):
    """Say what an address belongs to.
Usage: whereis EXPRESSION

For a pointer or a plain number, describes that address: whereis p, whereis 0x08048000.
For any other variable, describes the variable's own address: whereis x, like whereis &x."""

    name = "whereis"

    def lines(self, snapshot: Snapshot, argument: str) -> Iterator[str]:
        if not argument:
            raise gdb.GdbError("Usage: whereis EXPRESSION, such as: whereis &x")
        address, size = address_of(argument)
        place = snapshot.whereis(address, size)
        yield f"{address_text(address)}  {say(place.what)}"
        if place.level is not None:
            call = snapshot.stack[place.level].call
            yield f"  in frame #{place.level}: {listings.call_text(call)}"
        if (thread := snapshot.map.thread) and place.kind in ("frame", "dead-frame") and (
                not place.thread):
            yield f"  on {say(Fact(Where.STACK_OF, thread=named(thread)))}"
        if place.kind == "dead-frame":
            yield "  below esp: the next call may overwrite it"
        if place.kind in ("heap-block", "free-block"):
            yield from _history_of_block(snapshot, address)
        if region := snapshot.region_at(address):
            page = address - address % PAGE_SIZE
            entry = snapshot.pagewalk(page).table_entry
            yield (f"  in the {region.kind} region {address_text(region.start)}-"
                   f"{address_text(region.end - 1)}, {region.permissions}, "
                   + ("on a resident page" if frame_in(entry) else
                      "on a page that is swapped out" if slot_in(entry) else
                      "on a page with no frame yet"))


def _history_of_block(snapshot: Snapshot, address: int) -> Iterator[str]:
    """Only the page heap keeps one."""
    if block := snapshot.heaps.block_at(address):
        for event, site in ("allocated", block.allocated), ("freed", block.freed):
            if site:
                yield f"  {event} {site_text(site)}"


def address_of(expression: str) -> tuple[int, int | None]:
    """The address that a user means, and the size of what is there if that is known."""
    try:
        value = gdb.parse_and_eval(expression)
    except gdb.error as error:
        if "has unknown type" not in str(error):
            raise
        return int(gdb.parse_and_eval(f"&{expression}")), None  # it has no debug information
    if str(value.type.unqualified()) == "vaddr_t":  # the kernel's type for a program's address
        return int(value), None
    type = value.type.strip_typedefs()
    if type.code == gdb.TYPE_CODE_PTR:
        is_typed = type.target().strip_typedefs().code != gdb.TYPE_CODE_VOID
        return int(value), type.target().sizeof if is_typed else None
    if type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    if value.address is not None:
        return int(value.address), value.type.sizeof
    if type.code != gdb.TYPE_CODE_INT or not -(1 << 31) <= int(value) < 1 << 32:
        raise gdb.GdbError(f"{expression} is not an address, and does not lie in memory.")
    return int(value) & 0xFFFFFFFF, None


def register() -> None:
    for command in Frames, Vmmap, Pagewalk, Whereis, Heap:
        command()
