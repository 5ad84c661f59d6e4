"""Chooses what to leave out, so that a column of cards fits its room."""

import itertools
from collections.abc import Callable, Iterator

from cutaway.views.wording.notation import counted, size_text
from .cards import DATA_SHAPE, HEADING, ROW, STACK_SHAPE, Card, Shape, height_of
from .cells import Cell, Row
from .changes import has_change

GAP = 6  # between blocks; frames touch
LONGEST_RUN_OF_HEADINGS = 4


def targets_of(card: Card) -> Iterator[int]:
    return (row.cell.target for row in card.rows
            if row.cell.link and row.cell.link != "control")


def fold_stack(cards: list[Card], room: int) -> list[Card]:
    """The current frame stays open; then those that it points into, or that have changed; then
    the nearest. A frame that is closed keeps its heading."""
    current = [card for card in cards if card.style == "current"]
    targets = [target for card in current for target in targets_of(card)]

    def rank(index: int) -> tuple[bool, bool, int]:
        card = cards[index]
        is_wanted = any(card.low <= at < card.high for at in targets) or has_change(card)
        return card.style not in ("current", "free"), not is_wanted, -index

    def arranged(opened: set[int]) -> list[Card]:
        result: list[Card] = []
        for is_open, run in _runs(cards, opened):
            closed = [card._replace(rows=(), detail=f"folded, {card.detail}") if card.rows else card
                      for card in run]
            if not is_open and len(closed) > LONGEST_RUN_OF_HEADINGS:
                closed[1:-1] = [_frames_between(closed)]
            result += run if is_open else closed
        return result

    return _fill(sorted(range(len(cards)), key=rank), arranged, STACK_SHAPE, 0, room)


def _frames_between(cards: list[Card]) -> Card:
    """Stands for all but the first and the last."""
    first, last, size = cards[0].depth, cards[-1].depth, cards[1].high - cards[-2].low
    title = "more frames" if first is None or last is None else counted(last - first - 1,
                                                                        "more frame")
    return Card(cards[-2].low, cards[1].high, title, size_text(size), "folded")


def fold_heap(cards: list[Card], nearest: list[int], targets: set[int], room: int) -> list[Card]:
    """Blocks that have changed come first, then those that variables point at, then the rest of
    NEAREST, then their neighbours."""
    order = {address: index for index, address in enumerate(nearest)}
    first = min((index for index, card in enumerate(cards) if card.start in order), default=0)

    def rank(index: int) -> tuple[bool, bool, int, int]:
        card = cards[index]
        is_target = any(card.low <= at < card.high for at in targets)
        return (not has_change(card), not is_target, order.get(card.start or 0, len(order)),
                abs(index - first))

    def arranged(opened: set[int]) -> list[Card]:
        return [card for is_open, run in _runs(cards, opened)
                for card in (run if is_open else _together(run))]

    ranked = sorted(range(len(cards)), key=rank)[:room // (HEADING + GAP)]
    return _fill(ranked, arranged, DATA_SHAPE, GAP, room)


def fold_statics(cards: list[Card], targets: set[int], room: int) -> list[Card]:
    """The cards share the room equally, but what a small one leaves goes to the larger."""
    folded = {}
    for done, card in enumerate(sorted(cards, key=lambda card: height_of(card, DATA_SHAPE))):
        folded[card.low] = _fold_rows(card, targets, room // (len(cards) - done) - GAP)
        room -= height_of(folded[card.low], DATA_SHAPE) + GAP
    return [folded[card.low] for card in cards]


def _fold_rows(card: Card, targets: set[int], room: int) -> Card:
    """Keeps the variables that have changed, then the ends of arrows, then the first."""
    def rank(index: int) -> tuple[bool, bool, int]:
        row = card.rows[index]
        is_target = any(0 <= at - row.cell.address < row.cell.size for at in targets)
        return (not any(cell.is_changed for cell in (row.cell, *row.grid)),
                not is_target and not row.cell.link, index)

    if height_of(card, DATA_SHAPE) <= room:
        return card
    kept: set[int] = set()
    for index in sorted(range(len(card.rows)), key=rank):
        rows = tuple(card.rows[each] for each in [*kept, index])
        if kept and height_of(card._replace(rows=rows), DATA_SHAPE) > room - 2 * ROW:
            break
        kept.add(index)
    result: list[Row] = []
    for is_kept, group in itertools.groupby(enumerate(card.rows), lambda pair: pair[0] in kept):
        run = [row for _, row in group]
        start, size = run[0].cell.address, run[-1].cell.address + run[-1].cell.size
        folded = Cell(start, size - start, "…", "", counted(size - start, "more byte"), "folded")
        result += run if is_kept else [Row(folded)]
    return card._replace(rows=tuple(result))


def _runs(cards: list[Card], opened: set[int]) -> Iterator[tuple[bool, list[Card]]]:
    for is_open, group in itertools.groupby(range(len(cards)), opened.__contains__):
        yield is_open, [cards[index] for index in group]


def _fill(ranked: list[int], arranged: Callable[[set[int]], list[Card]], shape: Shape, gap: int,
          room: int) -> list[Card]:
    """Opens as many cards as fit, in the order of RANKED, and the first in any case."""
    def fits(count: int) -> bool:
        return sum(height_of(card, shape) + gap for card in arranged(set(ranked[:count]))) <= room

    low, high = 1, len(ranked)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(middle) else (low, middle - 1)
    return arranged(set(ranked[:low]))


def _together(cards: list[Card]) -> list[Card]:
    used, free = (sum(card.style == style for card in cards) for style in ("used", "free"))
    if not used + free or len(cards) == 1 and not cards[0].rows:
        return cards
    parts = [f"{used} in use"] * bool(used) + [f"{free} free"] * bool(free)
    return [Card(cards[0].low, cards[-1].high, counted(used + free, "more block"),
                 ", ".join(parts), "folded")]
