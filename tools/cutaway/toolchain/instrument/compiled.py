"""Puts the checks into the assembly that gcc has made of a source file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import snippets
from .flow import Flow
from .frame import Frame, frame_of
from .listing import REGISTERS, Access, Line, flags_are_needed, parse, register_of
from .snippets import Code

X87, RESULT = 8, 9  # the carriers of lib/check/unset.c, after those of the registers
JUDGES_VALUES, WRITES_LITTLE = 1, 2
FUNCTION = re.compile(r"^\t\.type\t(\S+), @function\n(.*?)^(?=\t\.size\t\1,)", re.M | re.S)
INLINE_ASSEMBLY = re.compile(r"^#APP$.*?^#NO_APP$", re.M | re.S)
DEFINITION = re.compile(r"^(?:\t\.type\t(\S+), @function|\t\.set\t([^.,][^,]*),)", re.M)
UNCHECKED = ("__asan_", "__ubsan_", "__sanitizer_", "__check_", "__cxa_", "_Unwind_")
CALLED_EARLY = ("malloc", "calloc")  # by the C library, before any constructor
OTHER_NAME = re.compile(r"^__isoc\d\d_|(?<=open)64$|^_IO_")  # that glibc's headers may choose
PRINTS_IN_CXX = ("_ZNSolsE", "_ZStls")
READS_IN_CXX = re.compile(r"_ZNSi(4read|3get|7getline|8readsome)|_ZStrs.*P")


@dataclass
class Program:
    """What the checks of one file need to know of the rest."""

    checked: set[str]  # the functions that are instrumented
    in_assembly: set[str]
    wrappers: set[str]
    contracts: set[str]
    may_keep_frames: bool


def functions_defined_in(text: str) -> set[str]:
    return {name or alias for name, alias in DEFINITION.findall(text)}


def instrument(text: str, program: Program) -> str:
    names: dict[str, None] = {}

    def rewrite(function: re.Match[str]) -> str:
        lines = list(_lines_of(function[2]))
        if not (frame := frame_of(lines)):
            return function[0]
        checks = _Checks(lines, frame, program, function[1] == "main")
        rewritten = "\n".join(checks.lines())
        if function[1] in CALLED_EARLY:
            rewritten = rewritten.replace(":\n", ":\n\tcall\t__check_start\n", 1)
        names.update(checks.library_calls)
        return f"\t.type\t{function[1]}, @function\n{rewritten}\n"

    text = FUNCTION.sub(rewrite, text)
    return text + '\t.section .rodata\n.Lno_contract:\n\t.string ""\n' + "".join(
        f'.Lname.{name}:\n\t.string "{name}"\n' for name in names)


def _lines_of(text: str) -> Iterator[Line]:
    """Inline assembly is one line, which may change any register that a call may."""
    start = 0
    for block in INLINE_ASSEMBLY.finditer(text):
        yield from map(parse, text[start:block.start()].split("\n"))
        yield Line(block[0], operation="call", operands=("__check_inline_assembly",))
        start = block.end()
    yield from map(parse, text[start:].split("\n"))


class _Checks:
    def __init__(self, lines: list[Line], frame: Frame, program: Program, is_main: bool) -> None:
        self._lines, self._frame, self._program, self._is_main = lines, frame, program, is_main
        self._flow = Flow(lines)
        self._keeps_frames = program.may_keep_frames and frame.is_rigid and any(
            self._may_be_checked(lines[call]) for call in frame.settled.values())
        self._may_return_nothing = any(line.target == "__check_no_result" for line in lines)
        self._sources: dict[int, int] = defaultdict(int)  # the carriers that reach each copy
        self._uses: set[int] = set()  # the loads and calls whose values are used
        self._x87_results: dict[int, Code] = {}
        self.library_calls: dict[str, None] = {}
        for index in range(frame.body, len(lines)):
            self._follow(index, lines[index])

    def _may_be_checked(self, call: Line) -> bool:
        return not call.target or call.target in self._program.checked

    # Where each value goes.

    def _follow(self, index: int, line: Line) -> None:
        if line.operation == "call" and self._may_be_checked(line):
            self._follow_register(index, "ax", RESULT)
            self._follow_x87(index)
        elif not line.access or line.access.role != "load":
            return
        elif line.operation == "pushl":
            self._sources[index] |= 1 << self._carrier_of(line)
        elif line.operation[0] == "f":
            self._follow_x87(index)
        elif not self._flow.stores_bit_field(index):
            register = register_of(line.operands[1]) or ""
            self._follow_register(index, register, self._carrier_of(line))

    def _carrier_of(self, load: Line) -> int:
        return X87 if load.operation[0] == "f" else REGISTERS.index(
            register_of(load.operands[-1]) or "sp")

    def _follow_register(self, index: int, register: str, carrier: int) -> None:
        fate = self._flow.of_register(index, register)
        if fate.is_used:
            self._uses.add(index)
        for copy in () if fate.is_used else fate.copies:
            self._sources[copy] |= 1 << carrier

    def _follow_x87(self, index: int) -> None:
        line, at = self._flow.of_x87(index)
        is_call = self._lines[index].operation == "call"
        if line is None or line.operation == "ret":
            return
        if line.operation.startswith("fst") and line.access:
            self._sources[at] |= 1 << X87
        elif not is_call:
            self._uses.add(index)
        elif line.operands == ("%st(0)",):
            self._x87_results[index] = snippets.forget_x87()
        elif not line.operation.startswith(("fld", "fild")):  # or it may return no number at all
            self._x87_results[index] = snippets.if_x87_is_unset(
                snippets.hook("use_result", 1 << X87))

    # What is put around each instruction.

    def lines(self) -> Iterator[str]:
        frame, lines = self._frame, self._lines
        for index, line in enumerate(lines):
            before, after = ([], []) if index < frame.body else self._around(index, line)
            if index == frame.body and frame.size:
                before = snippets.fill_frame(frame.size, frame.has_guards) + before
            if index < frame.body and -(line.esp_change or 0) > snippets.USUAL_STACK:
                before = snippets.hook("large_frame", frame.size)
            yield from before
            yield self._renamed(line)
            yield from after

    def _around(self, index: int, line: Line) -> tuple[Code, Code]:
        if not line.operation:
            return [], []
        before = self._sparing_flags(index, lambda pushed: self._before_access(index, pushed))
        after = self._sparing_flags(index + 1, lambda pushed: self._after_access(index, pushed))
        if line.operation == "ret":
            before = snippets.described(self._before_return(index))
        elif line.operation == "call":
            before += self._before_call(index, line)
            after = self._x87_results.get(index, [])
            if index in self._uses:
                after = snippets.if_unset_result(snippets.hook("use_result", 1 << RESULT))
        if (call := self._frame.settled.get(index)) is not None:
            after = after + self._once_settled(self._lines[call])
        return before, after

    def _sparing_flags(self, next_index: int, make: Callable[[int], Code]) -> Code:
        code = make(0)
        if code and flags_are_needed(self._lines, next_index):
            return snippets.keeping_flags(make(4))
        return code

    def _before_access(self, index: int, pushed: int) -> Code:
        line = self._lines[index]
        if not (access := line.access):
            return []
        is_by_name = access.is_in_frame or access.is_static
        code = [] if is_by_name else snippets.check_marks(access, pushed)
        sets_bits = access.size == 1 and line.operation in ("andb", "orb")
        if access.role == "store" or access.role == "update" and sets_bits:
            return code + (snippets.if_unset_byte("store", access, pushed, 0) if access.size < 4
                           else [])
        if access.role != "load" or index in self._uses:
            return code + snippets.if_unset_byte("use", access, pushed)
        if line.operation[0] == "f":
            code += snippets.forget_x87()
        elif line.is_move and self._flow.stores_bit_field(index):
            return code
        return code + snippets.if_unset_byte("load", access, pushed, self._carrier_of(line))

    def _after_access(self, index: int, pushed: int) -> Code:
        line, sources = self._lines[index], self._sources.get(index, 0)
        access = Access("(%esp)", 4, "store") if line.operation == "pushl" else line.access
        if not access or access.role != "store":
            return []
        code = snippets.note_whole_words(access, pushed) if access.size >= 4 else []
        if sources >> X87 & 1:
            return code + snippets.if_x87_is_unset(snippets.note_store(access, pushed, sources))
        if sources or access.size < 4:
            code += snippets.if_unset_byte("store", access, pushed, sources)
        return code

    def _before_return(self, index: int) -> Code:
        frame = self._frame
        code = snippets.if_unset_result(snippets.hook("return", self._sources.get(index, 0)))
        if self._may_return_nothing:
            code += snippets.return_nothing()
        if frame.has_guards and not self._is_main:
            code += snippets.leave_frame(frame.bottom)
        elif self._keeps_frames and not self._is_main:
            code += snippets.leave_if_kept(frame.bottom)
        return code

    def _before_call(self, index: int, call: Line) -> Code:
        program, words = self._program, self._frame.argument_words[index]
        name = OTHER_NAME.sub("", call.target)
        may_be_assembly = name in program.in_assembly or not name and program.in_assembly
        last = snippets.hook("before_call") if may_be_assembly else []
        if not name:
            unknown = snippets.hook("call", 0, 0, words, 0) if words else []
            return (unknown and snippets.if_not_instrumented(call.operands[0][1:], unknown)) + last
        if name in program.checked or name.startswith(UNCHECKED) or not words:
            return last
        contract = (f"__check_contract_{name}" if name in program.contracts else
                    ".Lno_contract" if name in program.wrappers else "0")
        is_cxx = name.startswith("_Z")
        flags = JUDGES_VALUES * (not may_be_assembly and (not is_cxx
                                                          or name.startswith(PRINTS_IN_CXX)))
        flags |= WRITES_LITTLE * (is_cxx and not READS_IN_CXX.match(name))
        self.library_calls[name] = None
        if name in program.in_assembly:
            contract = "0"
        return snippets.hook("call", f".Lname.{name}", contract, words, flags) + last

    def _renamed(self, line: Line) -> str:
        name, program = OTHER_NAME.sub("", line.target), self._program
        is_wrapped = (line.operation == "call" and name in program.wrappers
                      and name not in program.checked and name not in program.in_assembly)
        return f"\tcall\t__check_wrap_{name}" if is_wrapped else line.text

    def _once_settled(self, call: Line) -> Code:
        if call.target in self._program.in_assembly and self._frame.is_rigid:
            return snippets.check_esp(self._frame.bottom)
        if self._keeps_frames and self._may_be_checked(call):
            return snippets.keep_dead_frames(self._frame.bottom)
        return []
