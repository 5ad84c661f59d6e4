"""The cards of the registers, of static data and of the heap, with low addresses at the top."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace

from cutaway.model.data import MemoryMap, Value
from cutaway.model.heaps.data import Block, Piece, Reserved, Slab
from cutaway.model.recording.data import (Allocation, Contents, HeapPieces, PagePair, Processor,
                                          Sharing, Step)
from cutaway.model.recording.ranges import Ranges
from cutaway.views.wording.notation import address_text, counted, size_text
from .cards import Card
from .cells import Cell, Cutter, Row, inert, scalar
from .rows import Columns
from .svg import remembered

RESERVED = {"top": "top: not yet cut into blocks", "foreign": "taken by other code",
            "records": "the allocator's own records"}
GLIMPSE = Cutter("stale", most_rows=5, most_elements=4)  # of what a freed block still holds
REGIONS = {"rodata": "read-only data", "data": "static data", "bss": "static data",
           "stack": "arguments, at the top of the stack"}


def register_card(processor: Processor) -> Card:
    def row(value: Value) -> Row:
        cell = scalar(value, value.name, "variable")
        if value.name in ("esp", "ebp") and cell.link:  # the stack has a flag at each
            cell = cell._replace(link=None, mark="", note="")
        return Row(cell._replace(size=0, is_changed=value.name in processor.changed))

    flags = tuple(Cell(0, 0, name, str(int(is_set)), is_changed=name in processor.changed)
                  for name, is_set in processor.flags.items())
    return Card(0, 0, "general registers and flags", "", "library",
                (*map(row, processor.registers), Row(Cell(0, 0, "", ""), flags)))


def sharing_card(sharing: Sharing) -> Card:
    def row(pair: PagePair) -> Row:
        parent, child = (address_text(frame) if frame else "none" for frame in pair.frames)
        cell = Cell(0, 0, f"{pair.kind} {address_text(pair.page)}", parent, "in both", "used")
        return Row(cell if parent == child else cell._replace(
            text=f"{parent} {child}", note="", style="variable"))

    return Card(0, 0, f"{sharing.shared:,} shared, {sharing.separate:,} not",
                "frames of {} and of {}".format(*sharing.pids), "library",
                tuple(map(row, sharing.pages)), Columns(address=0, name=0, box=150))


def static_cards(step: Step, is_open: bool) -> list[Card]:
    """A card for each region, with its variables and whatever else in it is pointed at."""
    values = [*((value, True) for value in step.statics),
              *((each.value, each.is_entered_midway) for each in step.targets
                if not each.is_dead)]
    values.sort(key=lambda pair: pair[0].address or 0)
    cards = []
    for title, group in itertools.groupby(values, lambda pair: _title(step.map, pair[0].address)):
        is_text = title in (REGIONS["rodata"], REGIONS["stack"])
        cards.append(_static_card(title, *(_variable(value, has_cells or not is_text, is_open)
                                           for value, has_cells in group)).marked(step.written))
    return cards


@remembered
def _title(map: MemoryMap, address: int) -> str:
    return next((REGIONS.get(region.kind, region.kind) for region in map.regions
                 if region.start <= address < region.end), "")


@remembered
def _variable(value: Value, has_cells: bool, is_open: bool) -> Card:
    """Its rows, in a card that serves as their key. A literal needs no cells unless a pointer
    leads to one of them."""
    if is_open and not (closed := _variable(value, has_cells, False)).has_containers:
        return closed
    rows = Cutter(is_open=is_open).rows(value, value.name)
    is_literal = not has_cells and value.text[:1] == '"'
    return Card(0, 0, "", rows=(Row(rows[0].cell),) if is_literal else tuple(rows))


@functools.lru_cache(maxsize=256)
def _static_card(title: str, *variables: Card) -> Card:
    rows = tuple(row for variable in variables for row in variable.rows)
    return Card(rows[0].cell.address, max(row.cell.address + row.cell.size for row in rows), title,
                "", "static", rows)


def heap_cards(step: Step, is_open: bool) -> list[Card]:
    bare, indexes = _bare_cards(step.heap)
    cards = list(bare)
    for address in step.contents.keys() & indexes.keys():
        contents, index = step.contents[address], indexes[address]
        cards[index] = _filled(contents, bare[index], False)
        if is_open and cards[index].has_containers:
            cards[index] = _filled(contents, bare[index], True)
    if cards and step.written.touches(cards[0].low, cards[-1].high):
        cards = [card.marked(step.written) for card in cards]
    for address in step.changed_blocks & indexes.keys():
        cards[indexes[address]] = replace(cards[indexes[address]], is_changed=True)
    return cards


@remembered
def _bare_cards(heap: HeapPieces) -> tuple[list[Card], dict[int, int]]:
    """Without their contents. Also gives the index of each block's card, by its address."""
    cards = [card for piece in heap.pieces for card in _cards(piece, heap)]
    return cards, {card.start: index for index, card in enumerate(cards) if card.start is not None}


def _cards(piece: Piece, heap: HeapPieces) -> Iterator[Card]:
    if isinstance(piece, Reserved):
        yield Card(piece.start, piece.end, RESERVED[piece.kind],
                   size_text(piece.end - piece.start), "reserved")
    elif isinstance(piece, Block):
        yield _block(piece, heap.allocations.get(piece.address), heap.buffers.get(piece.address))
    else:
        yield from _slab(piece, heap)


def _slab(slab: Slab, heap: HeapPieces) -> Iterator[Card]:
    """Its slots are blocks like any others, but the many that were never used share a card."""
    used = sum(slot.used for slot in slab.slots)
    yield Card(slab.start, slab.start, f"slab of {slab.slot_size}-byte slots",
               f"{used} of {len(slab.slots)} used", "reserved")
    last = max((index for index, slot in enumerate(slab.slots)
                if slot.used or slot.links or slot.address in heap.allocations), default=-1)
    for slot in slab.slots[:last + 1]:
        yield from _cards(slot, heap)
    if rest := slab.slots[last + 1:]:
        yield Card(rest[0].start, rest[-1].end, counted(len(rest), "free slot"), "", "reserved")


@remembered
def _block(block: Block, entry: Allocation | None, stream: str | None) -> Card:
    size = f"{block.size:,} B"
    if block.used:
        title = f"{stream} buffer" if stream else "in use"
        if entry and entry.size != block.size:
            size = f"{entry.size:,} of {size}"
        detail = f"{size}, line {entry.allocated.number}" if entry else size
    else:
        title = f"free, {size}"
        detail = f"freed at line {entry.freed.number}" if entry and entry.freed else ""
    return Card(block.start, block.end, f"{address_text(block.address)} {title}", detail,
                "used" if block.used else "free", start=block.address)


@remembered
def _filled(contents: Contents, bare: Card, is_open: bool) -> Card:
    """The rows have the addresses, so the title needs none."""
    value, used = contents.value, contents.used
    if bare.style == "free":
        return replace(bare, title=bare.title.partition(" ")[2],
                       rows=tuple(map(inert, GLIMPSE.rows(value, ""))))
    start, spare, detail = value.address or 0, Ranges(), bare.detail
    if used is not None and value.members and value.members[0].name == "[0]":
        spare = Ranges([(start, used.start), (used.stop, start + value.size)])
        detail = f"{len(used) // value.members[0].size:,} in use, {detail}"
    return replace(bare, title=value.type, detail=detail,
                   rows=tuple(Cutter("variable", is_open, spare, "spare").rows(value, "")))
