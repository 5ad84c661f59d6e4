"""Chooses what to leave out, so that a column of cards fits its room."""

import bisect
import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from cutaway.views.wording.notation import counted, size_text
from . import rows
from .cards import HEADING, Card
from .cells import Cell, Row
from .rows import IN_DATA, ON_STACK, ROW

GAP = 6  # between blocks; frames touch
LONGEST_RUN_OF_HEADINGS = 4


def targets_of(cards: Iterable[Card]) -> set[int]:
    return {cell.target for card in cards for cell, _ in card.links if cell.link != "control"}


def fold_stack(cards: list[Card], room: int) -> list[Card]:
    """The current frame stays open; then those that it points into, or that have changed; then
    the nearest. A frame that is closed keeps its heading."""
    if sum(card.height for card in cards) <= room:
        return cards
    targets = targets_of(card for card in cards if card.style == "current")

    def rank(index: int) -> tuple[bool, bool, int]:
        card = cards[index]
        is_wanted = card.has_change or any(card.low <= at < card.high for at in targets)
        return card.style not in ("current", "free"), not is_wanted, -index

    return _fill(cards, sorted(range(len(cards)), key=rank), _headings, 0, room)


@functools.lru_cache(maxsize=512)
def _headings(cards: tuple[Card, ...]) -> list[Card]:
    if len(cards) <= LONGEST_RUN_OF_HEADINGS:
        return [card.closed for card in cards]
    first, last, size = cards[0].depth, cards[-1].depth, cards[1].high - cards[-2].low
    title = "more frames" if first is None or last is None else counted(last - first - 1,
                                                                        "more frame")
    between = Card(cards[-2].low, cards[1].high, title, size_text(size), "folded", columns=ON_STACK,
                   is_changed=any(card.has_change for card in cards[1:-1]))
    return [cards[0].closed, between, cards[-1].closed]


@functools.lru_cache(maxsize=64)
def fold_heap(cards: tuple[Card, ...], nearest: tuple[int, ...], targets: frozenset[int],
              room: int) -> list[Card]:
    """Blocks that have changed come first, then those that variables point at, then the rest of
    NEAREST, then their neighbours."""
    if sum(card.height for card in cards) + GAP * len(cards) <= room:
        return list(cards)
    lows = [card.low for card in cards]

    def holding(addresses: Iterable[int]) -> list[int]:
        found = ((at, bisect.bisect_right(lows, at) - 1) for at in addresses)
        return [index for at, index in found if index >= 0 and at < cards[index].high]

    near, pointed_at = holding(nearest), set(holding(targets))
    first = min(near, default=0)
    ranked = dict.fromkeys([
        *(index for index, card in enumerate(cards) if card.has_change),
        *filter(pointed_at.__contains__, near), *sorted(pointed_at), *near,
        *sorted(range(len(cards)), key=lambda index: abs(index - first))])
    return _fill(cards, list(ranked)[:room // (HEADING + GAP)], _together, GAP, room)


@functools.lru_cache(maxsize=2048)
def _together(cards: tuple[Card, ...]) -> list[Card]:
    used, free = (sum(card.style == style for card in cards) for style in ("used", "free"))
    if not used + free or len(cards) == 1 and not cards[0].rows:
        return list(cards)
    parts = [f"{used} in use"] * bool(used) + [f"{free} free"] * bool(free)
    return [Card(cards[0].low, cards[-1].high, counted(used + free, "more block"), ", ".join(parts),
                 "folded", is_changed=any(card.has_change for card in cards))]


def _fill(cards: Sequence[Card], ranked: list[int], fold: Callable[[tuple[Card, ...]], list[Card]],
          gap: int, room: int) -> list[Card]:
    """Opens as many cards as fit, in the order of RANKED, and the first in any case. FOLD gives
    what stands for a run of the others."""
    def closed(after: int, before: int) -> list[Card]:
        return fold(tuple(cards[after + 1:before])) if before > after + 1 else []

    def height(after: int, before: int) -> int:
        return sum(card.height + gap for card in closed(after, before))

    opened, used = [-1, len(cards)], height(-1, len(cards))
    for index in ranked:
        at = bisect.bisect_left(opened, index)
        after, before = opened[at - 1], opened[at]
        used += (height(after, index) + cards[index].height + gap + height(index, before)
                 - height(after, before))
        if used > room and len(opened) > 2:
            break
        opened.insert(at, index)
    return [card for after, before in itertools.pairwise(opened)
            for card in (*closed(after, before), *cards[before:before + 1])]


def fold_statics(cards: list[Card], targets: set[int], room: int) -> list[Card]:
    """The cards share the room equally, but what a small one leaves goes to the larger."""
    folded = {}
    for done, card in enumerate(sorted(cards, key=lambda card: card.height)):
        share = room // (len(cards) - done) - GAP
        inside = frozenset(at for at in targets if card.low <= at < card.high)
        folded[card] = card if card.height <= share else _fold_rows(card, inside, share)
        room -= folded[card].height + GAP
    return [folded[card] for card in cards]


@functools.lru_cache(maxsize=64)
def _fold_rows(card: Card, targets: frozenset[int], room: int) -> Card:
    """Keeps the variables that have changed, then the ends of arrows, then the first."""
    def has_change(row: Row) -> bool:
        return any(cell.is_changed for cell in (row.cell, *row.grid))

    def rank(index: int) -> tuple[bool, bool, int]:
        row = card.rows[index]
        is_target = any(0 <= at - row.cell.address < row.cell.size for at in targets)
        return not has_change(row), not is_target and not row.cell.link, index

    kept: set[int] = set()
    room -= HEADING + 2 * ROW
    for index in sorted(range(len(card.rows)), key=rank):
        room -= rows.draw(card.rows[index], IN_DATA).height
        if kept and room < 0:
            break
        kept.add(index)
    result: list[Row] = []
    for is_kept, group in itertools.groupby(enumerate(card.rows), lambda pair: pair[0] in kept):
        run = [row for _, row in group]
        start, end = run[0].cell.address, run[-1].cell.address + run[-1].cell.size
        result += run if is_kept else [Row(Cell(
            start, end - start, "…", "", counted(end - start, "more byte"), "folded",
            is_changed=any(map(has_change, run))))]
    return replace(card, rows=tuple(result))
