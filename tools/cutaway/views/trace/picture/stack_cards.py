"""The stack's cards, with high addresses at the top."""

import os

from cutaway.model.data import Frame, Slot
from cutaway.model.facts import Fact, Label, Where
from cutaway.model.recording.data import OtherFrames, OwnFrame, Step
from cutaway.model.recording.values import VARIABLES
from cutaway.views.wording import say
from cutaway.views.wording.notation import counted, size_text
from .cards import Card
from .cells import Cell, Limits, Row, inert, padding, rows_of, scalar

LINKAGE = ("return-address", "saved-ebp", "access-link", "return-pointer", "canary")
SHORT_NAMES: dict[object, str] = {Label.RETURN_ADDRESS_COPY: "ret. addr. copy",
                                  Label.ACCESS_LINK_COPY: "access link copy"}


def stack_cards(step: Step, limits: Limits) -> list[Card]:
    cards = [_own(each, step, limits) if isinstance(each, OwnFrame) else _other(each)
             for each in step.stack]
    for target in sorted(step.targets, key=lambda target: -(target.value.address or 0)):
        if target.is_dead:
            low = target.value.address or 0
            rows = [inert(row) for row in reversed(rows_of(target.value, "", limits, "stale"))]
            detail = f"was {say(target.last_owner)}" if target.last_owner else "below esp"
            cards.append(Card(low, low + target.value.size, "dead frame", detail, "free",
                              tuple(rows), key=("dead", low)))
    return cards


def _other(frames: OtherFrames) -> Card:
    return Card(frames.low, frames.high, say(frames.what), size_text(frames.high - frames.low),
                "folded")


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
    name = SHORT_NAMES.get(slot.name.kind) or say(
        slot.name["what"] if slot.name.kind == Label.OUT_OF_SCOPE else slot.name)
    style = "variable" if slot.kind in VARIABLES else "link" if slot.kind in LINKAGE else "other"
    cell = Cell(slot.address, slot.size, name, "", counted(slot.size, "byte"), style)
    if slot.kind == "padding":
        return [Row(padding(slot.address, slot.size)._replace(name=name))]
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
        return [Row(cell._replace(note=_briefly(place.what)))]
    if slot.kind == "saved-ebp" and place and place.region == "stack":
        return [Row(cell._replace(link="control", note="control link"))]
    if slot.name.kind == Label.ACCESS_LINK:
        return [Row(cell._replace(link="access"))]
    return [Row(cell)]


def _briefly(code: Fact) -> str:
    if code.kind == Where.CODE and code["line"]:
        return f"{code['function'] or 'code'}:{code['line']}"
    library = str(code["library"] or "") if code.kind == Where.CODE else ""
    return os.path.basename(library).removesuffix(".so.6") if library else say(code)
