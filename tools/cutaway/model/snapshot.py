"""A stopped program. Nothing is read until it is asked for, and nothing twice."""

import bisect
import math
import time
from functools import cached_property
from typing import Any

import gdb

from . import heaps, monitor, places
from .activation import Activation
from .data import Call, Frame, HeapBlock, MemoryMap, PageWalk, Place, Region, Value
from .frames import read_frame
from .layout import Layout
from .memory import Memory
from .statics import all_statics
from .values import ValueReader


class Snapshot:
    """Valid until the program runs again or is changed."""

    def __init__(self, search_depth: int = 500, search_seconds: float = math.inf) -> None:
        """To find what a pointer points at, SEARCH_DEPTH frames may be unwound, and the heap may
        be walked until GDB has worked for SEARCH_SECONDS since that walk began."""
        self.gave_up_on_heap = False
        self._search_seconds = search_seconds
        self.memory = Memory()
        self.values = ValueReader(self.memory, self.whereis)
        self.cache: dict[str, Any] = {}  # for the heaps' readers
        self._search_depth = search_depth
        self._activations = [Activation(gdb.newest_frame(), None, self.memory)]
        self._is_unwound = False
        self._deepest_asked = 0
        self._layouts: list[Layout] = []

    # Regions and pages.

    @cached_property
    def map(self) -> MemoryMap:
        return monitor.source.memory_map()

    def region_at(self, address: int) -> Region | None:
        regions = self.map.regions
        index = bisect.bisect_right(regions, address, key=lambda region: region.start) - 1
        return regions[index] if index >= 0 and address < regions[index].end else None

    def resident(self) -> list[tuple[int, int]]:
        """The runs of pages that have frames."""
        return monitor.source.resident_ranges()

    def pagewalk(self, address: int) -> PageWalk:
        return monitor.source.page_walk(address)

    # The stack.

    def calls(self, count: int) -> list[Call]:
        """The innermost COUNT calls, or as many as there are up to main."""
        self.has_frame(count - 1)
        return [activation.call for activation in self._activations[:count]]

    def call(self, level: int) -> Call:
        return self._activation(level).call

    def frames(self, count: int) -> list[Frame]:
        return [self.frame(call.level) for call in self.calls(count)]

    def frame(self, level: int) -> Frame:
        self._deepest_asked = max(self._deepest_asked, level)
        return read_frame(self, self.layout(level))

    def gdb_frame(self, level: int) -> gdb.Frame:
        return self._activation(level).frame

    def register(self, name: str, level: int = 0) -> int:
        return self._activation(level).register(name)

    def layout(self, level: int) -> Layout:
        while len(self._layouts) <= level:
            inner = self._layouts[-1] if self._layouts else None
            self._layouts.append(Layout(self._activation(len(self._layouts)), inner, self.map))
        return self._layouts[level]

    def layout_containing(self, address: int) -> Layout | None:
        """Passes over most frames by their esp alone, which costs little."""
        level = 0
        while level < self._deepest_asked + self._search_depth and self.has_frame(level):
            activation = self._activations[level]
            is_near = not self.has_frame(level + 2) or address < self._activations[level + 2].esp
            if address >= activation.esp and (is_near or self._changes_stack(level)):
                layout = self.layout(level)
                if layout.low <= address < layout.high:
                    return layout
            elif address < activation.esp and self._is_on_main_stack(activation):
                break
            level += 1
        return None

    def _changes_stack(self, level: int) -> bool:
        return self._activations[level + 2].esp < self._activations[level].esp

    def _is_on_main_stack(self, activation: Activation) -> bool:
        region = self.region_at(activation.esp)
        return region is not None and region.kind == "stack"

    def lowest_esp_in(self, region: Region) -> int | None:
        """Frames below it are dead. A signal handler may be running on another stack."""
        level = 0
        while level < self._search_depth and self.has_frame(level):
            esp = self._activations[level].esp
            if region.start <= esp < region.end:
                was_left_for_handler = level == 0 or self._activations[level].was_interrupted
                return esp if was_left_for_handler else None
            level += 1
        return None

    def is_above_main(self, address: int) -> bool:
        last = self._activations[-1]
        return self._is_unwound and last.call.function == "main" and address > last.esp

    def _activation(self, level: int) -> Activation:
        if not self.has_frame(level):
            raise IndexError(f"there is no frame #{level}")
        return self._activations[level]

    def has_frame(self, level: int) -> bool:
        """Unwinds as far as LEVEL, and says whether there is such a frame."""
        while len(self._activations) <= level and not self._is_unwound:
            outer = self._caller_of(self._activations[-1])
            self._activations += [outer] if outer else []
            self._is_unwound = outer is None
        return level < len(self._activations)

    def _caller_of(self, last: Activation) -> Activation | None:
        # Beyond a return address that is not code, GDB would only be guessing.
        is_lost = last.kind == "call" and not last.has_code and last.entry_esp is None
        if is_lost or last.frame.name() == "_start":
            return None
        try:
            frame = last.frame.older()
            return Activation(frame, last, self.memory) if frame else None
        except gdb.error:
            return None

    # Variables and addresses.

    def whereis(self, address: int, size: int | None = None) -> Place:
        """SIZE chooses between a struct or array and its first member, which share an address."""
        return places.find(self, address, size)

    def statics(self) -> list[Value]:
        return [self.values.read(s.name, s.type, s.address) for s in all_statics()]

    def pointee(self, pointer: Value, size: int | None = None) -> Value | None:
        """What a typed pointer points at: an array, if SIZE bytes hold several."""
        return self.values.pointee(pointer, size)

    def heap_block_at(self, address: int) -> HeapBlock | None:
        return heaps.block_at(self, address)

    def may_search_heap(self) -> bool:
        began = self.cache.setdefault("heap search began", time.process_time())
        self.gave_up_on_heap |= time.process_time() - began > self._search_seconds
        return not self.gave_up_on_heap
