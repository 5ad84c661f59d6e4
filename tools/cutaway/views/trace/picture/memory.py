"""The main picture: the stack in one column, static data and the heap in another, and arrows."""

import itertools
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from cutaway.model.recording.data import HeapView, Step
from cutaway.views.wording import say
from cutaway.views.wording.notation import address_text
from . import arrows, cards, heap_strip, svg
from .arrows import Arrow, End
from .cards import DATA_SHAPE, STACK_SHAPE, Card, Shape
from .cells import Cell, Limits, Row
from .changes import Changes
from .data_cards import heap_cards, heap_summary, static_cards
from .folding import GAP, fold_heap, fold_stack, fold_statics, targets_of
from .stack_cards import stack_cards
from .svg import Drawing, Markup

STACK_X = 32
DATA_X = STACK_X + STACK_SHAPE.width + 80
WIDTH = DATA_X + DATA_SHAPE.width + 52
LANES = {STACK_X: 3, STACK_X + STACK_SHAPE.width: 8, DATA_X + DATA_SHAPE.width: 6}
TITLE, STRIP = 28, 34  # heights
LONGEST_ELEMENT = 10  # characters
LIMITS = Limits(rows=16, elements=48)
FITTED_HEIGHT, UNFOLDED_HEIGHT = 700, 4000


@dataclass
class Scene:
    """All that could be drawn of a step."""

    step: Step
    stack: list[Card]
    statics: list[Card]
    heap: list[Card]


@dataclass(frozen=True)
class Picture(Drawing):
    stack_height: int
    data_height: int
    is_whole: bool  # nothing was folded to make it fit


def scene_of(step: Step, changes: Changes) -> Scene:
    return Scene(step, *changes.mark(step, stack_cards(step, LIMITS), static_cards(step, LIMITS),
                                     heap_cards(step.heap, LIMITS)))


class _Column:
    def __init__(self, x: int, shape: Shape) -> None:
        self.x, self.y, self.shape = x, 0, shape
        self.parts: list[Markup] = []
        self.cards: list[tuple[int, Card]] = []

    def add(self, markup: Markup, height: int) -> None:
        self.parts.append(svg.moved(self.x, self.y, markup))
        self.y += height

    def add_title(self, title: str, detail: str) -> None:
        self.add(svg.text(0, 19, title, "section")
                 + svg.text(self.shape.width, 19, detail, "small end"), TITLE)

    def add_card(self, card: Card, gap: int) -> None:
        self.cards.append((self.y, card))
        self.y += cards.height_of(card, self.shape) + gap

    def ends(self) -> Iterator[list[End]]:
        """A list for each card."""
        left, right = self.x, self.x + self.shape.width
        for y, card in self.cards:
            yield [End(card, spot, left, right, y + spot.y)
                   for spot in cards.spots_of(card, self.shape)]

    def markup(self, reached: dict[Cell | None, str]) -> Markup:
        drawn = (svg.moved(self.x, y, cards.draw(_tidied(card, reached), self.shape))
                 for y, card in self.cards)
        return (*self.parts, *drawn)


def draw(scene: Scene, height: int) -> Picture:
    """Folds what it must to keep to HEIGHT, as far as the current frame allows."""
    step = scene.step
    left = _Column(STACK_X, STACK_SHAPE)
    left.add_title("Stack", f"esp = {address_text(step.esp)}   ebp = {address_text(step.ebp)}")
    for card in fold_stack(scene.stack, height - TITLE):
        left.y += GAP * (card.style == "free")
        left.add_card(card, 0)
    right = _data_column(scene, {at for _, card in left.cards for at in targets_of(card)}, height)

    ends = [*left.ends(), *right.ends()]
    found = [*_pointers(ends), *_chains(ends, step.heap)]
    reached = {arrow.source.spot.cell: arrow.target.spot.name for arrow in found}
    markup = left.markup(reached), right.markup(reached), arrows.draw(found, LANES)
    is_narrow = not right.parts
    shown = [card for _, card in left.cards + right.cards]
    return Picture(markup, DATA_X if is_narrow else WIDTH, max(left.y, right.y) + GAP, left.y,
                   right.y, is_whole=shown == scene.stack + scene.statics + scene.heap)


def _data_column(scene: Scene, targets: set[int], height: int) -> _Column:
    column, heap = _Column(DATA_X, DATA_SHAPE), scene.step.heap
    has_blocks = any(card.start is not None for card in scene.heap)
    has_heap = has_blocks or any(card.low <= at < card.high
                                 for card in scene.heap for at in targets)
    if scene.statics:
        column.add_title("Data", "")
        heap_height = TITLE + STRIP + sum(cards.height_of(c, DATA_SHAPE) + GAP for c in scene.heap)
        room = max(height // 2, height - heap_height * has_heap) - TITLE
        for card in fold_statics(scene.statics, targets, room):
            column.add_card(card, GAP)
    if has_heap:
        targets |= {at for _, card in column.cards for at in targets_of(card)}
        column.add_title("Heap", ": ".join(filter(None, [heap.name, heap_summary(heap)])))
        if heap.note:
            for line in textwrap.wrap(say(heap.note), int(DATA_SHAPE.width / svg.SMALL_CHARACTER)):
                column.add(svg.text(0, 8, line, "small"), 14)
        elif has_blocks:
            column.add(heap_strip.draw(heap, DATA_SHAPE.width), STRIP)
        for card in fold_heap(scene.heap, list(heap.contents), targets, height - column.y):
            column.add_card(card, GAP)
    return column


def _pointers(ends: list[list[End]]) -> Iterator[Arrow]:
    spans = [(card[0].spot.low, card[0].spot.high, card) for card in ends]
    for end in itertools.chain(*ends):
        if not (cell := end.spot.cell) or not cell.link:
            continue
        for low, high, card in spans:
            if low <= cell.target < high:
                target = arrows.find_target(card, cell.target)
                if target.spot.cell or target.card.style != "static":  # else between variables
                    yield Arrow(cell.link, cell.target, end, target)
                break


def _chains(ends: list[list[End]], heap: HeapView) -> Iterator[Arrow]:
    """The allocator's lists of free blocks."""
    free = {end.card.start: end for end, *_ in ends if end.card.style == "free"}
    for chain in heap.chains:
        for address, following in itertools.pairwise(chain.addresses):
            if address in free and following in free:
                yield Arrow("chain", following, free[address], free[following])


def _tidied(card: Card, reached: dict[Cell | None, str]) -> Card:
    """Where an arrow shows what a pointer leads to, words need only name an array's element."""
    def tidy(row: Row) -> Row:
        cell = row.cell
        if cell.link == "pointer" and cell in reached:
            return Row(cell._replace(note=_shortened(reached[cell])))
        if cell.link and cell not in reached:
            return Row(cell._replace(link=None, note="" if cell.link == "control" else cell.note))
        return row

    return card._replace(rows=tuple(map(tidy, card.rows)))


def _shortened(element: str) -> str:
    return element if len(element) <= LONGEST_ELEMENT else element[element.rindex("["):]
