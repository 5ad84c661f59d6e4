"""A column of cards and titles, with the arrows that stay within it."""

import bisect
import functools
import itertools
from typing import NamedTuple

from . import arrows
from .arrows import Arrow
from .cards import Card, Spot
from .cells import Cell
from .rows import ADDRESSES, WIDTH
from .svg import Markup, Moved

LANE = 6
LEFT_LANES = range(-12, -12 - 3 * LANE, -LANE)
INNER_LANES = range(WIDTH + 13, WIDTH + 13 + 5 * LANE, LANE)


class Banner(NamedTuple):
    """What stands between cards, such as a title."""

    markup: Markup
    height: int


class Outgoing(NamedTuple):
    """A cell whose target is not in its own column."""

    cell: Cell
    y: int


class Column:
    def __init__(self, items: tuple[Card | Banner, ...], gap: int,
                 chains: tuple[tuple[int, int], ...]) -> None:
        """CHAINS are the links of the allocator's lists of free blocks."""
        self._placed: list[tuple[int, Card]] = []
        self._banners: list[Markup] = []
        y = 0
        for item in items:
            if isinstance(item, Banner):
                self._banners.append(Moved(0, y, item.markup))
                y += item.height
            else:
                y += LANE * (not gap and item.style == "free")  # a dead frame stands apart
                self._placed.append((y, item))
                y += item.height + gap
        self.height = y
        self._by_address = sorted((each for each in self._placed if each[1].low < each[1].high),
                                  key=lambda each: each[1].low)
        self._lows = [card.low for _, card in self._by_address]
        self._route(chains)
        self._markups: dict[tuple[str | None, ...], Markup] = {}

    def find(self, pointer: Cell) -> tuple[float, Spot] | None:
        """The height at which its target is drawn, and the spot."""
        address = pointer.target
        index = bisect.bisect_right(self._lows, address) - 1
        if index < 0 or address >= self._by_address[index][1].high:
            return None
        y, card = self._by_address[index]
        spot = card.spot(address, pointer.target_size)
        is_between_variables = card.style == "static" and card.rows and not spot.is_cell
        return None if is_between_variables else (y + spot.y, spot)

    def _route(self, chains: tuple[tuple[int, int], ...]) -> None:
        left: list[Arrow] = []
        right: list[Arrow] = []
        self.outgoing: list[Outgoing] = []
        self._reached: list[str | None] = []  # for each link of each card
        for y, card in self._placed:
            for cell, below in card.links:
                found = self.find(cell)
                self._reached.append(found and found[1].name)
                if found and cell.link:
                    (left if cell.link in ("control", "access") else right).append(
                        Arrow(cell.link, cell.address, cell.target, 0, y + below, 0, *found))
                else:
                    self.outgoing.append(Outgoing(cell, y + below))
        free = {card.start: (y + card.spot(card.start).y, card) for y, card in self._placed
                if card.style == "free" and card.start} if chains else {}
        right += [Arrow("chain", free[start][1].low, end, 0, free[start][0], 0, free[end][0],
                        free[end][1].spot(end)) for start, end in chains
                  if start in free and end in free]
        # The page can hide the stack's addresses, and then moves these links up to the cards.
        self._arrows: tuple[Markup, ...] = (
            arrows.draw(right, INNER_LANES),
            (f'<g class="links" transform="translate({-ADDRESSES} 0)">',
             arrows.draw(left, LEFT_LANES), "</g>") if left else "")

    def markup(self, reached: tuple[str | None, ...]) -> Markup:
        """REACHED is as for a card, and has an entry for each outgoing cell."""
        if reached not in self._markups:
            outside = iter(reached)
            names = (next(outside) if name is None else name for name in self._reached)
            cards = tuple(_placed(y, card, tuple(itertools.islice(names, len(card.links))))
                          for y, card in self._placed)
            self._markups[reached] = (*self._banners, cards, *self._arrows)
        return self._markups[reached]


@functools.lru_cache(maxsize=8192)
def _placed(y: int, card: Card, reached: tuple[str | None, ...]) -> Markup:
    return Moved(0, y, card.markup(reached))


column_of = functools.lru_cache(maxsize=64)(Column)
