"""Turns what the kernel's recorder sends into steps."""

from collections.abc import Callable

from .. import stdio
from ..binary.image import Image
from ..data import WORD, Value
from .data import CallNode, Event, Line, OwnFrame, Processor, Request, Step, pointers_in
from .following import Follower
from .frames import Frames
from .heap import Heap
from .library_calls import LibraryCalls
from .machine import Record, RecordedMachine, RecordKind, records_in
from .moment import Moment
from .points import Plan, Point, own_line
from .ranges import Ranges
from .stack import Stack
from .writes import Writes

MOST_UNFLUSHED = 8192
REGISTERS = ("eax", "ebx", "ecx", "edx", "esi", "edi", "ebp", "esp", "eip")
FLAGS = {"CF": 0, "PF": 2, "AF": 4, "ZF": 6, "SF": 7, "DF": 10, "OF": 11}  # their bits in eflags

Points = dict[int, RecordKind]


class NoSuchStart(Exception):
    """NAMES are those of the functions that could have been asked for."""

    def __init__(self, names: list[str]) -> None:
        self.names = names


class Replay:
    """Give the kernel's messages about memory to `machine`, and the others to the two methods."""

    def __init__(self, contents_of: Callable[[str], bytes | None], request: Request,
                 answer: Callable[[Points], None]) -> None:
        """ANSWER sends more points to the kernel, which is waiting for them."""
        self.machine = RecordedMachine(contents_of)
        self.calls: list[CallNode] = []  # later steps add to them
        self.has_execed = False
        self._request, self._answer = request, answer
        self._moment = Moment(self.machine)
        self._run: _Run | None = None

    def take_registers(self, message: bytes) -> None:
        for record in records_in(message):
            self.has_execed |= record.kind == RecordKind.EXEC
            if self._run and not self.has_execed:
                self._run.pass_by(record)

    def take_stop(self, message: bytes) -> Step | None:
        changes = self.machine.take_stop(message)
        self._moment.advance()
        if self._run:
            return self._run.stop(changes, self._answer)
        program = self._moment.files.executable
        assert program
        plan = Plan(program, self._request.by)
        if not (starts := plan.starts_named(self._request.start)):
            raise NoSuchStart(sorted({program.function_name(at) or "?" for at in plan.functions}))
        self._run = _Run(program, plan, self._moment)
        self.calls = self._run.stack.calls
        self._answer(dict.fromkeys(starts, RecordKind.QUESTION))
        return None


class _Run:
    def __init__(self, program: Image, plan: Plan, moment: Moment) -> None:
        self._program, self._plan, self._moment = program, plan, moment
        self.stack, self._heap = Stack(program, moment), Heap(moment)
        self._writes = Writes(moment.memo)
        self._frames = Frames(moment, self.stack, self._writes)
        self._follower = Follower(moment, self._heap)
        self._library = LibraryCalls(moment, plan, self.stack, self._heap, self._writes)
        self._last: tuple[Record, Point] | None = None
        self._at_step: Record | None = None  # the latest step's
        self._line: Line | None = None  # likewise
        self._interrupted: tuple[int, ...] = ()  # registers that a signal handler will return to

    def pass_by(self, record: Record) -> None:
        """The program has come to a point that is no step, or has taken a signal."""
        point = self._plan.points.get(record.eip) if record.kind == RecordKind.NOTE else None
        self._writes.arrive(record, point)
        if not point and self._last and self._last[0][2:] == record[2:]:
            self._interrupted = record[2:]
        self._leave(record, point)

    def stop(self, changes: list[tuple[int, int]], answer: Callable[[Points], None]) -> Step | None:
        record = self._moment.machine.record
        if record.kind == RecordKind.QUESTION:
            answer(self._points_from(record.eip))
        point = None if record.kind == RecordKind.FAULT else self._plan.points[record.eip]
        self._writes.arrive(record, point)
        self._writes.add_changes(changes)
        step = None
        if record[2:] == self._interrupted:
            self._interrupted = ()  # it has been here, but the handler ran before the instruction
        elif point:
            step = self._at_point(record, point)
        elif self._line:
            step = self._at_fault(record, self._line)
        self._leave(record, point)
        return step

    def _leave(self, record: Record, point: Point | None) -> None:
        self._last = (record, point) if point else None
        if point:
            self._writes.leave(record, point, self._moment.map.thread_pointer)

    def _points_from(self, function: int) -> Points:
        points: Points = {}
        if not self._plan.points:  # the recording starts here
            points = dict.fromkeys(self._plan.functions, RecordKind.QUESTION)
            self._heap.update()
            for claim in self.stack.adopt_callers():
                self._writes.unset.add(claim.address, claim.end)
            for call in self.stack.live:
                points |= self._plan.add(call.function)
        return points | self._plan.add(function)

    def _at_point(self, record: Record, point: Point) -> Step | None:
        step = None
        if point.follows_library:
            self._library.end(record)
        if point.line and (event := self._event(record, point)):
            self.stack.lay_out_innermost()
            step = self._step(record, *event, point.line, point.is_by_instruction)
        if point.callee is not None:
            self._library.begin(record, point)
        return step

    def _event(self, record: Record, point: Point) -> tuple[Event, CallNode | None] | None:
        """Keeps the stack up to date, and says what kind of step this is, if it is one."""
        stack = self.stack
        if record.eip == point.function and stack.is_call(point.function):
            before, call = self._last or (record, point)
            is_direct = call.instruction.operation == "call" and before.esp == record.esp + WORD
            stack.enter(point.function, before if is_direct else None)
            return "call", None
        if not point.begins_step and not point.follows_call:
            return None
        ended = stack.resume(point.function)
        if ended and point.follows_call and (
                self._moment.memory.word_or_zero(ended.entry_esp) == record.eip):
            stack.note_result(ended)
            return "return", ended.node
        return ("line", None) if point.begins_step else None

    def _at_fault(self, record: Record, last_line: Line) -> Step:
        level, line = self.stack.stop_for_signal(), None
        if level is not None:
            self.stack.lay_out_innermost(level)
            line = own_line(self._program, self._moment.stack[level].code_address)
        top = self._plan.points.get(self.stack.live[-1].function)
        return self._step(record, "signal", record.signal, line or last_line,
                          bool(top and top.is_by_instruction))

    def _step(self, record: Record, event: Event, detail: int | CallNode | None, line: Line,
              is_by_instruction: bool) -> Step:
        moment, stack, follower = self._moment, self.stack, self._follower
        top, changed_blocks = stack.live[-1], self._heap.update()
        if event == "call" and top.shape:  # a library's or the kernel's pushes have no points
            self._writes.add(top.shape.low, top.shape.high)
        frames = self._frames.read()
        statics, from_statics = moment.memo.get("statics", self._statics)
        follower.follow([*(pointer for frame in reversed(frames) if isinstance(frame, OwnFrame)
                           for pointer in frame.pointers), *from_statics])
        written = self._writes.take_recent()
        step = Step(
            stack.step, event, detail, line, top.name, top.node.number, record.eip, record.esp,
            record.ebp, self._processor(record) if is_by_instruction else None, frames, statics,
            self._heap.view(list(follower.blocks.values())), follower.contents,
            list(follower.targets.values()), written if self._at_step else Ranges(),
            changed_blocks if self._at_step else set(), moment.map, moment.machine.tables,
            moment.memo.get("unflushed", stdio.unflushed, moment, MOST_UNFLUSHED)[1])
        self._at_step, self._line = record, line
        stack.step += 1
        return step

    def _statics(self) -> tuple[list[Value], list[Value]]:
        statics = self._moment.statics()
        return statics, [pointer for value in statics for pointer in pointers_in(value)]

    def _processor(self, record: Record) -> Processor:
        before = self._at_step or record
        flipped = record.eflags ^ before.eflags
        registers = [self._moment.values.word(name, record.register(name).to_bytes(WORD, "little"))
                     for name in REGISTERS]
        changed = {name for name in REGISTERS[:-1]
                   if record.register(name) != before.register(name)}
        point = self._plan.points.get(record.eip) or self.stack.live[-1]
        return Processor(registers,
                         {name: bool(record.eflags >> bit & 1) for name, bit in FLAGS.items()},
                         changed | {name for name, bit in FLAGS.items() if flipped >> bit & 1},
                         self._plan.listing(point.function))
