"""The breakpoints of a recording."""

from collections.abc import Collection

import gdb

from cutaway.model.binary.image import Image
from cutaway.model.recording.data import Line
from cutaway.model.recording.stops import Stop, stops_in

MOST_LINE_BREAKPOINTS = 400  # each costs time at every stop; only live functions may exceed it


class Breakpoints:
    def __init__(self, program: Image, functions: dict[int, Line]) -> None:
        self._program, self._functions = program, functions
        self._stops = {start: Stop(start, line, begins_line=True)
                       for start, line in functions.items()}
        self._entries = [_breakpoint(start) for start in functions]
        self._lines: dict[int, list[gdb.Breakpoint]] = {}  # the function last entered is last

    def at(self, address: int) -> Stop | None:
        return self._stops.get(address)

    def watch(self, function: int, live: Collection[int]) -> None:
        """A function's lines get their breakpoints when it is entered."""
        if function in self._lines:
            self._lines[function] = self._lines.pop(function)
            return
        for old in [old for old in self._lines if old not in live]:
            if sum(map(len, self._lines.values())) > MOST_LINE_BREAKPOINTS:
                for breakpoint in self._lines.pop(old):
                    breakpoint.delete()
        stops = stops_in(self._program, function, self._functions)
        self._stops.update(stops)
        self._lines[function] = [_breakpoint(at) for at in stops if at != function]


def _breakpoint(address: int) -> gdb.Breakpoint:
    breakpoint = gdb.Breakpoint(f"*{address:#x}", internal=True)
    breakpoint.silent = True
    return breakpoint
