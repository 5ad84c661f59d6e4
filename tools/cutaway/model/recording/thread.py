"""Follows one thread from point to point, and says which of its stops are steps."""

from typing import NamedTuple

from ..binary.image import Image
from ..data import WORD
from .data import CallNode, Event, Line, ThreadStack
from .frames import Frames
from .heap import Heap
from .library_calls import LibraryCalls
from .machine import Record, RecordKind
from .moment import Moment
from .points import Plan, Point, changes_stacks, own_line
from .stack import Stack
from .stores import Stretch, stored_by
from .writes import Writes

LARGEST_GROWTH = 1 << 28  # of a frame, between two points


class Happening(NamedTuple):
    event: Event
    detail: int | CallNode | None
    line: Line
    is_by_instruction: bool


class Thread:
    def __init__(self, program: Image, plan: Plan, moment: Moment, stack: Stack, heap: Heap,
                 writes: Writes) -> None:
        self._program, self._plan, self._moment, self._writes = program, plan, moment, writes
        self.stack = stack
        self.library = LibraryCalls(moment, plan, stack, heap, writes)
        self._frames = Frames(moment, stack, writes)
        self.at_step: Record | None = None  # the latest step's
        self._line: Line | None = None  # likewise
        self._last: tuple[Record, Point] | None = None
        self._store: Stretch | None = None  # of the instruction at the last point
        self._interrupted: tuple[int, ...] = ()  # registers that a signal handler will return to
        self._paused: Record | None = None  # while other threads run
        self._highest_esp = 0  # since its last step; the calls below that have ended

    def arrive(self, record: Record, point: Point | None) -> None:
        """The instruction at the last point has run, unless the thread was interrupted there."""
        self.stack.esp, self._highest_esp = record.esp, max(self._highest_esp, record.esp)
        self._paused = record if record.kind == RecordKind.PAUSE else None
        if not self._last:
            return
        before, last = self._last
        if not point and before.registers == record.registers:
            if record.kind == RecordKind.SIGNAL:
                self._interrupted = record.registers
            return
        if 0 < before.esp - record.esp < LARGEST_GROWTH and not changes_stacks(last.instruction):
            self._writes.unset.add(record.esp, before.esp)
        if self._store:
            self._writes.add(*self._store)
        self._store = None
        if self._paused:
            self._last = before._replace(esp=min(before.esp, record.esp)), last

    def leave(self, record: Record, point: Point | None) -> None:
        if record.kind in (RecordKind.PAUSE, RecordKind.FORK):
            return
        self._last, self._store = (record, point) if point else None, None
        if point:
            self._store = stored_by(point.instruction, record.register,
                                    self._moment.map.thread_pointer)
            if point.instruction.operation == "ret" or point.callee == "pthread_exit":
                self._highest_esp = 1 << 32 if point.callee else record.esp + WORD

    def stop(self, record: Record, point: Point | None) -> Happening | None:
        """Without a POINT, it has stopped for a fault."""
        if record.registers == self._interrupted:
            self._interrupted = ()  # it has been here, but a handler ran before the instruction
            return None
        happening = self._at_point(record, point) if point else self._at_fault(record)
        if happening:
            self._line, self._highest_esp = happening.line, 0
        return happening

    @property
    def depth(self) -> int:
        """It may have left some calls since its last step."""
        count = len(self.stack.live)
        while count and self.stack.live[count - 1].entry_esp < self._highest_esp:
            count -= 1
        return count

    def read(self, record: Record | None) -> ThreadStack:
        """RECORD is None if it is another thread's turn."""
        latest = record or self._paused or self.at_step
        return ThreadStack(self.stack.runner.thread, self.stack.esp, latest.ebp if latest else 0,
                           self._frames.read(self.depth))

    def _at_point(self, record: Record, point: Point) -> Happening | None:
        if point.follows_library:
            self.library.end(record)
        if not point.line or not (event := self._event(record, point)):
            return None
        self.stack.lay_out_innermost()
        return Happening(*event, point.line, point.is_by_instruction)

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

    def _at_fault(self, record: Record) -> Happening | None:
        if not self._line or not self.stack.live:
            return None
        level, line = self.stack.stop_for_signal(), None
        if level is not None:
            self.stack.lay_out_innermost(level)
            line = own_line(self._program, self._moment.stack[level].code_address)
        top = self._plan.points.get(self.stack.live[-1].function)
        return Happening("signal", record.detail, line or self._line,
                         bool(top and top.is_by_instruction))
