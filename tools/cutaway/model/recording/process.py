"""One recorded process: its threads, its heap, and what its memory is like at a step."""

from collections.abc import Callable
from typing import NamedTuple

from .. import stdio
from ..binary.image import Image
from ..data import WORD, Place, Region, Value
from ..facts import Fact, Where
from .data import OwnFrame, Processor, Runner, Step, pointers_in
from .following import Follower
from .heap import Heap
from .machine import Record, RecordedMachine, RecordKind
from .moment import Moment
from .points import Plan
from .ranges import Ranges
from .shapes import Shapes
from .stack import ANY_FRAME, Calls, Stack
from .thread import Happening, Thread
from .writes import Writes

MOST_UNFLUSHED = 8192
MOST_STACKS = 4  # that are read at a step
REGISTERS = ("eax", "ebx", "ecx", "edx", "esi", "edi", "ebp", "esp", "eip")
FLAGS = {"CF": 0, "PF": 2, "AF": 4, "ZF": 6, "SF": 7, "DF": 10, "OF": 11}  # their bits in eflags

Points = dict[int, RecordKind]


class Run(NamedTuple):
    """What all the processes have in common."""

    program: Image
    plan: Plan
    shapes: Shapes
    calls: Calls
    answer: Callable[[Points], None]


class Process:
    def __init__(self, run: Run, machine: RecordedMachine, child: int, parent: int) -> None:
        """CHILD is its pid, or 0 if it is the first process."""
        self._run, self.machine, self.child, self.parent = run, machine, child, parent
        self.latest: Step | None = None
        self._moment = Moment(machine)
        self._moment.place_on_stack = self._place_on_stack
        self._heap, self._writes = Heap(self._moment), Writes(self._moment.memo)
        self._follower = Follower(self._moment, self._heap)
        self._threads: dict[int, Thread] = {}  # by their numbers; the one that ran last is last

    def forked(self, record: Record) -> "Process":
        child = Process(self._run, self.machine.forked(), record.detail, record.pid)
        child._heap.ledger.inherit(self._heap.ledger)
        child._writes.unset = Ranges(self._writes.unset)
        child._thread(1).stack.inherit(self._thread(record.thread).stack)
        return child

    def end(self, thread: int | None = None) -> None:
        for number in list(self._threads) if thread is None else self._threads.keys() & [thread]:
            self._threads.pop(number).stack.end()

    def pass_by(self, record: Record) -> None:
        """A thread has come to a point that is no step, or has been interrupted."""
        point = self._run.plan.points.get(record.eip) if record.kind == RecordKind.NOTE else None
        if thread := self._threads.get(record.thread):
            thread.arrive(record, point)
            thread.leave(record, point)
        if record.kind == RecordKind.PAUSE:
            self._moment.memo.forget([ANY_FRAME])

    def take_stop(self, message: bytes) -> Step | None:
        changes, record = self.machine.take_stop(message), self.machine.record
        self._moment.advance()
        self._writes.forget(changes)
        is_new, thread = record.thread not in self._threads, self._thread(record.thread)
        thread.stack.esp = record.esp
        if record.kind == RecordKind.QUESTION:
            self._run.answer(self._points_from(record.eip, thread.stack, is_new))
        point = None if record.kind == RecordKind.FAULT else self._run.plan.points[record.eip]
        thread.arrive(record, point)
        for start, end in changes:
            self._writes.add(start, end)
        happening = thread.stop(record, point)
        step = happening and self._step(thread, record, happening)
        if point and point.callee is not None:
            thread.library.begin(record, point)
        thread.leave(record, point)
        return step

    def _thread(self, number: int) -> Thread:
        program, plan, shapes, calls, _ = self._run
        if not (thread := self._threads.pop(number, None)):
            stack = Stack(program, self._moment, shapes, calls, Runner(self.child, number))
            thread = Thread(program, plan, self._moment, stack, self._heap, self._writes)
        self._threads[number] = thread
        return thread

    def _points_from(self, function: int, stack: Stack, is_new: bool) -> Points:
        plan = self._run.plan
        points = {} if plan.points else dict.fromkeys(plan.functions, RecordKind.QUESTION)
        if is_new:  # with --from, it may be in the middle of some calls
            self._heap.update()
            for claim in stack.adopt_callers():
                self._writes.unset.add(claim.address, claim.end)
            for call in stack.live:
                points |= plan.add(call.function)
        return points | plan.add(function)

    def _place_on_stack(self, address: int, size: int | None, region: Region) -> Place | None:
        if region.kind == "stack" and address >= self._moment.map.stack_start:
            return Place("arguments", Fact(Where.ARGUMENTS))
        if region.kind == "mapping":  # it may become a thread's stack
            self._moment.memo.rests_on([ANY_FRAME])
        return next(filter(None, (thread.stack.place(address, size, region)
                                  for thread in reversed(self._threads.values()))), None)

    def _step(self, thread: Thread, record: Record, happening: Happening) -> Step:
        moment, follower, top = self._moment, self._follower, thread.stack.live[-1]
        changed_blocks = self._heap.update()
        if happening.event == "call" and top.shape:  # a library's pushes have no points
            self._writes.add(top.shape.low, top.shape.high)
        # The first thread is always shown, and then those that ran last.
        others = sorted((each for each in reversed(self._threads.values())
                         if each is not thread and each.depth),
                        key=lambda each: each.stack.runner.thread != 1)
        stacks = [thread.read(record), *(each.read(None) for each in others[:MOST_STACKS - 1])]
        statics, from_statics = moment.memo.get("statics", self._statics)
        follower.follow([*(pointer for stack in stacks for frame in reversed(stack.frames)
                           if isinstance(frame, OwnFrame) for pointer in frame.pointers),
                         *from_statics])
        written, is_first = self._writes.take_recent(), self._run.calls.step == 1
        self.latest = Step(
            self._run.calls.step, happening.event, happening.detail, happening.line, top.name,
            top.node.number, record.eip, thread.stack.runner,
            self._processor(thread, record) if happening.is_by_instruction else None,
            sorted(stacks, key=lambda stack: stack.number), 1 + len(others), statics,
            self._heap.view(list(follower.blocks.values())), follower.contents,
            list(follower.targets.values()), Ranges() if is_first else written,
            changed_blocks if self.latest else set(), moment.map, self.machine.tables,
            moment.memo.get("unflushed", stdio.unflushed, moment, MOST_UNFLUSHED)[1])
        thread.at_step = record
        self._run.calls.step += 1
        return self.latest

    def _statics(self) -> tuple[list[Value], list[Value]]:
        statics = self._moment.statics()
        return statics, [pointer for value in statics for pointer in pointers_in(value)]

    def _processor(self, thread: Thread, record: Record) -> Processor:
        before = thread.at_step or record
        flipped = record.eflags ^ before.eflags
        registers = [self._moment.values.word(name, record.register(name).to_bytes(WORD, "little"))
                     for name in REGISTERS]
        changed = {name for name in REGISTERS[:-1]
                   if record.register(name) != before.register(name)}
        point = self._run.plan.points.get(record.eip) or thread.stack.live[-1]
        return Processor(registers,
                         {name: bool(record.eflags >> bit & 1) for name, bit in FLAGS.items()},
                         changed | {name for name, bit in FLAGS.items() if flipped >> bit & 1},
                         self._run.plan.listing(point.function))
