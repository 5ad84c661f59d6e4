"""Finds what has changed from one step to the next."""

from cutaway.model.recording.data import OwnFrame, Step
from .cards import Card
from .cells import Cell, Row

Contents = dict[tuple[int, str], tuple[str, bool]]


class Changes:
    """What was out of sight at the step before is not known to have changed, and is not marked."""

    def __init__(self) -> None:
        self._cards: dict[object, Card] = {}

    def mark(self, step: Step, *columns: list[Card]) -> list[list[Card]]:
        before = self._cards
        self._cards = {card.key: card for cards in columns for card in cards}
        new: set[object] = {each.call.number for each in step.stack if isinstance(each, OwnFrame)
                            and each.call.first_step == step.number > 1}
        if not step.heap.note and step.number > 1:
            new |= {card.key for card in self._cards.values() if card.start is not None}
        return [[_marked(card, before.get(card.key), card.key in new) for card in cards]
                for cards in columns]


def _contents(card: Card) -> Contents:
    return {(cell.address, cell.name): (cell.text, cell.mark == "unset")
            for row in card.rows for cell in (row.cell, *row.grid)}


def _marked(card: Card, old: Card | None, may_be_new: bool) -> Card:
    if card.key is None or card == old or not old and not may_be_new:
        return card
    is_frame = isinstance(card.key, int)
    contents = _contents(old) if old else {}
    by_address = {address: what for (address, _), what in contents.items()}

    def mark(cell: Cell) -> Cell:
        if cell.mark == "unset" or not cell.text or cell.style == "folded":
            return cell
        was = contents.get((cell.address, cell.name))
        if was is None and is_frame and old:  # a slot of a frame, which now has another name
            was = by_address.get(cell.address) if cell.style == "other" else None
        is_changed = is_frame if was is None else was != (cell.text, False)
        return cell._replace(is_changed=True) if is_changed else cell

    rows = tuple(Row(mark(row.cell), tuple(map(mark, row.grid))) for row in card.rows)
    is_other_block = not old or (old.style, old.high) != (card.style, card.high)
    return card._replace(rows=rows, is_changed=card.start is not None and is_other_block)


def has_change(card: Card) -> bool:
    return card.is_changed or any(cell.is_changed for row in card.rows
                                  for cell in (row.cell, *row.grid))
