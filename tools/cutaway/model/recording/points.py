"""Where the kernel's recorder stops the program: in the user's own code, and nowhere else.

Nothing is single-stepped. So a library runs at full speed, and whatever way leads back into the
user's code (a return, a callback, a signal, longjmp, an exception) ends at a breakpoint.
"""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cutaway.base.languages import Language, language_of
from cutaway.base.paths import ROOT
from ..binary.image import Image
from ..binary.instructions import Instruction, decode, spelled
from .data import Line, Listed
from .machine import RecordKind
from .stores import is_store

DRAWING_HELPERS = f"{ROOT}/user/include/"  # the lessons' library
# These construct the globals. gcc gives them the user's lines.
MADE_BY_GCC = ("_GLOBAL__sub_I_", "__static_initialization_and_destruction_")
ALLOCATORS = {"malloc": "malloc", "calloc": "calloc", "realloc": "realloc", "free": "free",
              "_Znwj": "malloc", "_Znaj": "malloc",
              "_ZdlPv": "free", "_ZdlPvj": "free", "_ZdaPv": "free", "_ZdaPvj": "free"}
# These write nothing of the program's: one only reads eip, and the others belong to --check.
HELPERS = ("__x86.get_pc_thunk", "__check_", "__asan_", "__ubsan_")


@dataclass
class Point:
    function: int  # its start
    line: Line | None  # None in code that was inlined from a library's header
    instruction: Instruction
    is_by_instruction: bool
    begins_step: bool = False
    follows_call: bool = False  # of what may be the user's own function
    callee: str | None = None  # of a call that may lead to a library; "" if it has no name
    follows_library: bool = False

    @property
    def kind(self) -> RecordKind:
        needs_memory = (self.begins_step or self.follows_call or self.follows_library
                        or self.callee is not None)
        return RecordKind.STOP if needs_memory else RecordKind.NOTE


def own_line(program: Image, address: int) -> Line | None:
    line = program.line_at(address)
    if not line or not line.file.is_own or line.file.path.startswith(DRAWING_HELPERS):
        return None
    if any(part in (program.function_name(address) or "") for part in MADE_BY_GCC):
        return None
    return Line(line.file.path, line.number)


def callee_name(program: Image, call: Instruction) -> str | None:
    """As the linker knows it, whether the call is direct or through the PLT."""
    label = program.label_at(call.target) if call.operation == "call" and call.target else None
    is_start = label is not None and label.start == call.target
    return label.name.removeprefix("__check_wrap_") if label and is_start else None


def _may_lead_back(instruction: Instruction) -> bool:
    """With a point here, every loop has two: this one, and the one that it leads to."""
    is_jump = instruction.operation.startswith(("j", "loop"))
    return instruction.operation == "ret" or is_jump and (
        instruction.target or 0) <= instruction.address


def changes_stacks(instruction: Instruction) -> bool:
    """After it, a lower esp does not mean that the frame has grown."""
    if instruction.operation == "xchg":  # decoders differ in the order of its operands
        return "esp" in instruction.operands
    return instruction.operation in ("call", "ret") or (
        instruction.operation in ("mov", "pop") and instruction.destination == "esp")


class Plan:
    """A function's instructions are read when the program first enters it."""

    def __init__(self, program: Image, by: str | None) -> None:
        self._program, self._by = program, by
        self.functions = [start for start in program.own_functions()
                          if own_line(program, start) and not self._is_data(start)]
        self._starts = set(self.functions)
        self.points: dict[int, Point] = {}
        self._instructions: dict[int, list[Instruction]] = {}
        self._listings: dict[int, list[Listed]] = {}

    def is_function(self, address: int) -> bool:
        return address in self._starts

    def starts_named(self, wanted: str | None) -> list[int]:
        def is_wanted(start: int, wanted: str) -> bool:
            name = self._program.function_name(start) or ""
            if (unit := self._program.unit_at(start)) and unit.is_pascal:
                return name.lower() == wanted.lower()
            return wanted in (name, name.rpartition("::")[2])

        return [start for start in self.functions if not wanted or is_wanted(start, wanted)]

    def add(self, function: int) -> dict[int, RecordKind]:
        """Gives the new points. Assembly may jump anywhere, so all of it is added at once."""
        functions = self._assembly if function in self._assembly else [function]
        points = {point.instruction.address: point for each in functions
                  if each not in self._instructions for point in self._points_in(each)}
        self.points.update(points)
        return {address: point.kind for address, point in points.items()}

    def listing(self, function: int) -> list[Listed]:
        if function not in self._listings:
            self._listings[function] = list(self._listed(function))
        return self._listings[function]

    def _listed(self, function: int) -> Iterator[Listed]:
        program = self._program
        for each in self._instructions[function]:
            if line := own_line(program, each.address):
                text = spelled(program.elf.read(each.address, each.end - each.address),
                               each.address, language_of(line.path) == Language.NASM)
                callee = each.target if each.operation == "call" else None
                yield Listed(each.address, line, text,
                             program.function_name(callee) if callee else None)

    @cached_property
    def _assembly(self) -> list[int]:
        return list(filter(self._program.is_own_assembly, self.functions))

    def _is_data(self, address: int) -> bool:
        label = self._program.label_at(address)
        return bool(label and label.is_data)

    def _points_in(self, function: int) -> Iterator[Point]:
        program = self._program
        is_assembly = program.is_own_assembly(function)
        is_by_instruction = self._by == "instruction" or is_assembly and not self._by
        code = program.code_at(function)
        instructions = self._instructions[function] = list(
            self._without_data(function) if is_assembly else code.instructions if code else [])
        lines = {each.address: own_line(program, each.address) for each in instructions}
        # A jump backward is a turn of a loop, which counts even if the loop is one line.
        jumped_to = {jump.target for jump in instructions
                     if jump.operation != "call" and jump.target in lines
                     and (jump.target <= jump.address or lines[jump.target] != lines[jump.address])}
        before = None
        for instruction in instructions:
            point = Point(function, lines[instruction.address], instruction, is_by_instruction)
            if point.line:
                point.begins_step = (is_by_instruction or not before or before.line != point.line
                                     or instruction.address in jumped_to)
                point.follows_call = bool(before and self._may_call_own(before.instruction))
            point.follows_library = bool(before and before.callee is not None)
            name = callee_name(program, instruction) or ""
            is_helper = name.startswith(HELPERS)
            if instruction.operation == "call" and not is_helper and (
                    instruction.target not in self._starts or name in ALLOCATORS):
                point.callee = name
            if point.kind == RecordKind.STOP or instruction.address in jumped_to or (
                    not is_helper and (is_store(instruction) or _may_lead_back(instruction)
                                       or changes_stacks(instruction))):
                yield point
            before = point

    def _may_call_own(self, instruction: Instruction) -> bool:
        return instruction.operation == "call" and (instruction.target is None
                                                    or instruction.target in self._starts)

    def _without_data(self, function: int) -> Iterator[Instruction]:
        """Assembly may keep data among its instructions, and a breakpoint would change that."""
        program, unit = self._program, self._program.unit_at(function)
        starts = sorted(set(unit.lines.addresses())) if unit else []
        for index in range(bisect.bisect_left(starts, function), len(starts)):
            start, label = starts[index], program.label_at(starts[index])
            if program.function_start(start) != function:
                break
            if not label or label.is_data:
                continue
            end = min([program.labels.after(label), *starts[index + 1:index + 2]])
            for each in decode(program.elf.read(start, max(end - start, 0)), start):
                yield each
                if each.operation in ("ret", "jmp") or each.operation == "int" and (
                        end == program.labels.after(label)):
                    break
