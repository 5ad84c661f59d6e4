"""A stopped program. Nothing is read until it is asked for, and nothing twice."""

import math
from collections.abc import Mapping
from dataclasses import replace

from .data import Frame, HeapBlock, Place, Thread, Value
from .frames import FrameReader
from .heaps.heaps import Heaps
from .places import Places
from .stack.calls import Stack
from .state import State
from .target import Target
from .values import ValueReader


class Snapshot(State):
    def __init__(self, target: Target, search_depth: int = 500, search_steps: float = math.inf,
                 registers: Mapping[str, int] | None = None) -> None:
        """To find what a pointer points at, SEARCH_DEPTH frames may be unwound, and SEARCH_STEPS
        of the heap's blocks walked."""
        super().__init__(target)
        self._search_depth, self._search_steps = search_depth, search_steps
        self.heaps = Heaps(self, search_steps)
        self.values = ValueReader(self, self.whereis)
        self._of_threads: dict[int, Snapshot] = {}
        self._start_unwinding(registers or {})

    def _start_unwinding(self, registers: Mapping[str, int]) -> None:
        self.stack = Stack(self, self._search_depth, registers)
        self.places = Places(self, self.stack, self.heap_block_at,
                             lambda thread: self.of_thread(thread).places)
        self._frames = FrameReader(self, self.stack, self.places, self.values)

    def with_registers(self, registers: Mapping[str, int]) -> "Snapshot":
        """The program as it would be with these registers, to see an earlier moment."""
        other = Snapshot(self.target, self._search_depth, self._search_steps, registers)
        other.map, other.files = self.map, self.files
        return other

    def of_thread(self, thread: Thread) -> "Snapshot":
        """The same moment, with that thread's registers and stack."""
        if thread.tid == self.map.tid:
            return self
        if thread.tid not in self._of_threads:
            other = self._of_threads[thread.tid] = self.with_registers(thread.registers)
            other.map = replace(self.map, tid=thread.tid, thread_pointer=thread.thread_pointer)
            other.memory = self.memory
        return self._of_threads[thread.tid]

    def register(self, name: str, level: int = 0) -> int:
        return self.stack[level].register(name)

    def frame(self, level: int) -> Frame:
        return self._frames.read(level)

    def frames(self, count: int) -> list[Frame]:
        return [self.frame(call.level) for call in self.stack.calls(count)]

    def arguments(self, level: int) -> list[Value]:
        """For much less than the whole frame costs."""
        return self._frames.arguments(level)

    def whereis(self, address: int, size: int | None = None) -> Place:
        """SIZE chooses between a struct or array and its first member, which share an address."""
        return self.places.find(address, size)

    def statics(self) -> list[Value]:
        """The user's variables that have fixed addresses."""
        program = self.files.executable
        return [self.values.read(each.name, each.type, each.address)
                for each in (program.debug.statics if program and program.debug else [])]

    def heap_block_at(self, address: int) -> HeapBlock | None:
        return self.heaps.block_at(address)
