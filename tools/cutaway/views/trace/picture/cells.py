"""Cuts values into the cells that are drawn: a row for a scalar, a grid for an array of them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cutaway.model.data import Value
from cutaway.model.recording.values import pointers_in
from cutaway.views.wording import say
from cutaway.views.wording.notation import counted

Link = Literal["pointer", "dangling", "control", "access", "chain"]

SHORT_SUMMARY = 22  # characters; an inner struct that fits takes one row
FEWEST_ELEMENTS, GRID_CHARACTERS = 6, 200  # the longer the elements, the fewer are drawn
INNER_CHARACTERS = 12  # of a string that is a member or a row
DANGLING = ("free-block", "dead-frame")
INVALID = {"unmapped": "not mapped", "reserved": "near NULL", "kernel": "kernel"}
CHARACTER = re.compile(r"-?\d+ '(.*)'")


class Cell(NamedTuple):
    address: int
    size: int
    name: str
    text: str
    note: str = ""
    style: str = "variable"  # a class of picture.css
    mark: Literal["", "null", "bad", "unset"] = ""
    link: Link | None = None  # an arrow leads to TARGET
    target: int = 0
    is_changed: bool = False
    offset: str = ""  # from ebp
    register: str = ""  # that points here


class Row(NamedTuple):
    cell: Cell
    grid: tuple[Cell, ...] = ()


class Limits(NamedTuple):
    """Beyond these, the rest of one variable or block is folded."""

    rows: int
    elements: int


def rows_of(value: Value, name: str, limits: Limits, style: str = "variable") -> list[Row]:
    """From the lowest address up."""
    rows = list(_rows(value, name, limits, style, is_inner=False))
    if len(rows) > limits.rows:
        start = rows[limits.rows - 1].cell.address
        rows[limits.rows - 1:] = [Row(_rest(value, start, name))]
    return rows


def _rows(value: Value, name: str, limits: Limits, style: str, is_inner: bool) -> Iterator[Row]:
    is_array = bool(value.members) and value.members[0].name.startswith("[")
    has_pointers = any(True for _ in pointers_in(value))
    # A string's summary hides what comes after its first zero.
    is_short = (is_inner and not has_pointers and '"' not in value.text
                and len(value.text) <= SHORT_SUMMARY)
    if is_array and not has_pointers and not value.members[0].members:
        yield _array(value, name, limits, style, is_inner)
    elif not value.members or is_short and not value.text.endswith("...}"):
        yield Row(scalar(value, name, style))
    else:
        end = value.address or 0
        for member in value.members:
            if (start := member.address or 0) > end:
                yield Row(padding(end, start - end))
            dot = "." * bool(name and member.name and not is_array)
            yield from _rows(member, name + dot + member.name, limits, style, is_inner=True)
            end = max(end, start + member.size)
        if (left := (value.address or 0) + value.size - end) > 0:
            yield Row(_rest(value, end, name) if value.omitted else padding(end, left))


def _array(value: Value, name: str, limits: Limits, style: str, is_inner: bool) -> Row:
    is_string = value.text.startswith('"')
    head = Cell(value.address or 0, value.size, name, value.text if is_string else "", value.type,
                style)
    members = value.members
    total = len(value.members) + value.omitted
    widest = max(len(_element_text(member)) for member in members[:limits.elements])
    most = min(limits.elements, max(FEWEST_ELEMENTS, GRID_CHARACTERS // (widest + 1)))
    most = min(most, INNER_CHARACTERS) if is_string and is_inner else most
    members = members[:most - 1] if total > most else members
    grid = [Cell(member.address or 0, member.size, member.name.strip("[]"), _element_text(member),
                 style=style) for member in members]
    if len(members) < total:
        start = grid[-1].address + grid[-1].size
        grid.append(Cell(start, head.address + head.size - start, "", "…", style="folded"))
    return Row(head, tuple(grid))


def _element_text(value: Value) -> str:
    match = CHARACTER.fullmatch(value.text) if value.type.lower() == "char" else None
    return match[1].replace("\\000", "\\0") if match else value.text.partition(" '")[0]


def _rest(value: Value, start: int, name: str) -> Cell:
    size = (value.address or 0) + value.size - start
    return Cell(start, size, f"{name}…", "", f"{counted(size, 'more byte')}", "folded")


def padding(address: int, size: int) -> Cell:
    return Cell(address, size, "padding", "", counted(size, "byte"), "padding")


def scalar(value: Value, name: str, style: str) -> Cell:
    cell = Cell(value.address or 0, value.size, name, value.text, value.type, style)
    place = value.target
    if place is None:
        return cell
    if place.kind == "null":
        return cell._replace(mark="null")
    if place.kind in INVALID:
        return cell._replace(mark="bad", note=INVALID[place.kind])
    pointer = value.pointer or 0
    # A pointer just past one block's end is at the header of the next, and does not dangle.
    if place.kind in DANGLING and pointer >= (place.start or 0):
        return cell._replace(mark="bad", note="dangling", link="dangling", target=pointer)
    if place.kind == "code":
        return cell._replace(note=place.what["function"] or say(place.what))
    note = "argv, env" if place.kind == "arguments" else say(place.what)
    return cell._replace(note=value.string or note, link="pointer", target=pointer)


def inert(row: Row) -> Row:
    """What is left in memory that is no longer in use points nowhere."""
    cell = row.cell._replace(mark="", link=None, note="" if row.cell.mark else row.cell.note)
    return Row(cell, row.grid)
