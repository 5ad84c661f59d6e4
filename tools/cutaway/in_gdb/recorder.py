"""Runs the program from stop to stop, and sends the host a Step for each."""

import os
import traceback
from collections.abc import Iterator
from multiprocessing.connection import Connection

import gdb

from cutaway.model import stdio
from cutaway.model.data import Value
from cutaway.model.recording.data import (CallNode, End, Event, Line, OtherFrames, OwnFrame,
                                          Request, Step)
from cutaway.model.recording.heap import Heap, Moment
from cutaway.model.recording.stack import Stack
from cutaway.model.recording.stops import Stop, own_functions, own_line
from cutaway.model.recording.values import VARIABLES
from . import target
from .breakpoints import Breakpoints

MOST_UNFLUSHED = 8192
FAULTS = "SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT"
SETTINGS = [
    "set breakpoint always-inserted on",
    "set print inferior-events off",
    "set suppress-cli-notifications on",
    "set trust-readonly-sections on",
    "handle all nostop noprint pass",
    "handle SIGINT nostop noprint pass",
    f"handle {FAULTS} stop",
]


def main(descriptor: int) -> None:
    with Connection(descriptor) as host:
        try:
            end = Recorder(host, host.recv()).run()
        except Exception as error:  # the host keeps the steps that it has
            place = traceback.extract_tb(error.__traceback__)[-1]
            end = End("failed", f"{error} ({os.path.basename(place.filename)}:{place.lineno})")
        host.send(end)
        if end.reason == "exec":
            gdb.execute("detach")  # only now, or the new program might end before the host knew
        host.recv()  # quitting would kill the program, so the host says when


class Recorder:
    def __init__(self, host: Connection, request: Request) -> None:
        self._host = host
        self._request = request
        program = target.snapshot().files.executable
        assert program
        self._program = program
        self._stack = Stack(program)
        self._heap = Heap()
        self._last_stop: Stop | None = None
        self._line: Line | None = None
        self._signal: str | None = None
        self._has_execed = False

    def run(self) -> End:
        for setting in SETTINGS:
            gdb.execute(setting, to_string=True)
        functions = own_functions(self._program)
        if problem := self._refusal(functions):
            return End("refused", problem)
        gdb.events.stop.connect(self._note_stop)
        gdb.execute("catch exec", to_string=True)
        if not self._run_to_start(functions):
            return End("ended")
        self._stops = Breakpoints(self._program, functions)
        self._stack.adopt_callers(target.snapshot())
        for function in self._stack.functions:
            self._stops.watch(function, self._stack.functions)
        while self._stack.step <= self._request.most_steps:
            self._examine(Moment(target.Inferior(), self._heap))
            if not self._continue():
                return End("ended")
            if self._has_execed:
                return End("exec")
        return End("limit")

    def _refusal(self, functions: dict[int, Line]) -> str | None:
        if not functions:
            return "the program has no line numbers to step through; compile it with -g"
        if not self._starts(functions):
            names = sorted({self._program.function_name(start) or "?" for start in functions})
            return (f"the program has no function {self._request.start}; "
                    f"it has {', '.join(names[:12])}{', ...' if names[12:] else ''}")
        return None

    def _starts(self, functions: dict[int, Line]) -> list[int]:
        def is_named(start: int, wanted: str) -> bool:
            name = self._program.function_name(start) or ""
            if (unit := self._program.unit_at(start)) and unit.is_pascal:
                return name.lower() == wanted.lower()
            return wanted in (name, name.rpartition("::")[2])

        wanted = self._request.start
        return [start for start in functions if not wanted or is_named(start, wanted)]

    def _run_to_start(self, functions: dict[int, Line]) -> bool:
        starts = self._starts(functions)
        breakpoints = [gdb.Breakpoint(f"*{start:#x}", internal=True) for start in starts]
        while gdb.newest_frame().pc() not in starts or self._signal:
            if not self._continue():
                return False
        for breakpoint in breakpoints:
            breakpoint.delete()
        return True

    def _note_stop(self, event: gdb.StopEvent) -> None:
        self._signal = event.stop_signal if isinstance(event, gdb.SignalEvent) else None
        self._has_execed = isinstance(event, gdb.BreakpointEvent) and event.breakpoint.visible

    def _continue(self) -> bool:
        """GDB would keep a SIGTRAP from the program, taking it for its own."""
        gdb.execute("signal SIGTRAP" if self._signal == "SIGTRAP" else "continue", to_string=True)
        return bool(gdb.selected_inferior().pid)

    def _examine(self, moment: Moment) -> None:
        if self._last_stop and self._last_stop.may_allocate_unseen and self._heap.is_large:
            self._heap.ledger.forget_freed()
        pc = gdb.newest_frame().pc()
        if self._signal and self._line:
            level = self._stack.stop_for_signal(moment)
            line = None if level is None else own_line(self._program,
                                                       moment.stack[level].code_address)
            self._record(moment, "signal", self._signal, line or self._line, level)
        elif stop := self._stops.at(pc):
            if stop.follows_allocator:
                self._heap.ledger.after_call(moment)
            if event := self._event(moment, stop, pc):
                self._record(moment, *event, stop.line, 0)
            if stop.calls:
                self._heap.ledger.before_call(moment, stop)
            self._last_stop = self._stops.at(pc)

    def _event(self, moment: Moment, stop: Stop, pc: int) -> tuple[Event, str | CallNode] | None:
        """Keeps the stack up to date, and says what kind of step this is, if it is one."""
        stack = self._stack
        if pc == stop.function:
            self._stops.watch(stop.function, stack.functions)
            if stack.is_call(moment, stop.function):
                stack.enter(moment, stop.function)
                return "call", ""
        if not stop.begins_line and not stop.follows_call:
            return None
        ended = stack.resume(moment, stop.function)
        if ended and stop.follows_call and ended.frame and any(
                slot.kind == "return-address" and slot.value and slot.value.pointer == pc
                for slot in ended.frame.slots):
            stack.note_result(moment, ended)
            return "return", ended.node
        return ("line", "") if stop.begins_line else None

    def _record(self, moment: Moment, event: Event, detail: str | CallNode, line: Line,
                level: int | None) -> None:
        stack = self._stack
        frames, statics = stack.read(moment, level), moment.statics()
        heap, targets = self._heap.read(moment, [*_variables_in(frames), *statics])
        heap.buffers, top = stdio.buffers(moment), stack.live[-1]
        self._host.send(Step(
            stack.step, event, detail, line, self._program.function_name(top.function) or "?",
            top.node.number, moment.register("esp"), moment.register("ebp"), frames, statics, heap,
            targets, moment.map, moment.resident(), stdio.unflushed(moment, MOST_UNFLUSHED)[1],
            stack.take_news()))
        self._line = line
        stack.step += 1


def _variables_in(stack: list[OwnFrame | OtherFrames]) -> Iterator[Value]:
    for frame in (each.frame for each in reversed(stack) if isinstance(each, OwnFrame)):
        yield from (slot.value for slot in frame.slots
                    if slot.value and not slot.unset and slot.kind in VARIABLES)
        yield from frame.elsewhere
