"""The whole 4 GB: a bar to scale, and beside it a band for each region with its resident pages."""

import bisect
import functools
import itertools
import os
from dataclasses import dataclass

from cutaway.model.data import KERNEL_BASE, PAGE_SIZE, RESERVED_END, MemoryMap, Region
from cutaway.model.recording.data import PageTables, Step
from cutaway.model.recording.machine import resident_runs, swapped_runs
from cutaway.views.wording.notation import address_text, size_text
from . import svg
from .rows import change_mark
from .svg import Drawing, Markup

WIDTH = 196
BAR, BAND_X = 10, 30
BAND_WIDTH = WIDTH - BAND_X - 2
TOP, BAND, REMARK, GAP = 28, 36, 14, 20  # heights
PAGES_WIDTH = 96
MOST_MAPPINGS = 5
NAMES = {"rodata": "read-only", "data": ".data", "bss": ".bss"}
MARKS = {"#": "page resident", "s": "page swapped"}
STYLES = {"stack": "frame", "heap": "used", "library": "library", "mapping": "library"}


@dataclass(frozen=True)
class Band:
    start: int
    end: int
    name: str
    style: str
    pages: int = 0
    resident: int = 0
    remark: str = ""
    marks: str = ""  # for each stretch, the lowest first: a key of MARKS, or "."
    swapped: int = 0


def draw(step: Step, before: Step | None) -> Drawing:
    """Marks the bands that are not as they were BEFORE."""
    bands = _bands_of(step.map, step.tables)
    is_comparable = before and before.map.pid == step.map.pid
    old = _bands_of(before.map, before.tables) if before and is_comparable else bands
    return _draw(bands, frozenset() if old is bands else frozenset(bands) - frozenset(old))


@svg.remembered
def _bands_of(map: MemoryMap, tables: PageTables) -> list[Band]:
    """From the top down, gaps included."""
    runs = {"s": swapped_runs(tables), "#": resident_runs(tables)}
    groups: list[list[Region]] = []
    for region in map.regions:
        last = groups[-1][-1] if groups else None
        is_same = last and last.kind == region.kind and (
            last.name == region.name or region.kind != "mapping" and not region.name)
        groups += [] if is_same else [[]]
        groups[-1].append(region)
    mapped = [index for index, group in enumerate(groups) if STYLES.get(group[0].kind) == "library"]
    if len(mapped) > MOST_MAPPINGS and mapped[-1] - mapped[0] == len(mapped) - 1:
        first, end = mapped[MOST_MAPPINGS - 1], mapped[-1] + 1
        groups[first:end] = [list(itertools.chain(*groups[first:end]))]

    bands = [Band(0, RESERVED_END, "never mapped", "gap")]
    for band in [*(_band(group, map, runs) for group in groups),
                 Band(KERNEL_BASE, 1 << 32, "kernel", "kernel", remark="1 GB, out of reach")]:
        if band.start - bands[-1].end >= RESERVED_END:
            bands.append(Band(bands[-1].end, band.start, "unmapped", "gap"))
        bands.append(band)
    return bands[::-1]


def _band(regions: list[Region], map: MemoryMap, runs: dict[str, list[tuple[int, int]]]) -> Band:
    first, start, end = regions[0], regions[0].start, regions[-1].end
    name = NAMES.get(first.kind, first.kind)
    if len({region.name for region in regions if region.name}) > 1 or len(
            {region.kind for region in regions}) > 1:
        name = "mappings"
    elif STYLES.get(first.kind) == "library":
        name = os.path.basename(first.name).partition(".so")[0] or "mmap"
    span = end - start
    marks = ["."] * min(span // PAGE_SIZE, PAGES_WIDTH // 2)
    for mark, its_runs in runs.items():
        first_run = bisect.bisect_right(its_runs, start, key=lambda run: run[1])
        for low, high in itertools.takewhile(lambda run: run[0] < end, its_runs[first_run:]):
            low, high = ((at - start) * len(marks) // span
                         for at in (max(low, start), min(high, end) - 1))
            marks[low:high + 1] = mark * (high + 1 - low)
    return Band(start, end, name, STYLES.get(first.kind, "static"),
                sum(region.end - region.start for region in regions) // PAGE_SIZE,
                sum(region.resident for region in regions),
                f"break {address_text(map.break_end)}" * (first.kind == "heap"),
                "".join(marks), sum(region.swapped for region in regions))


@svg.remembered
def _draw(bands: list[Band], changed: frozenset[Band]) -> Drawing:
    heights = [GAP if band.style == "gap" else BAND + REMARK * bool(band.remark and band.marks)
               for band in bands]
    total = sum(heights)

    def on_bar(address: int) -> float:
        return round(TOP + total * (1 - address / (1 << 32)), 1)

    parts: list[Markup] = [svg.text(0, 19, "Address space", "section"),
                           svg.rectangle(0, TOP, BAR, total, "box padding")]
    for band, height, y in zip(bands, heights, itertools.accumulate([TOP, *heights])):
        if band.style != "gap":
            top, bottom = on_bar(band.end), on_bar(band.start)
            parts.append(svg.path(f"M{BAR} {top:g}L{BAND_X} {y}v{height}L{BAR} {bottom:g}z",
                                  f"funnel {band.style}")
                         + svg.rectangle(0, top, BAR, max(round(bottom - top, 1), 1), "on-bar"))
        is_changed = band.style != "gap" and band in changed
        parts.append(svg.Moved(BAND_X, y, _draw_band(band, height, is_changed)))
    y = TOP + total
    parts.append(svg.text(0, y + 13, "0", "small") + svg.text(WIDTH - 2, 19, "4 GB", "small end")
                 + svg.rectangle(BAND_X, y + 5, 8, 8, "page resident")
                 + svg.text(BAND_X + 13, y + 13, "resident pages", "small"))
    if any(band.swapped for band in bands):
        y += 14
        parts.append(svg.rectangle(BAND_X, y + 5, 8, 8, "page swapped")
                     + svg.text(BAND_X + 13, y + 13, "swapped out", "small"))
    return Drawing(tuple(parts), WIDTH, y + 20)


@functools.lru_cache(maxsize=256)
def _draw_band(band: Band, height: int, is_changed: bool) -> Markup:
    size = size_text(band.pages * PAGE_SIZE or band.end - band.start)
    parts = [svg.rectangle(0, 0, BAND_WIDTH, height,
                           "box changed" if is_changed else f"box {band.style}")]
    if band.style == "gap":
        parts += [svg.text(5, 14, band.name, "small"),
                  svg.text(BAND_WIDTH - 5, 14, size, "small end")]
    else:
        parts += [svg.text(5, 15, svg.fitted(band.name, 84), "title"),
                  svg.text(BAND_WIDTH - 5, 14.5, address_text(band.start), "detail end")]
    parts.append(svg.text(5, 44 if band.marks else 30, band.remark, "detail"))
    if band.marks:
        width = min(10, PAGES_WIDTH / len(band.marks))
        parts.append(svg.rectangle(5, 21, width * len(band.marks), 10, "page"))
        x = 5.0
        for mark, run in itertools.groupby(band.marks):
            length = width * len(list(run))
            parts.append(svg.rectangle(x, 21, length, 10, MARKS.get(mark, "")) * (mark in MARKS))
            x += length
        count = f"{band.resident}/{band.pages}"
        is_long = len(count) > 9
        parts.append(svg.text(BAND_WIDTH - 5, 30, f"{band.resident}" if is_long else count,
                              "detail end"))
    parts.append(change_mark(0, 0) * is_changed)
    tip = f"{address_text(band.start)} to {address_text(band.end - 1)}, {size}"
    tip += f", {band.swapped} swapped out" * bool(band.swapped)
    return svg.group(tuple(parts), "band", tip, (band.start, band.end))
