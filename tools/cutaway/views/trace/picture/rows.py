"""Draws one row of a card: a name and a box, or the grid of an array."""

import functools
from typing import NamedTuple

from cutaway.base.terminal import columns
from cutaway.views.wording.notation import address_text
from . import svg
from .cells import Cell, Row
from .svg import CHARACTER, SMALL_CHARACTER, Markup

WIDTH = 330  # of every card
ROW, LINE_BELOW = 18, 16  # heights
GRID_LINE, GRID_LABEL, GRID_BOX = 39, 11, 20  # arrows come in through what is left below a box
MARGIN, CHANNELS = 6, 3
ADDRESSES = 72  # the width of the stack's, which stand outside the cards


class Columns(NamedTuple):
    """Where the parts of a row begin."""

    address: int
    name: int
    box: int


ON_STACK = Columns(address=2 - ADDRESSES, name=52, box=154)
IN_DATA = Columns(address=MARGIN, name=75, box=160)


class Grid(NamedTuple):
    left: int
    top: int  # of the first line's boxes
    width: int  # of a box
    across: int
    height: int  # of the whole row
    has_head: bool  # a line with the array's name and a box
    is_labelled: bool = True

    def place(self, index: int) -> tuple[int, int]:
        line, column = divmod(index, self.across)
        return self.left + column * self.width, self.top + line * GRID_LINE


class Drawn(NamedTuple):
    markup: Markup
    height: int
    grid: Grid | None
    middle: int  # of its box


@functools.lru_cache(maxsize=4096)
def draw(row: Row, where: Columns) -> Drawn:
    """A slide has no mouse, so a name or a value that does not fit gets lines of its own."""
    cell = row.cell
    top = 0 if svg.fits(cell.name, where.box - where.name - MARGIN, SMALL_CHARACTER) else LINE_BELOW
    words = cell.below if svg.fits(cell.text, _box_end(cell) - where.box - MARGIN) else cell.text
    below = svg.wrapped(words, WIDTH - 3 * MARGIN) if words else []
    height = top + ROW + LINE_BELOW * len(below)
    if not row.grid:
        return Drawn(_cell(cell, where, top, True, below), height, None, top + ROW // 2)
    grid = _grid_of(row, where, height if cell.text else ROW)
    return Drawn((_cell(cell, where, top, grid.has_head and bool(cell.text or not top), below),
                  *(_element(element, *grid.place(index), grid.width, grid.is_labelled)
                    for index, element in enumerate(row.grid))), grid.height, grid, ROW // 2)


def _grid_of(row: Row, where: Columns, head: int) -> Grid:
    widest = max(max(columns(cell.text) * CHARACTER, len(cell.name) * SMALL_CHARACTER)
                 for cell in row.grid)
    width, count = min(max(26, int(widest) + 8), WIDTH - where.name - 2 * MARGIN), len(row.grid)
    is_short = svg.fits(row.cell.name, where.box - where.name - MARGIN, SMALL_CHARACTER)
    if row.cell.name.endswith("]") and is_short and width * count <= WIDTH - where.box and (
            head == ROW):
        # A matrix's short rows go beside their names.
        return Grid(where.box, 0, width, count, GRID_LINE - GRID_LABEL, False, False)
    # An array that is a whole block needs no line for its name, only room for its address.
    has_head = bool(row.cell.name or row.cell.text)
    first, room = (head, WIDTH - MARGIN) if has_head else (0, WIDTH - where.name)
    across = min(count, (room - MARGIN) // width)
    height = first + GRID_LINE * -(-count // across) + (CHANNELS * 3 if first else 1)
    return Grid(WIDTH - MARGIN - across * width if has_head else where.name, first + GRID_LABEL + 1,
                width, across, height, has_head)


def _box_end(cell: Cell) -> int:
    """Where its words must end."""
    has_mark = cell.link in ("pointer", "dangling") or cell.mark in ("null", "bad")
    return WIDTH - (17 if has_mark else 5)


def _cell(cell: Cell, where: Columns, top: int, has_box: bool, below: list[str]) -> Markup:
    """Its box is at TOP. If that is not 0, the name has the line above."""
    room = WIDTH - where.name - MARGIN if top else where.box - where.name - MARGIN
    font = " small" if cell.style != "variable" else "" if svg.fits(cell.name, room) else " detail"
    name = svg.fitted(cell.name, room, SMALL_CHARACTER)
    parts = [svg.text(where.address, 13, address_text(cell.address) if cell.size else "",
                      "small address" if where.address < 0 else "small"),
             svg.text(where.name + 4, 13, name, f"name{font}") if top else
             svg.text(where.box - MARGIN, 13.5, name, f"name end{font}")]
    if cell.register:
        end = 5 + round(len(cell.register) * SMALL_CHARACTER)
        parts += [svg.path(f"M0 2H{end}l6 7-6 7H0z", "register"),
                  svg.text(3, 12.5, cell.register, "register-name")]
    else:
        parts.append(svg.text(4, 13, cell.offset, "small"))
    box, is_whole = _box(cell, where.box, top) if has_box else ([], True)
    if below:
        style = "box below " + ("changed" if cell.is_changed else cell.style)
        box += [svg.rectangle(MARGIN, top + ROW, WIDTH - MARGIN, LINE_BELOW * len(below), style),
                *(svg.text(2 * MARGIN, top + ROW + 12 + LINE_BELOW * index, line, "more")
                  for index, line in enumerate(below))]
    return svg.group(tuple(filter(None, parts + box)), f"slot {cell.mark}".strip(),
                     f"{cell.name}: {cell.text}  {cell.note}" * (not is_whole or name != cell.name),
                     (cell.address, cell.address + cell.size))


def _box(cell: Cell, left: int, top: int) -> tuple[list[str], bool]:
    """Also says whether its note fits."""
    end = _box_end(cell)
    shown = cell.text if svg.fits(cell.text, end - left - MARGIN) else ""
    room = end - left - MARGIN - CHARACTER * columns(shown) - (4 if shown else 0)
    note = svg.fitted(cell.note, room, SMALL_CHARACTER)
    note = note if len(note) > 5 or note == cell.note else ""
    is_faint = cell.mark == "unset" or cell.style in ("other", "stale")
    value_style = "value" + (" bold" if cell.is_changed else " faint" if is_faint else "")
    note_style = "alarm" if cell.mark == "bad" else "small"
    parts = [svg.rectangle(left, top, WIDTH - left, ROW, _box_style(cell)),
             svg.text(left + MARGIN, top + 13.5, shown, value_style),
             svg.text(end, top + 13, note, f"note end {note_style}"),
             change_mark(left, top) * cell.is_changed]
    if cell.mark == "null":
        parts.append(svg.path(f"M{WIDTH - 13} {top}v{ROW}L{WIDTH} {top}", "null-mark"))
    if cell.mark == "bad" and not cell.link:
        parts.append(svg.path(f"M{WIDTH - 12} {top + 5}l8 8m0-8l-8 8", "cross"))
    return parts, note == cell.note


def _box_style(cell: Cell) -> str:
    return "box changed" if cell.is_changed else f"box {cell.style}"


@functools.lru_cache(maxsize=4096)
def _element(cell: Cell, x: int, y: int, width: int, is_labelled: bool) -> Markup:
    shown = svg.fitted(cell.text, width - 4)
    is_faint = cell.style == "stale" or cell.mark == "unset"
    style = "value middle" + (" bold" if cell.is_changed else " faint" * is_faint)
    inside = (svg.rectangle(x, y, width, GRID_BOX, _box_style(cell)),
              svg.text(x + width / 2, y + 14.5, shown, style),
              svg.text(x + width / 2, y - 2, cell.name, "index middle") * is_labelled,
              change_mark(x, y) * cell.is_changed)
    return svg.group(tuple(filter(None, inside)), f"element {cell.mark}".strip(),
                     "" if shown == cell.text else cell.text,
                     (cell.address, cell.address + cell.size))


def change_mark(x: float, y: float) -> str:
    """A folded corner, for those who cannot see the colour."""
    return f'<path d="M{x:g} {y:g}h8l-8 8z" class="corner"/>'
