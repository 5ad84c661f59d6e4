"""The main picture: the stack in one column, and the registers, static data and the heap in
another. The second stands beside the first, or below it where the room is narrow."""

import functools
import itertools
import textwrap
from collections.abc import Collection
from typing import NamedTuple

from cutaway.model.heaps.data import blocks_in
from cutaway.model.recording.data import HeapPieces, Step
from cutaway.views.wording import say
from cutaway.views.wording.notation import address_text
from . import arrows, heap_strip, svg
from .arrows import Arrow
from .cards import Card
from .columns import INNER_LANES, LANE, LEFT_LANES, Banner, Column, column_of
from .data_cards import heap_cards, register_card, static_cards
from .folding import GAP, fold_heap, fold_stack, fold_statics, targets_of
from .rows import ADDRESSES, WIDTH
from .stack_cards import stack_cards
from .svg import Markup, Moved

# The stack's cards begin at x = 0.
OUTER_LANES = range(INNER_LANES.stop, INNER_LANES.stop + 4 * LANE, LANE)
LEFT = ADDRESSES - LEFT_LANES[-1] + 2  # how far the picture reaches to the left of them
DATA_X = OUTER_LANES[-1] + 14
RIGHT_BESIDE, RIGHT_BELOW = DATA_X + INNER_LANES[-1] + 3, OUTER_LANES[-1] + 3
TITLE, STRIP = 28, 34  # heights
FITTED_HEIGHT, UNFOLDED_HEIGHT = 700, 4000


class Scene(NamedTuple):
    """All that could be drawn of a step."""

    step: Step
    stack: list[Card]
    registers: list[Card]
    statics: list[Card]
    heap: list[Card]

    @property
    def has_containers(self) -> bool:
        return any(card.has_containers for card in itertools.chain(*self[1:]))


class Picture(NamedTuple):
    beside: Markup
    below: Markup
    stack_height: int
    data_height: int


def scene_of(step: Step, is_open: bool, omitted: Collection[str] = ()) -> Scene:
    """IS_OPEN says whether containers show their own words."""
    return Scene(step, stack_cards(step, is_open),
                 [register_card(step.processor)] if step.processor else [],
                 [] if "data" in omitted else static_cards(step, is_open),
                 [] if "heap" in omitted else heap_cards(step, is_open))


def draw(scene: Scene, height: int) -> Picture:
    """Folds what it must to keep to HEIGHT, as far as the current frame allows."""
    step, frames = scene.step, fold_stack(scene.stack, height - TITLE)
    title = _title("Stack", f"esp {address_text(step.esp)}  ebp {address_text(step.ebp)}")
    items = _data_items(scene, targets_of(frames + scene.registers), height)
    return _joined(column_of((title, *frames), 0, ()),
                   column_of(tuple(items), GAP, _chains(step.heap)))


@functools.lru_cache(maxsize=256)
def _title(title: str, detail: str = "") -> Banner:
    return Banner((svg.text(0, 19, title, "section"), svg.text(WIDTH, 19, detail, "small end")),
                  TITLE)


def _data_items(scene: Scene, targets: set[int], height: int) -> list[Card | Banner]:
    items: list[Card | Banner] = [_title("Processor"), *scene.registers] * bool(scene.registers)
    height -= sum(item.height for item in items)
    has_heap = any(card.start is not None or any(card.low <= at < card.high for at in targets)
                   for card in scene.heap)
    if scene.statics:
        heap_height = TITLE + STRIP + sum(card.height + GAP for card in scene.heap)
        cards = fold_statics(scene.statics, targets,
                             max(height // 2, height - heap_height * has_heap) - TITLE)
        items += [_title("Data"), *cards]
        height -= TITLE + sum(card.height + GAP for card in cards)
        targets |= targets_of(cards)
    if has_heap:
        banner, low, high = _heap_banner(scene.step.heap), scene.heap[0].low, scene.heap[-1].high
        items += [banner, *fold_heap(tuple(scene.heap), tuple(scene.step.contents),
                                     frozenset(at for at in targets if low <= at < high),
                                     max(height - banner.height, TITLE))]
    return items


@svg.remembered
def _heap_banner(heap: HeapPieces) -> Banner:
    blocks = [block for piece in heap.pieces for block in blocks_in(piece)]
    used = sum(block.used for block in blocks)
    if heap.note:
        lines = textwrap.wrap(say(heap.note), int(WIDTH / svg.SMALL_CHARACTER))
        return Banner((_title("Heap", heap.name).markup,
                       *(svg.text(0, TITLE + 8 + 14 * index, line, "small")
                         for index, line in enumerate(lines))), TITLE + 14 * len(lines))
    title = _title("Heap", f"{heap.name}: {used:,} in use, {len(blocks) - used:,} free")
    if not blocks:
        return title
    return Banner((title.markup, Moved(0, TITLE, heap_strip.draw(heap, WIDTH))), TITLE + STRIP)


@svg.remembered
def _chains(heap: HeapPieces) -> tuple[tuple[int, int], ...]:
    return tuple(link for chain in heap.chains for link in itertools.pairwise(chain.addresses))


@functools.lru_cache(maxsize=16)
def _joined(stack: Column, data: Column) -> Picture:
    """Adds the arrows from one column to the other."""
    top = stack.height + GAP
    beside, below, markups = [], [], []
    for own, other, is_down in (stack, data, True), (data, stack, False):
        found = [other.find(each.cell) for each in own.outgoing]
        markups.append(own.markup(tuple(each and each[1].name for each in found)))
        for (cell, y), end in zip(own.outgoing, found):
            if end and cell.link:
                ends = cell.link, cell.address, cell.target
                beside.append(Arrow(*ends, DATA_X * (not is_down), y, DATA_X * is_down, *end))
                below.append(Arrow(*ends, 0, y + top * (not is_down), 0, end[0] + top * is_down,
                                   end[1]))
    left, right = markups
    return Picture((left, Moved(DATA_X, 0, right), arrows.draw(beside, OUTER_LANES)),
                   (left, Moved(0, top, right), arrows.draw(below, OUTER_LANES)), top, data.height)
