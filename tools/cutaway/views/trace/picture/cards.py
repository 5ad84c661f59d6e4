"""A card is a frame, a heap block or a group of variables: a heading, and rows under it."""

import functools
import itertools
from typing import NamedTuple

from cutaway.base.terminal import columns
from cutaway.views.wording.notation import address_text
from . import svg
from .cells import Cell, Row
from .svg import CHARACTER, SMALL_CHARACTER, Markup

ROW, HEADING = 18, 20  # heights
GRID_LINE, GRID_LABEL, GRID_BOX = 39, 11, 20  # arrows come in through what is left below a box
MARGIN, CHANNELS = 6, 3


class Shape(NamedTuple):
    """The columns of a card, by their x."""

    offset: int
    name: int
    box: int
    width: int


STACK_SHAPE = Shape(offset=77, name=126, box=238, width=440)
DATA_SHAPE = Shape(offset=77, name=77, box=160, width=336)


class Card(NamedTuple):
    low: int
    high: int
    title: str
    detail: str = ""
    style: str = "frame"
    rows: tuple[Row, ...] = ()
    is_changed: bool = False
    start: int | None = None  # of a block's bytes; a pointer to it ends on the heading
    depth: int | None = None  # of a frame
    key: object = None  # the same for the same thing at the next step


class Spot(NamedTuple):
    """Where some bytes are drawn, from the card's top left corner."""

    low: int
    high: int
    x: float
    y: float
    cell: Cell | None = None
    channels: int = 0  # how many arrows can pass side by side under an element of a grid
    name: str = ""  # of an element, with its array's

    @property
    def is_in_grid(self) -> bool:
        """Then X and Y are the middle of its lower edge."""
        return self.channels > 0


@functools.lru_cache(maxsize=1024)
def _tops(card: Card, shape: Shape) -> list[int]:
    """Of each row, and then of whatever follows the card."""
    heights = (_grid_of(row, shape).height if row.grid else ROW for row in card.rows)
    return list(itertools.accumulate(heights, initial=HEADING))


def height_of(card: Card, shape: Shape) -> int:
    return _tops(card, shape)[-1]


@functools.lru_cache(maxsize=512)
def spots_of(card: Card, shape: Shape) -> list[Spot]:
    """The heading's comes first, and stands for all of the card's bytes."""
    spots = [Spot(card.low, card.high, 0, HEADING / 2)]
    for row, top in zip(card.rows, _tops(card, shape)):
        cell = row.cell
        spots.append(Spot(cell.address, cell.address + cell.size, 0, top + ROW / 2, cell))
        for index, element in enumerate(row.grid):
            grid = _grid_of(row, shape)
            x, y = grid.place(index)
            has_room = grid.top > ROW and y == grid.place(len(row.grid) - 1)[1]
            name = f"{cell.name}[{element.name}]" * (element.style != "folded")
            spots.append(Spot(element.address, element.address + element.size, x + grid.width / 2,
                              top + y + GRID_BOX, element, CHANNELS if has_room else 1, name))
    return spots


@functools.lru_cache(maxsize=512)
def draw(card: Card, shape: Shape) -> Markup:
    *tops, height = _tops(card, shape)
    rows = tuple(svg.moved(0, top, _draw_row(row, shape)) for row, top in zip(card.rows, tops))
    return (svg.rectangle(0, 0, shape.width, height, "paper"), _draw_heading(card, shape), rows,
            svg.rectangle(0, 0, shape.width, height, f"outline {card.style}-outline"))


def _draw_heading(card: Card, shape: Shape) -> Markup:
    detail = svg.fitted(card.detail, shape.width - 90, SMALL_CHARACTER)
    room = shape.width - 3 * MARGIN - SMALL_CHARACTER * columns(detail)
    is_small = card.style in ("folded", "reserved")
    title = svg.fitted(card.title, room, SMALL_CHARACTER if is_small else CHARACTER)
    style = f"head {card.style}" + " changed" * card.is_changed
    heading = (svg.rectangle(0, 0, shape.width, HEADING, style),
               svg.text(MARGIN, 14.5, title, "small" if is_small else "title"),
               svg.text(shape.width - MARGIN, 14, detail, "detail end"),
               change_mark(0, 0) * card.is_changed)
    tip = f"{card.title}  {card.detail}" if (title, detail) != (card.title, card.detail) else ""
    return svg.group(heading, f"heading {card.style}-heading", tip, low=card.low, high=card.high)


class _Grid(NamedTuple):
    left: int
    top: int  # of the first line's boxes
    width: int  # of a box
    across: int
    height: int  # of the whole row
    is_labelled: bool = True

    def place(self, index: int) -> tuple[int, int]:
        line, column = divmod(index, self.across)
        return self.left + column * self.width, self.top + line * GRID_LINE


@functools.lru_cache(maxsize=256)
def _grid_of(row: Row, shape: Shape) -> _Grid:
    widest = max(max(columns(cell.text) * CHARACTER, len(cell.name) * 6) for cell in row.grid)
    width, count = min(max(26, int(widest) + 8), 120), len(row.grid)
    if row.cell.name.endswith("]") and width * count <= shape.width - shape.box:
        # A matrix's short rows go beside their names.
        return _Grid(shape.box, 0, width, count, GRID_LINE - GRID_LABEL, is_labelled=False)
    # An array that is a whole block needs no line for its name, only room for its address.
    first, room = (ROW, shape.width - MARGIN) if row.cell.name else (0, shape.width - shape.name)
    across = min(count, (room - MARGIN) // width)
    left = shape.width - MARGIN - across * width if row.cell.name else shape.name
    return _Grid(left, first + GRID_LABEL + 1, width, across,
                 first + GRID_LINE * -(-count // across) + (CHANNELS * 3 if first else 1))


@functools.lru_cache(maxsize=4096)
def _draw_row(row: Row, shape: Shape) -> Markup:
    if not row.grid:
        return _draw_cell(row.cell, shape, has_box=True)
    grid = _grid_of(row, shape)
    return (_draw_cell(row.cell, shape, has_box=grid.top > ROW),
            *(_draw_element(element, *grid.place(index), grid.width, grid.is_labelled)
              for index, element in enumerate(row.grid)))


def _draw_cell(cell: Cell, shape: Shape, has_box: bool) -> Markup:
    is_plain = cell.style != "variable"
    name = svg.fitted(cell.name, shape.box - shape.name - MARGIN,
                      SMALL_CHARACTER if is_plain or len(cell.name) > 10 else CHARACTER)
    name_style = "small" if is_plain else "detail" if len(cell.name) > 10 else ""
    parts = [svg.text(MARGIN, 13, address_text(cell.address) if cell.size else "", "small"),
             svg.text(shape.box - MARGIN, 13.5, name, f"name end {name_style}".strip())]
    if cell.register:
        end = shape.offset + 4 + round(len(cell.register) * SMALL_CHARACTER)
        parts += [svg.path(f"M{shape.offset - 2} 2H{end}l7 7-7 7H{shape.offset - 2}z", "register"),
                  svg.text(shape.offset + 2, 12.5, cell.register, "register-name")]
    else:
        parts.append(svg.text(shape.offset, 13, cell.offset, "small"))
    box, is_whole = _draw_box(cell, shape.box, shape.width) if has_box else ([], True)
    tip = "" if is_whole and name == cell.name else f"{cell.name}: {cell.text}  {cell.note}"
    return svg.group((*parts, *box), "slot" + f" {cell.mark}" * bool(cell.mark), tip,
                     low=cell.address, high=cell.address + cell.size)


def _draw_box(cell: Cell, left: int, right: int) -> tuple[list[str], bool]:
    """Also says whether all of its words fit."""
    has_mark = cell.link in ("pointer", "dangling") or cell.mark in ("null", "bad")
    end = right - (17 if has_mark else 5)
    shown = svg.fitted(cell.text, end - left - MARGIN)
    room = end - left - MARGIN - CHARACTER * columns(shown) - (4 if shown else 0)
    note = svg.fitted(cell.note, room, SMALL_CHARACTER)
    note = note if len(note) > 5 or note == cell.note else ""
    is_faint = cell.mark == "unset" or cell.style in ("other", "stale")
    value_style = "value" + (" bold" if cell.is_changed else " faint" if is_faint else "")
    parts = [svg.rectangle(left, 0, right - left, ROW,
                           f"box {cell.style}" + " changed" * cell.is_changed),
             svg.text(left + MARGIN, 13.5, shown, value_style),
             svg.text(end, 13, note, "note end " + ("alarm" if cell.mark == "bad" else "small")),
             change_mark(left, 0) * cell.is_changed]
    if cell.mark == "null":
        parts.append(svg.path(f"M{right - 13} 0v{ROW}L{right} 0", "null-mark"))
    if cell.mark == "bad" and not cell.link:
        parts.append(svg.path(f"M{right - 12} 5l8 8m0-8l-8 8", "cross"))
    return parts, (shown, note) == (cell.text, cell.note)


@functools.lru_cache(maxsize=1024)
def _draw_element(cell: Cell, x: int, y: int, width: int, is_labelled: bool) -> Markup:
    shown = svg.fitted(cell.text, width - 4)
    style = "value middle" + (" bold" if cell.is_changed else " faint" * (cell.style == "stale"))
    inside = (svg.rectangle(x, y, width, GRID_BOX,
                            f"box {cell.style}" + " changed" * cell.is_changed),
              svg.text(x + width / 2, y + 14.5, shown, style),
              svg.text(x + width / 2, y - 2, cell.name, "index middle") * is_labelled,
              change_mark(x, y) * cell.is_changed)
    return svg.group(inside, "element", "" if shown == cell.text else cell.text,
                     low=cell.address, high=cell.address + cell.size)


def change_mark(x: float, y: float) -> str:
    """A folded corner, for those who cannot see the colour."""
    return svg.path(f"M{x:g} {y:g}h8l-8 8z", "corner")
