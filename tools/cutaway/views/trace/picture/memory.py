"""The main picture: a column for each thread's stack, and one for the registers, static data and
the heap. After a fork, each process has columns of its own."""

import functools
import itertools
import textwrap
from collections.abc import Collection
from typing import NamedTuple

from cutaway.model.heaps.data import blocks_in
from cutaway.model.recording.data import HeapPieces, Step, ThreadStack
from cutaway.views.trace.caption import process_name
from cutaway.views.wording import say
from cutaway.views.wording.notation import address_text
from . import heap_strip, svg
from .arranging import Picture, of_process, of_processes
from .cards import Card
from .columns import Banner, column_of
from .data_cards import heap_cards, register_card, sharing_card, static_cards
from .folding import GAP, fold_heap, fold_stack, fold_statics, targets_of
from .rows import WIDTH
from .stack_cards import stack_cards
from .svg import Moved

TITLE, STRIP = 28, 34  # heights
FITTED_HEIGHT, UNFOLDED_HEIGHT = 700, 4000


class Scene(NamedTuple):
    """All that could be drawn of one process at a step."""

    step: Step
    stacks: list[list[Card]]
    registers: list[Card]
    statics: list[Card]
    heap: list[Card]


def scenes_of(step: Step, is_open: bool, omitted: Collection[str] = ()) -> list[Scene]:
    """The first is of the process that has run. IS_OPEN says whether containers show their own
    words."""
    return [Scene(each, [stack_cards(each, stack, is_open) for stack in each.stacks],
                  [register_card(each.processor)] if each.processor else [],
                  [] if "data" in omitted else static_cards(each, is_open),
                  [] if "heap" in omitted else heap_cards(each, is_open))
            for each in (step, *step.others)]


def has_containers(scenes: list[Scene]) -> bool:
    return any(card.has_containers for scene in scenes
               for card in itertools.chain(*scene.stacks, scene.statics, scene.heap))


def draw(scenes: list[Scene], height: int) -> Picture:
    """Folds what it must to keep to HEIGHT, as far as the current frame allows."""
    running = scenes[0].step
    if not running.others and not running.sharing:
        return _process(scenes[0], height, None)
    pictures = [_process(scene, height, scene.step is running)
                for scene in sorted(scenes, key=lambda scene: scene.step.map.pid)]
    if running.sharing:
        shared = column_of((_title("Page frames"), sharing_card(running.sharing)), GAP, ())
        pictures.append(of_process((shared,), column_of((), GAP, ()), True))
    return of_processes(pictures)


def _process(scene: Scene, height: int, has_run: bool | None) -> Picture:
    """HAS_RUN is None if there is no other process."""
    step, is_alone = scene.step, has_run is None and len(scene.stacks) == 1
    height = height if is_alone else height * 2 // 3  # the data then lies below the stacks
    stacks = [fold_stack(cards, height - TITLE) for cards in scene.stacks]
    above = [] if has_run is None else [
        _title(process_name(step), "▶ has run" if has_run else "at its last step")]
    columns = tuple(column_of((*(above if not index else [Banner("", TITLE)] * len(above)),
                               _stack_title(step, stack, has_run is not False), *cards), 0, ())
                    for index, (stack, cards) in enumerate(zip(step.stacks, stacks)))
    items = _data_items(scene, targets_of(itertools.chain(*stacks, scene.registers)), height)
    return of_process(columns, column_of(tuple(items), GAP, _chains(step.heap)), not is_alone)


def _stack_title(step: Step, stack: ThreadStack, has_run: bool) -> Banner:
    if step.threads == stack.number == 1:
        return _title("Stack", f"esp {address_text(stack.esp)}  ebp {address_text(stack.ebp)}")
    mark = "▶ " * (has_run and stack.number == step.runner.thread)
    hidden = (step.threads - len(step.stacks)) * (stack is step.stacks[-1])
    return _title(f"{mark}Thread {stack.number}",
                  f"{hidden:,} more not drawn" if hidden else f"esp {address_text(stack.esp)}")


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
