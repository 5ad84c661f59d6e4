"""The cards of static data and of the heap, with low addresses at the top."""

import itertools
from collections.abc import Iterator

from cutaway.model.heaps.data import Block, Piece, Reserved, Slab, blocks_in
from cutaway.model.recording.data import HeapView, Step
from cutaway.views.wording.notation import address_text, counted, size_text
from .cards import Card
from .cells import Limits, Row, inert, rows_of

RESERVED = {"top": "top: not yet cut into blocks", "foreign": "taken by other code",
            "records": "the allocator's own records"}
GLIMPSE = Limits(rows=5, elements=4)  # of what a freed block still holds
REGIONS = {"rodata": "read-only data", "data": ".data", "bss": ".bss"}


def static_cards(step: Step, limits: Limits) -> list[Card]:
    """A card for each region, with its variables and whatever else in it is pointed at."""
    def region_of(address: int) -> str:
        return next((REGIONS.get(region.kind, region.kind) for region in step.map.regions
                     if region.start <= address < region.end), "")

    values = sorted([*step.statics, *(each.value for each in step.targets if not each.is_dead)],
                    key=lambda value: value.address or 0)
    cards: list[tuple[str, list[Row]]] = []
    for region, group in itertools.groupby(values, lambda value: region_of(value.address or 0)):
        rows = []
        for value in group:
            is_literal = not value.name and region == REGIONS["rodata"] and value.text[:1] == '"'
            found = rows_of(value, value.name, limits)
            rows += [Row(found[0].cell)] if is_literal else found
        title = "static data" if region in (".data", ".bss") else region
        if cards and cards[-1][0] == title:
            cards[-1][1].extend(rows)
        else:
            cards.append((title, rows))
    return [Card(rows[0].cell.address, rows[-1].cell.address + rows[-1].cell.size, title, "",
                 "static", tuple(rows), key=title) for title, rows in cards]


def heap_cards(heap: HeapView, limits: Limits) -> list[Card]:
    return [card for piece in heap.pieces for card in _cards(piece, heap, limits)]


def _cards(piece: Piece, heap: HeapView, limits: Limits) -> Iterator[Card]:
    if isinstance(piece, Reserved):
        yield Card(piece.start, piece.end, RESERVED[piece.kind],
                   size_text(piece.end - piece.start), "reserved")
    elif isinstance(piece, Block):
        yield _block(piece, heap, limits)
    else:
        yield from _slab(piece, heap, limits)


def _slab(slab: Slab, heap: HeapView, limits: Limits) -> Iterator[Card]:
    """Its slots are blocks like any others, but the many that were never used share a card."""
    used = sum(slot.used for slot in slab.slots)
    yield Card(slab.start, slab.start, f"slab of {slab.slot_size}-byte slots",
               f"{used} of {len(slab.slots)} used", "reserved")
    last = max((index for index, slot in enumerate(slab.slots)
                if slot.used or slot.links or slot.address in heap.allocations), default=-1)
    yield from (_block(slot, heap, limits) for slot in slab.slots[:last + 1])
    if rest := slab.slots[last + 1:]:
        yield Card(rest[0].start, rest[-1].end, counted(len(rest), "free slot"), "", "reserved")


def _block(block: Block, heap: HeapView, limits: Limits) -> Card:
    value, entry = heap.contents.get(block.address), heap.allocations.get(block.address)
    size, address = f"{block.size:,} B", address_text(block.address)
    if block.used:
        rows = rows_of(value, "", limits) if value else []
        stream = heap.buffers.get(block.address)
        title = value.type if value else f"{stream} buffer" if stream else "in use"
        if entry and entry.size != block.size:
            size = f"{entry.size:,} of {size}"
        detail = f"{size}, line {entry.allocated.number}" if entry else size
    else:
        rows = list(map(inert, rows_of(value, "", GLIMPSE, "stale"))) if value else []
        title = f"free, {size}"
        detail = f"freed at line {entry.freed.number}" if entry and entry.freed else ""
    return Card(block.start, block.end, title if rows else f"{address} {title}", detail,
                "used" if block.used else "free", tuple(rows), start=block.address,
                key=("block", block.address))


def heap_summary(heap: HeapView) -> str:
    if heap.note:
        return ""
    blocks = [block for piece in heap.pieces for block in blocks_in(piece)]
    used = sum(block.used for block in blocks)
    return f"{used:,} in use, {len(blocks) - used:,} free"
