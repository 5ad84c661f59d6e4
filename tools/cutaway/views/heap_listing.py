"""Draws a heap as lines of text."""

import itertools
import os
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from cutaway.model.heaps.data import (Bitmap, Block, CallSite, Chain, Heap, Leak, LeakCheck, Piece,
                                      Slab)
from .listings import WIDTH, clipped
from .wording import say
from .wording.crashes import by_whom
from .wording.notation import address_text, counted

MARKS_PER_LINE = 64
MARKS_PER_WORD = 16
MOST_LINKS = 5
MOST_LEAKS = 20
DETAIL_INDENT = " " * 33
REACHES = {None: "", "lost": ": lost", "lost-with-other": ": only lost blocks point here",
           "reachable": ": still reachable"}

RESERVED = {
    "top": ("top", "not yet cut into blocks"),
    "foreign": ("other", "taken with sbrk by other code"),
    "records": ("heap's", "the allocator's own records"),
}


def heap_lines(heap: Heap, most_rows: int | None) -> Iterator[str]:
    """With MOST_ROWS, runs of like blocks are folded, and long parts are cut short."""
    yield summary(heap)
    if heap.pieces:
        yield f"\n  {'address':10}  {'bytes':>9}"
        yield from _cut(list(_rows(heap.pieces, fold=most_rows is not None)), most_rows)
    if heap.chains:
        yield ""
        yield from _cut([line for chain in heap.chains for line in _chain(chain, most_rows)],
                        most_rows)
    if heap.bitmap and heap.bitmap.marks:
        yield ""
        yield from _cut(list(_bitmap(heap.bitmap)), most_rows)
    if heap.problem or heap.notes:
        yield ""
    for note in filter(None, [heap.problem, *heap.notes]):
        yield from textwrap.wrap(say(note), WIDTH)


def summary(heap: Heap) -> str:
    if heap.problem and not heap.pieces:
        return f"The {heap.name} heap cannot be drawn."
    blocks = heap.blocks()
    used = [block.size for block in blocks if block.used]
    free = [block.size for block in blocks if not block.used]
    return (f"The {heap.name} heap: {counted(len(used), 'block')} in use "
            f"({counted(sum(used), 'byte')}), {len(free):,} free ({counted(sum(free), 'byte')})")


def site_text(site: CallSite) -> str:
    """Such as "by strdup in copy, list.c:8"."""
    if not site.places:
        return "outside the program's own source"
    place = site.places[0]
    file = os.path.basename(place.file)
    whom = by_whom(site.through).format(through=site.through)
    return f"{whom} in {place.function}, {file}:{place.line}".lstrip()


def _cut(lines: list[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most:
        return lines
    return [*lines[:most - 10], f"  ... {counted(len(lines) - most, 'more line')}: `heap all` "
                                "draws everything", *lines[-10:]]


def _rows(pieces: list[Piece], fold: bool) -> Iterator[str]:
    def likeness(piece: Piece) -> object:
        if fold and isinstance(piece, Block) and not piece.links:
            return piece.used, piece.size, piece.allocated, piece.freed
        return id(piece)

    for _, group in itertools.groupby(pieces, likeness):
        run = list(group)
        for piece in run if len(run) <= 4 else run[:2]:
            yield from _piece(piece, fold)
        if len(run) > 4:
            yield f"  {'...':10}  {len(run) - 3:,} more like these"
            yield from _piece(run[-1], fold)


def _row(address: int, size: int, state: str, detail: str) -> str:
    return clipped(f"  {address_text(address)}  {size:9,}  {state:6}  {detail}")


def _piece(piece: Piece, fold: bool) -> Iterator[str]:
    if isinstance(piece, Block):
        yield _row(piece.address, piece.size, "used" if piece.used else "free", _detail(piece))
        if piece.freed:
            yield clipped(f"{DETAIL_INDENT}freed {site_text(piece.freed)}")
    elif isinstance(piece, Slab):
        yield from _slab(piece, fold)
    else:
        yield _row(piece.start, piece.end - piece.start, *RESERVED[piece.kind])


def _detail(block: Block) -> str:
    parts = [f"{name} {address_text(to) if to else 'NULL':10}" for name, to in block.links.items()]
    parts += [say(block.remark)] if block.remark else []
    if block.allocated:
        parts.append(f"allocated {site_text(block.allocated)}")
    return ("  " if block.links else "; ").join(parts)


def _slab(slab: Slab, fold: bool) -> Iterator[str]:
    marks = "".join("#" if slot.used else "." for slot in slab.slots)
    yield _row(slab.start, slab.end - slab.start, "slab",
               f"{len(marks)} slots of {slab.slot_size} bytes, by {slab.method}: "
               f"{marks.count('#')} used (#), {marks.count('.')} free (.)")
    if not fold or "." in marks:
        for start in range(0, len(marks), MARKS_PER_LINE):
            yield DETAIL_INDENT + marks[start:start + MARKS_PER_LINE]
    if not fold:
        for slot in slab.slots:
            if slot.used or slot.links:
                yield from _piece(slot, fold)


def _chain(chain: Chain, most_rows: int | None) -> list[str]:
    links = list(map(address_text, chain.addresses))
    if most_rows and len(links) > MOST_LINKS:
        links[MOST_LINKS - 2:-1] = [f"({len(links) - MOST_LINKS + 1:,} more)"]
    text = " -> ".join(links) or "empty"
    if chain.is_broken:
        text += ", which is no such block: the list is broken"
    return textwrap.wrap(f"{say(chain.name)}: {text}", WIDTH, initial_indent="  ",
                         subsequent_indent="      ", break_on_hyphens=False)


def _bitmap(bitmap: Bitmap) -> Iterator[str]:
    yield (f"  The map at {address_text(bitmap.address)}: two bits for each {bitmap.block_size} "
           "bytes (H head, b body, . free)"
           + (f", restored {counted(bitmap.repairs, 'time')}" if bitmap.repairs else ""))
    yield f"  {'':10}  {'a group is one word':42}  the second level (1: word full)"
    for start in range(0, len(bitmap.marks), MARKS_PER_LINE):
        firsts = range(start, min(start + MARKS_PER_LINE, len(bitmap.marks)), MARKS_PER_WORD)
        words = " ".join(bitmap.marks[first:first + MARKS_PER_WORD] for first in firsts)
        bits = "".join("01"[bitmap.full[first // MARKS_PER_WORD]] for first in firsts)
        yield f"  {address_text(bitmap.start + start * bitmap.block_size)}  {words:67}  {bits}"


def _leak_line(leak: Leak) -> str:
    if leak.site.through == "fopen" and leak.reach:
        place = site_text(replace(leak.site, through=None))
        return clipped(f"  {counted(leak.blocks, 'FILE')}, opened {place}: close it with fclose")
    return clipped(f"  {counted(leak.bytes, 'byte')} in {counted(leak.blocks, 'block')}, "
                   f"allocated {site_text(leak.site)}{REACHES[leak.reach]}")


def leak_lines(check: LeakCheck) -> list[str]:
    leaks = check.leaks
    lines = textwrap.wrap(f"Warning: {say(check.warning)}", WIDTH) if check.warning else []
    if not leaks:
        return lines
    blocks, total = sum(leak.blocks for leak in leaks), sum(leak.bytes for leak in leaks)
    lines += [f"Leaks: {counted(blocks, 'heap block')} ({counted(total, 'byte')}) "
              f"{'was' if blocks == 1 else 'were'} never freed."]
    lines += map(_leak_line, leaks[:MOST_LEAKS])
    if len(leaks) > MOST_LEAKS:
        lines.append(f"  and from {counted(len(leaks) - MOST_LEAKS, 'more line')}: see --json")
    if check.passed_limit:
        lines.append(f"There may be more: only {check.passed_limit:,} live blocks were followed.")
    return lines
