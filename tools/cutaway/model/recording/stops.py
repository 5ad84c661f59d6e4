"""Where a recording stops the program: on the user's own lines, and nowhere else.

Nothing is single-stepped. So a library runs at full speed, and whatever way leads back into the
user's code (a return, a callback, a signal, longjmp, an exception) ends at a breakpoint.
"""

from collections.abc import Collection
from dataclasses import dataclass

from cutaway.base.paths import ROOT
from ..binary.image import Image
from ..binary.instructions import Instruction
from .data import Line

DRAWING_HELPERS = f"{ROOT}/user/include/"  # the lessons' library
# These construct the globals. gcc gives them the user's lines.
MADE_BY_GCC = ("_GLOBAL__sub_I_", "__static_initialization_and_destruction_")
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


def own_line(program: Image, address: int) -> Line | None:
    line = program.line_at(address)
    if not line or not line.file.is_own or line.file.path.startswith(DRAWING_HELPERS):
        return None
    if any(part in (program.function_name(address) or "") for part in MADE_BY_GCC):
        return None
    return Line(line.file.path, line.number)


def own_functions(program: Image) -> dict[int, Line]:
    """By their starts."""
    return {start: line for start in program.own_functions() if (line := own_line(program, start))}


def callee_name(program: Image, call: Instruction) -> str | None:
    """As the linker knows it, whether the call is direct or through the PLT."""
    label = program.label_at(call.target) if call.operation == "call" and call.target else None
    is_start = label is not None and label.start == call.target
    return label.name.removeprefix("__check_wrap_") if label and is_start else None


def stops_in(program: Image, function: int, functions: Collection[int]) -> dict[int, Stop]:
    """FUNCTIONS are the starts of all of the user's."""
    def allocator(instruction: Instruction) -> str | None:
        return ALLOCATORS.get(callee_name(program, instruction) or "")

    code = program.code_at(function)
    instructions = code.instructions if code else []
    lines = {each.address: own_line(program, each.address) for each in instructions}
    # A jump backward is a turn of a loop, which counts even if the loop is one line.
    jumped_to = {jump.target for jump in instructions
                 if jump.operation != "call" and jump.target in lines
                 and (jump.target <= jump.address or lines[jump.target] != lines[jump.address])}
    stops: dict[int, Stop] = {}
    latest = None
    for before, instruction in zip([None, *instructions], instructions):
        line = lines[instruction.address]
        if line is None:
            continue
        stop = Stop(function, line, calls=allocator(instruction))
        stop.begins_line = (not before or lines[before.address] != line
                            or instruction.address in jumped_to)
        stop.follows_call = bool(before and before.operation == "call"
                                 and (before.target is None or before.target in functions))
        stop.follows_allocator = bool(before and allocator(before))
        if stop.begins_line or stop.follows_call or stop.calls or stop.follows_allocator:
            stops[instruction.address] = latest = stop
        if latest and instruction.operation == "call" and not stop.calls:
            latest.may_allocate_unseen |= instruction.target not in functions
    return stops
