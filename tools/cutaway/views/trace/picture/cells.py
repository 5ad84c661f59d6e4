"""Cuts values into the cells that are drawn: a row for a scalar, a grid for an array of them."""

import itertools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cutaway.model.data import Value
from cutaway.model.recording.data import Collection, pointers_in
from cutaway.model.recording.ranges import Ranges
from cutaway.views.wording import say
from cutaway.views.wording.notation import counted

Link = Literal["pointer", "dangling", "control", "access", "chain"]

SHORT_SUMMARY = 20  # characters; an inner struct that fits takes one row
FEWEST_ELEMENTS, GRID_CHARACTERS = 6, 200  # the longer the elements, the fewer are drawn
INNER_CHARACTERS = 12  # of a string that is a member or a row
MOST_SPARE = 8  # elements of a container's spare capacity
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
    mark: Literal["", "null", "bad", "unset", "container"] = ""
    link: Link | None = None  # an arrow leads to TARGET
    target: int = 0
    target_size: int = 0
    is_changed: bool = False
    offset: str = ""  # from ebp
    register: str = ""  # that points here
    below: str = ""  # words for a line of their own
    owns: tuple[range, ...] = ()  # other bytes that its text is made from


class Row(NamedTuple):
    cell: Cell
    grid: tuple[Cell, ...] = ()


class Cutter(NamedTuple):
    """How to cut one variable or block. Beyond its limits, the rest is folded."""

    style: str = "variable"
    is_open: bool = False  # a container shows its own words too
    unset: Ranges = Ranges()
    unset_note: str = "not set yet"
    most_rows: int = 16
    most_elements: int = 48

    def rows(self, value: Value, name: str) -> list[Row]:
        """From the lowest address up."""
        rows = list(self._rows(value, name, is_inner=False))
        if len(rows) > self.most_rows:
            start = rows[self.most_rows - 1].cell.address
            rows[self.most_rows - 1:] = [Row(_rest(value, start, name))]
        return rows

    def _rows(self, value: Value, name: str, is_inner: bool) -> Iterator[Row]:
        start, members = value.address or 0, value.members
        if self._is_unset(value):
            is_shown = not members and self.unset_note != "spare"
            yield Row(Cell(start, value.size, name, value.text * is_shown, self.unset_note,
                           self.style, "unset"))
        elif isinstance(value, Collection):
            yield from self._container(value, name)
        elif members and not self.is_open and all(each.name[:2] == "__" for each in members):
            # Such names are the C library's own, as in a mutex or a jmp_buf.
            yield Row(Cell(start, value.size, name, "{...}", value.type, self.style, "container"))
        elif not members:
            yield Row(scalar(value, name, self.style))
        elif any(pointers_in(value)):
            yield from self._members(value, name)
        elif members[0].name.startswith("[") and not members[0].members:
            yield self._array(value, name, is_inner)
        # A string's summary hides what comes after its first zero.
        elif (is_inner and len(value.text) <= SHORT_SUMMARY and '"' not in value.text
              and "..." not in value.text and not self.unset.touches(start, start + value.size)):
            yield Row(scalar(value, name, self.style))
        else:
            yield from self._members(value, name)

    def _is_unset(self, value: Value) -> bool:
        start = value.address or 0
        return self.unset.covers(start, start + value.size)

    def _members(self, value: Value, name: str) -> Iterator[Row]:
        end = value.address or 0
        for member in value.members:
            if (start := member.address or 0) > end:
                yield Row(padding(end, start - end))
            dot = "." * bool(name and member.name and not member.name.startswith("["))
            yield from self._rows(member, name + dot + member.name, is_inner=True)
            end = max(end, start + member.size)
        if (left := (value.address or 0) + value.size - end) > 0:
            yield Row(_rest(value, end, name) if value.omitted else padding(end, left))

    def _container(self, value: Collection, name: str) -> Iterator[Row]:
        cell = Cell(value.address or 0, value.size, name, value.text, value.type.partition("<")[0],
                    self.style, "container", owns=tuple(each.used for each in value.storages))
        if self.is_open:
            yield Row(cell)
            yield from self._members(value, name)
        elif value.storages:
            yield Row(cell._replace(link="pointer", target=value.storages[0].address))
        else:
            yield Row(cell)

    def _array(self, value: Value, name: str, is_inner: bool) -> Row:
        is_string, members = value.text.startswith('"'), value.members
        texts = [("" if self.unset_note == "spare" else "?") if self._is_unset(each)
                 else _element_text(each) for each in members]
        # What has not been set is no part of a string.
        is_ended = is_string and next(
            (not self._is_unset(each) for each, text in zip(members, texts)
             if text == "\\0" or self._is_unset(each)), True)
        head = Cell(value.address or 0, value.size, name, value.text * is_ended, value.type,
                    self.style)
        widest = max(map(len, texts[:self.most_elements]))
        most = min(self.most_elements, max(FEWEST_ELEMENTS, GRID_CHARACTERS // (widest + 1)))
        most = min(most, INNER_CHARACTERS) if is_string and is_inner else most
        if self.unset_note == "spare":
            most = min(most, len(list(itertools.dropwhile("".__eq__, texts[::-1]))) + MOST_SPARE)
        total = len(members) + value.omitted
        grid = [Cell(each.address or 0, each.size, each.name.strip("[]"), text, "",
                     self.style if text else "free", "unset" if self._is_unset(each) else "")
                for each, text in zip(members[:most - 1] if total > most else members, texts)]
        if len(grid) < total:
            start = grid[-1].address + grid[-1].size
            grid.append(Cell(start, head.address + head.size - start, "", "…", style="folded"))
        return Row(head, tuple(grid))


def _element_text(value: Value) -> str:
    match = CHARACTER.fullmatch(value.text) if value.type.lower().endswith("char") and (
        "signed" not in value.type) else None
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
        return cell._replace(mark="unset") if value.is_unset else cell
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
    if value.string and place.region == "library":  # whose memory is not drawn
        return cell._replace(note=say(place.what), below=value.string)
    note = "argv, env" if place.kind == "arguments" else say(place.what)
    return cell._replace(note=value.string or note, link="pointer", target=pointer,
                         target_size=value.target_size)


def inert(row: Row) -> Row:
    """What is left in memory that is no longer in use points nowhere."""
    cell = row.cell._replace(mark="", link=None, note="" if row.cell.mark else row.cell.note)
    return Row(cell, row.grid)


def marked(row: Row, written: Ranges) -> Row:
    """Of an array, the elements are marked, and not its name."""
    def mark(cell: Cell) -> Cell:
        is_written = written.touches(cell.address, cell.address + cell.size) or any(
            written.touches(each.start, each.stop) for each in cell.owns)
        is_empty = cell.style == "padding" or cell.mark == "unset" and cell.note != "out of scope"
        return cell._replace(is_changed=True) if is_written and not is_empty else cell

    cell = row.cell
    if not cell.owns and not written.touches(cell.address, cell.address + cell.size):
        return row
    return Row(cell, tuple(map(mark, row.grid))) if row.grid else Row(mark(cell))
