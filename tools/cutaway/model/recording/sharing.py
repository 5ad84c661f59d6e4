"""Which frames a child still shares with its parent."""

import functools

from ..data import PAGE_SIZE, MemoryMap, frame_in
from .data import PagePair, PageTables, Sharing
from .machine import TABLE_SPAN, entries_of

MOST_PAGES = 10
OWN_DATA = ("stack", "heap", "data", "bss", "mapping")  # the kinds of region, in order of interest


@functools.lru_cache(maxsize=8)
def _frames_of(tables: PageTables) -> dict[int, int]:
    return {number * TABLE_SPAN + index * PAGE_SIZE: frame
            for number, table in tables.tables.items() for index, entry in entries_of(table).items()
            if (frame := frame_in(entry)) not in (0, tables.zero_frame)}


def sharing_of(pids: tuple[int, int], parent: PageTables, child: PageTables,
               map: MemoryMap) -> Sharing:
    frames = _frames_of(parent), _frames_of(child)
    touched = sorted(frames[0].keys() | frames[1].keys())
    regions = sorted((region for region in map.regions if region.kind in OWN_DATA
                      and "w" in region.permissions), key=lambda each: OWN_DATA.index(each.kind))
    pages = [PagePair(page, region.kind, (frames[0].get(page, 0), frames[1].get(page, 0)))
             for region in regions[:MOST_PAGES] for page in touched
             if region.start <= page < region.end][:MOST_PAGES]
    of_parent, of_child = (set(each.values()) for each in frames)
    return Sharing(pids, sorted(pages, reverse=True), len(of_parent & of_child),
                   len(of_parent ^ of_child))
