"""Where the program stops: breakpoints on the user's own lines, and nowhere else.

Nothing is single-stepped. So a library runs at full speed, and whatever way leads back into the
user's code (a return, a callback, a signal, longjmp, an exception) ends at a breakpoint.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

import gdb

from ...model import symbols
from ...model.code import Code, Instruction, code_at
from ...model.source_names import output_of, path_of
from ...paths import ROOT
from ..data import Line

DRAWING_HELPERS = f"{ROOT}/user/include/"  # the lessons' library
MOST_LINE_BREAKPOINTS = 400  # each costs time at every stop; only live functions may exceed it
ALLOCATORS = {"malloc": "malloc", "calloc": "calloc", "realloc": "realloc", "free": "free",
              "_Znwj": "malloc", "_Znaj": "malloc",
              "_ZdlPv": "free", "_ZdlPvj": "free", "_ZdaPv": "free", "_ZdaPvj": "free"}


@dataclass
class Stop:
    function: int  # its start
    line: Line
    begins_line: bool = False
    follows_call: bool = False  # of what may be the user's own function
    calls: str | None = None  # the allocator that this instruction calls
    follows_allocator: bool = False
    may_allocate_unseen: bool = False  # a library is called before the next stop


def own_line(address: int) -> Line | None:
    place = gdb.find_pc_line(address)
    if not place.line or not symbols.is_own_source(place.symtab):
        return None
    path = path_of(place.symtab)
    return None if path.startswith(DRAWING_HELPERS) else Line(path, place.line)


def own_functions() -> dict[int, Line]:
    """Their starts. Only the line tables list nested functions, lambdas and assembly alike."""
    gdb.execute("maint expand-symtabs")
    tables = output_of("maint info line-table")
    starts = {}
    for text in set(re.findall(r"^\d+\s+\d+\s+(0x[0-9a-f]+)", tables, re.MULTILINE)):
        if own_line(int(text, 16)) and (code := code_at(int(text, 16))):
            if line := own_line(code.start):
                starts[code.start] = line
    return starts


@symbols.per_program
def callee_name(target: int) -> str | None:
    """As the linker knows it, whether the call is direct or through the PLT."""
    answer = output_of(f"with print demangle off -- info symbol {target}")
    match = re.match(r"(?:__libc_|c(?=free))?(\w+)(?:@plt)? in section", answer)
    return match[1] if match else None


class Stops:
    def __init__(self, functions: dict[int, Line]) -> None:
        self.functions = functions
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
        code = code_at(function)
        stops = self._find(code) if code else {}
        self._stops.update(stops)
        self._lines[function] = [_breakpoint(at) for at in stops if at != function]

    def _find(self, code: Code) -> dict[int, Stop]:
        lines = {each.address: own_line(each.address) for each in code.instructions}
        # A jump backward is a turn of a loop, which counts even if the loop is one line.
        jumped_to = {jump.target for jump in code.instructions
                     if jump.operation != "call" and jump.target in lines
                     and (jump.target <= jump.address or lines[jump.target] != lines[jump.address])}
        stops: dict[int, Stop] = {}
        latest = None
        for before, instruction in zip([None, *code.instructions], code.instructions):
            line = lines[instruction.address]
            if line is None:
                continue
            stop = Stop(code.start, line, calls=_allocator(instruction))
            stop.begins_line = (not before or lines[before.address] != line
                                or instruction.address in jumped_to)
            stop.follows_call = bool(before and self._may_call_own(before))
            stop.follows_allocator = bool(before and _allocator(before))
            if stop.begins_line or stop.follows_call or stop.calls or stop.follows_allocator:
                stops[instruction.address] = latest = stop
            if latest and instruction.operation == "call" and not stop.calls:
                latest.may_allocate_unseen |= instruction.target not in self.functions
        return stops

    def _may_call_own(self, instruction: Instruction) -> bool:
        return instruction.operation == "call" and (instruction.target is None
                                                    or instruction.target in self.functions)


def _allocator(instruction: Instruction) -> str | None:
    is_direct_call = instruction.operation == "call" and instruction.target
    return ALLOCATORS.get(callee_name(instruction.target or 0) or "") if is_direct_call else None


def _breakpoint(address: int) -> gdb.Breakpoint:
    breakpoint = gdb.Breakpoint(f"*{address:#x}", internal=True)
    breakpoint.silent = True
    return breakpoint
