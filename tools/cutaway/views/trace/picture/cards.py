"""A card is a frame, a heap block or a group of variables: a heading, and rows under it."""

import functools
import itertools
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cutaway.base.terminal import columns
from cutaway.model.recording.ranges import Ranges
from cutaway.views.wording.notation import address_text
from . import cells, rows, svg
from .cells import Cell, Row
from .rows import CHANNELS, GRID_BOX, IN_DATA, LINE_BELOW, MARGIN, WIDTH, Columns
from .svg import CHARACTER, SMALL_CHARACTER, Markup, Moved

HEADING = 20  # its height
LONGEST_ELEMENT = 10  # characters


class Spot(NamedTuple):
    """Where an arrow can end, from the card's top left corner."""

    x: float
    y: float
    channels: int = 0  # how many arrows can pass side by side under an element of a grid
    name: str = ""  # of an element, with its array's
    is_cell: bool = True

    @property
    def is_in_grid(self) -> bool:
        """Then X and Y are the middle of its lower edge."""
        return self.channels > 0


@dataclass(eq=False)
class Card:
    low: int
    high: int
    title: str
    detail: str = ""
    style: str = "frame"
    rows: tuple[Row, ...] = ()
    columns: Columns = IN_DATA
    is_changed: bool = False  # its heading is marked
    start: int | None = None  # of a block's bytes; a pointer to it ends on the heading
    depth: int | None = None  # of a frame

    def __post_init__(self) -> None:
        self._heading, top = _heading(self.low, self.high, self.title, self.detail, self.style,
                                      self.is_changed, self.columns.address < 0 and not self.rows)
        self._drawn = [rows.draw(row, self.columns) for row in self.rows]
        *self._tops, self.height = itertools.accumulate((each.height for each in self._drawn),
                                                        initial=top)
        # The cells that have arrows, with the heights at which those leave.
        self.links = [(row.cell, top + drawn.middle) for row, top, drawn
                      in zip(self.rows, self._tops, self._drawn) if row.cell.link]
        self.has_change = self.is_changed or any(
            row.cell.is_changed or any(each.is_changed for each in row.grid) for row in self.rows)
        self._spots: dict[tuple[int, int], Spot] = {}
        self._markups: dict[tuple[str | None, ...], Markup] = {}

    @cached_property
    def has_containers(self) -> bool:
        return any(row.cell.mark == "container" for row in self.rows)

    @cached_property
    def closed(self) -> "Card":
        """Only its heading."""
        return replace(self, rows=(), detail=f"folded, {self.detail}".removesuffix(", "),
                       is_changed=self.has_change) if self.rows else self

    def marked(self, written: Ranges) -> "Card":
        """With a mark on each cell that has been written. A card with no rows stands for all of
        its bytes, but a block's header belongs to the allocator."""
        if not written.touches(self.start or self.low, self.high) and not self.has_containers:
            return self
        if not self.rows:
            return replace(self, is_changed=True) if self.style in ("used", "folded") else self
        marked = tuple(cells.marked(row, written) for row in self.rows)
        return self if marked == self.rows else replace(self, rows=marked)

    def spot(self, address: int, size: int = 0) -> Spot:
        """The most exact place where a thing of SIZE bytes at ADDRESS is drawn."""
        if (address, size) not in self._spots:
            self._spots[address, size] = self._find(address, size)
        return self._spots[address, size]

    def _find(self, address: int, size: int) -> Spot:
        holding = [(row.cell.size, index) for index, row in enumerate(self.rows)
                   if 0 <= address - row.cell.address < row.cell.size]
        if address == self.start or not holding:
            return Spot(0, HEADING / 2, is_cell=False)
        index = min(holding)[1]
        row, top, grid = self.rows[index], self._tops[index], self._drawn[index].grid
        for number, element in enumerate(row.grid):
            if grid and 0 <= address - element.address < element.size >= size:
                x, y = grid.place(number)
                has_room = grid.has_head and y == grid.place(len(row.grid) - 1)[1]
                name = f"{row.cell.name}[{element.name}]" * (element.style != "folded")
                return Spot(x + grid.width / 2, top + y + GRID_BOX, CHANNELS if has_room else 1,
                            name if len(name) <= LONGEST_ELEMENT else name[name.rindex("["):])
        return Spot(0, top + self._drawn[index].middle)

    def markup(self, reached: tuple[str | None, ...]) -> Markup:
        """For each of its links, REACHED has the name of the spot where the arrow ends, or None if
        there is no arrow. Where an arrow shows the way, words need only name an element."""
        if reached not in self._markups:
            names = iter(reached)
            drawn = (rows.draw(_tidied(row, next(names)), self.columns) if row.cell.link else each
                     for row, each in zip(self.rows, self._drawn))
            self._markups[reached] = (
                svg.rectangle(0, 0, WIDTH, self.height, "paper"), self._heading,
                *(Moved(0, top, each.markup) for each, top in zip(drawn, self._tops)),
                svg.rectangle(0, 0, WIDTH, self.height, f"outline {self.style}-outline"))
        return self._markups[reached]


@functools.lru_cache(maxsize=4096)
def _tidied(row: Row, reached: str | None) -> Row:
    cell: Cell = row.cell
    if reached is None:
        return Row(cell._replace(note="")) if cell.link == "control" else row
    is_plain = cell.link == "pointer" and cell.mark != "container"
    return Row(cell._replace(note=reached)) if is_plain else row


@functools.lru_cache(maxsize=2048)
def _heading(low: int, high: int, title: str, detail: str, style: str, is_changed: bool,
             has_address: bool) -> tuple[Markup, int]:
    """Also gives its height. A title that does not fit beside the detail has lines of its own."""
    character, font = ((SMALL_CHARACTER, "small") if style in ("folded", "reserved")
                       else (CHARACTER, "title"))
    shown = svg.fitted(detail, WIDTH - 2 * MARGIN, SMALL_CHARACTER)
    lines = svg.wrapped(title, WIDTH - 2 * MARGIN, character)
    if not svg.fits(lines[-1], WIDTH - 3 * MARGIN - SMALL_CHARACTER * columns(shown), character):
        lines += [""] * bool(shown)
    height = HEADING + LINE_BELOW * (len(lines) - 1)
    fill = f"head {style}" if not is_changed else "head changed" + "-free" * (style == "free")
    parts = (svg.rectangle(0, 0, WIDTH, height, fill),
             *(svg.text(MARGIN, 14.5 + LINE_BELOW * index, line, f"{font} caption")
               for index, line in enumerate(lines)),
             svg.text(WIDTH - MARGIN, height - 6, shown, "detail end"),
             svg.text(rows.ON_STACK.address, 14, address_text(low) * has_address, "small address"),
             rows.change_mark(0, 0) * is_changed)
    return svg.group(tuple(filter(None, parts)), f"heading {style}-heading",
                     "" if shown == detail else detail, (low, high)), height
