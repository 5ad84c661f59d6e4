"""The stack's cards, with high addresses at the top."""

import os

from ...model.data import Frame, Slot
from ...model.text import counted, size_text
from ..data import OtherFrames, OwnFrame, Step
from ..values import VARIABLES
from .cards import Card
from .cells import Cell, Limits, Row, inert, padding, rows_of, scalar

LINKAGE = ("return-address", "saved-ebp", "access-link", "return-pointer", "canary")
SHORT_NAMES = {"return address (copy)": "ret. addr. copy", "access link (copy)": "access link copy"}


def stack_cards(step: Step, limits: Limits) -> list[Card]:
    cards = [_own(each, step, limits) if isinstance(each, OwnFrame) else _other(each)
             for each in step.stack]
    for target in sorted(step.targets, key=lambda target: -(target.value.address or 0)):
        if target.is_dead:
            low = target.value.address or 0
            rows = [inert(row) for row in reversed(rows_of(target.value, "", limits, "stale"))]
            detail = f"was {target.last_owner}" if target.last_owner else "below esp"
            cards.append(Card(low, low + target.value.size, "dead frame", detail, "free",
                              tuple(rows), key=("dead", low)))
    return cards


def _other(frames: OtherFrames) -> Card:
    return Card(frames.low, frames.high, frames.text, size_text(frames.high - frames.low), "folded")


def _own(own: OwnFrame, step: Step, limits: Limits) -> Card:
    frame = own.frame
    rows = [_placed(row, frame, step) for slot in frame.slots for row in _rows(slot, limits)]
    rows += [Row(scalar(value, value.name, "variable")._replace(size=0, note="not in memory"))
             for value in frame.elsewhere[:limits.rows]]
    place = f"{os.path.basename(frame.call.file or '')}:{frame.call.line}"
    style = "current" if own.call.number == step.call else "frame"
    return Card(frame.low, frame.high, own.call.label, place, style, tuple(rows),
                depth=own.call.depth, key=own.call.number)


def _placed(row: Row, frame: Frame, step: Step) -> Row:
    cell = row.cell
    offset = ""
    if frame.ebp is not None:
        offset = f"ebp{cell.address - frame.ebp:+}".removesuffix("+0")
    registers = [name for name, address in (("esp", step.esp), ("ebp", step.ebp))
                 if address == cell.address]
    return Row(cell._replace(offset=offset if len(offset) <= 8 else "",
                             register=",".join(registers)), row.grid)


def _rows(slot: Slot, limits: Limits) -> list[Row]:
    value = slot.value
    name = SHORT_NAMES.get(slot.name, slot.name).replace(" (out of scope)", "")
    style = "variable" if slot.kind in VARIABLES else "link" if slot.kind in LINKAGE else "other"
    cell = Cell(slot.address, slot.size, name, "", counted(slot.size, "byte"), style)
    if slot.kind == "padding":
        return [Row(padding(slot.address, slot.size))]
    if value is None:
        return [Row(cell)]
    if slot.unset or slot.kind == "out-of-scope":
        return [Row(cell._replace(text="" if value.members else value.text, mark="unset",
                                  note="not set yet" if slot.unset else "out of scope"))]
    if slot.kind in VARIABLES or slot.kind == "return-pointer":
        return rows_of(value, name, limits, style)[::-1]
    cell = cell._replace(text=value.text, note="", target=value.pointer or 0)
    place = value.target
    if slot.kind == "return-address" and place:
        if place.kind != "code":
            return [Row(cell._replace(mark="bad", note="not code"))]
        function, _, source = place.text.rpartition(", ")
        note = f"{function}:{source.rpartition(':')[2]}" if ":" in source else source
        return [Row(cell._replace(note=note.removesuffix(".so.6")))]
    if slot.kind == "saved-ebp" and place and place.region == "stack":
        return [Row(cell._replace(link="control", note="control link"))]
    if slot.kind == "access-link" and slot.name == "access link":
        return [Row(cell._replace(link="access"))]
    return [Row(cell)]
