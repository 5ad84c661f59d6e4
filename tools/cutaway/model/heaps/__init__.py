"""The heap's part of the model: a reader for each allocator, chosen by what the program has."""

from typing import TYPE_CHECKING

import gdb

from .. import symbols
from ..heap_data import Block, Heap
from .bitmap import BitmapReader
from .glibc import GlibcReader
from .lists import FreeListReader
from .page import PageReader
from .pools import CompositeReader, PoolReader
from .reader import Reader, variable

if TYPE_CHECKING:
    from ..snapshot import Snapshot


def _replaces_malloc() -> bool:
    """With one of our heaps, or with an allocator of its own, whose layout is unknown."""
    malloc = gdb.lookup_global_symbol("malloc")
    source = None
    if malloc and malloc.is_function:
        source = gdb.find_pc_line(int(malloc.value().address)).symtab
    return bool(gdb.lookup_static_symbol("cutaway_heap")) or symbols.is_own_source(source)


def readers(snapshot: "Snapshot") -> list[Reader]:
    """Usually one. A program that includes the heaps' sources, as a lesson does, has several."""
    if "heap readers" not in snapshot.cache:
        found: list[Reader] = []
        for name, kind in [("page_state", PageReader), ("free_list_state", FreeListReader),
                           ("bitmap_state", BitmapReader), ("pool_state", PoolReader),
                           ("composite_state", CompositeReader)]:
            if (state := variable(name)) is not None:
                found.append(kind(snapshot, state))
        if not _replaces_malloc():
            found.append(GlibcReader(snapshot))
        snapshot.cache["heap readers"] = found
    cached: list[Reader] = snapshot.cache["heap readers"]
    return cached


def page_reader(snapshot: "Snapshot") -> PageReader | None:
    return next((reader for reader in readers(snapshot) if isinstance(reader, PageReader)), None)


def block_at(snapshot: "Snapshot", address: int) -> Block | None:
    """The block, used or free, whose bytes or header hold ADDRESS."""
    try:
        return next(filter(None, (reader.block_at(address) for reader in readers(snapshot))), None)
    except gdb.error:
        return None


def all_heaps(snapshot: "Snapshot") -> list[Heap]:
    """Those that hold any memory; or the first, if none does yet."""
    heaps = [reader.heap() for reader in readers(snapshot)]
    return [heap for heap in heaps if heap.pieces or heap.problem] or heaps[:1]
