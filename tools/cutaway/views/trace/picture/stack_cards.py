"""The stack's cards, with high addresses at the top."""

import functools
import os

from cutaway.model.data import Slot, Value
from cutaway.model.facts import Fact, Label, Where
from cutaway.model.recording.data import VARIABLES, OtherFrames, OwnFrame, Step, ThreadStack
from cutaway.model.recording.ranges import Ranges
from cutaway.views.wording import say
from cutaway.views.wording.notation import counted, size_text
from .cards import Card
from .cells import Cell, Cutter, Row, inert, padding, scalar
from .rows import ON_STACK
from .svg import remembered

LINKAGE = ("return-address", "saved-ebp", "access-link", "return-pointer", "canary")
SHORT_NAMES: dict[object, str] = {Label.RETURN_ADDRESS_COPY: "return (copy)",
                                  Label.ACCESS_LINK_COPY: "link (copy)",
                                  Label.ALLOCATED: "allocated"}
WHOLE_ROW = 1 << 32  # no element is that large, so a link ends beside a row
LONGEST_NOTE, LONGEST_OFFSET = 12, 7  # characters


def stack_cards(step: Step, stack: ThreadStack, is_open: bool) -> list[Card]:
    """IS_OPEN says whether containers show their own words."""
    cards = []
    for each in stack.frames:
        if isinstance(each, OwnFrame):
            esp, ebp = (at if each.low <= at < each.high else 0 for at in (stack.esp, stack.ebp))
            card = _own(each, each.call.number == step.call, esp, ebp, False)
            if is_open and card.has_containers:
                card = _own(each, each.call.number == step.call, esp, ebp, True)
            cards.append(card.marked(step.written))
        else:
            card = _other(each)
            cards.append(card.marked(step.written) if "count" in each.what.values else card)
    dead = [each for each in step.targets if each.is_dead and stack is min(
        step.stacks, key=lambda other: (other.esp - (each.value.address or 0)) % 2**32)]
    return cards + [_dead(each.value, each.last_owner).marked(step.written)
                    for each in sorted(dead, key=lambda each: -(each.value.address or 0))]


@remembered
def _dead(value: Value, last_owner: Fact | None) -> Card:
    low = value.address or 0
    return Card(low, low + value.size, "dead frame",
                f"was {say(last_owner)}" if last_owner else "below esp", "free",
                tuple(map(inert, reversed(Cutter("stale").rows(value, "")))), ON_STACK)


@functools.lru_cache(maxsize=256)
def _other(frames: OtherFrames) -> Card:
    return Card(frames.low, frames.high, say(frames.what), size_text(frames.high - frames.low),
                "folded", columns=ON_STACK)


@remembered
def _own(frame: OwnFrame, is_current: bool, esp: int, ebp: int, is_open: bool) -> Card:
    rows = []
    for slot in frame.slots:
        end = slot.address + slot.size
        rows += _placed_rows(slot, tuple(frame.unset.within(slot.address, end)), frame.ebp,
                             esp * (slot.address <= esp < end), ebp * (slot.address <= ebp < end),
                             is_open)
    rows += [Row(scalar(value, value.name, "variable")._replace(size=0, note="not in memory"))
             for value in frame.elsewhere[:Cutter().most_rows]]
    place = f"{os.path.basename(frame.line.path)}:{frame.line.number}" if frame.line else ""
    return Card(frame.low, frame.high, frame.label, place, "current" if is_current else "frame",
                tuple(rows), ON_STACK, depth=frame.call.depth)


@remembered
def _placed_rows(slot: Slot, unset: tuple[tuple[int, int], ...], own_ebp: int | None, esp: int,
                 ebp: int, is_open: bool) -> list[Row]:
    def placed(cell: Cell) -> Cell:
        offset = "" if own_ebp is None else f"ebp{cell.address - own_ebp:+}".removesuffix("+0")
        registers = [name for name, at in (("esp", esp), ("ebp", ebp)) if at == cell.address]
        return cell._replace(offset=offset * (len(offset) <= LONGEST_OFFSET),
                             register=",".join(registers))

    return [Row(placed(row.cell), row.grid) for row in _rows(slot, Ranges(unset), is_open)]


def _rows(slot: Slot, unset: Ranges, is_open: bool) -> list[Row]:
    value = slot.value
    name = SHORT_NAMES.get(slot.name.kind) or say(
        slot.name["what"] if slot.name.kind == Label.OUT_OF_SCOPE else slot.name)
    style = "variable" if slot.kind in VARIABLES else "link" if slot.kind in LINKAGE else "other"
    cell = Cell(slot.address, slot.size, name, "", counted(slot.size, "byte"), style)
    if slot.kind == "padding":
        return [Row(padding(slot.address, slot.size)._replace(name=name))]
    if value is None:
        return [Row(cell)]
    if slot.kind == "out-of-scope" or unset.covers(slot.address, slot.address + slot.size):
        return [Row(cell._replace(
            text="" if value.members else value.text, mark="unset",
            note="out of scope" if slot.kind == "out-of-scope" else "not set yet"))]
    if slot.kind in VARIABLES or slot.kind == "return-pointer":
        return Cutter(style, is_open, unset).rows(value, name)[::-1]
    cell = cell._replace(text=value.text, note="", target=value.pointer or 0)
    place = value.target
    if slot.kind == "return-address" and place:
        if place.kind != "code":
            return [Row(cell._replace(mark="bad", note="not code"))]
        return [Row(cell._replace(note=_briefly(place.what)))]
    cell = cell._replace(target_size=WHOLE_ROW)
    # To a library without frame pointers, ebp is a register like any other.
    if slot.kind == "saved-ebp" and place and place.region == "stack" and not place.path:
        return [Row(cell._replace(link="control", note="control link"))]
    if slot.name.kind == Label.ACCESS_LINK:
        return [Row(cell._replace(link="access"))]
    return [Row(cell)]


def _briefly(code: Fact) -> str:
    if code.kind == Where.CODE and code["line"]:
        whole = f"{code['function'] or 'code'}:{code['line']}"
        return whole if len(whole) <= LONGEST_NOTE else f"line {code['line']}"
    library = str(code["library"] or "") if code.kind == Where.CODE else ""
    return os.path.basename(library).removesuffix(".so.6") if library else say(code)
