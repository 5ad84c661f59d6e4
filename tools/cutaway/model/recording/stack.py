"""The calls in progress.

Unwinding the whole stack at every step would cost as much as it is deep. But a frame keeps its
shape while it waits for a call to return, so only the innermost is laid out anew.
"""

import bisect
import struct
from dataclasses import dataclass, field
from functools import partial

from ..binary.expressions import LARGEST_REGISTER
from ..binary.image import Image
from ..binary.types import RECORDS, Kind
from ..data import KERNEL_BASE, WORD, Call, FrameKind, Place, Region
from ..facts import Fact, Stretch, Where
from ..objects import Object
from ..places import place_among
from ..scalars import from_x87
from ..stack.claims import Claim
from .data import CallNode, OtherFrames, Runner
from .machine import Record
from .moment import Moment
from .points import callee_name, own_line
from .shapes import Shape, Shapes, caller_kind

MOST_LIBRARY_FRAMES = 64  # between two of the user's
MOST_EARLIER_FRAMES = 200  # that are on the stack when the recording starts
IN_EAX = (Kind.INTEGER, Kind.BOOLEAN, Kind.ENUM, Kind.POINTER)
ANY_FRAME = "any frame"  # a ground for the memo: esp, and which calls are in progress


@dataclass(eq=False)
class Live:
    """It is also the memo's ground for whatever rests on its shape."""

    node: CallNode
    name: str
    function: int  # its start
    entry_esp: int
    caller: FrameKind | None = "call"
    shape: Shape | None = None
    library: OtherFrames | None = None  # what this call has called, if that is not the user's
    is_labelled: bool = False


@dataclass
class Calls:
    """Those of all threads."""

    nodes: list[CallNode] = field(default_factory=list)
    step: int = 1  # the number of the one being recorded


class Stack:
    """Of one thread."""

    def __init__(self, program: Image, moment: Moment, shapes: Shapes, calls: Calls,
                 runner: Runner) -> None:
        self._program, self._moment, self._shapes = program, moment, shapes
        self.calls, self.runner = calls, runner
        self.live: list[Live] = []  # the outermost first
        self.esp = 0  # at the thread's latest record

    # Following the program.

    def adopt_callers(self) -> list[Claim]:
        """The calls that were made before the recording started. Gives their unset slots."""
        stack, unset = self._moment.stack, []
        for call in reversed(stack.calls(MOST_EARLIER_FRAMES)[1:]):
            if self._is_own(call) and (start := self._program.function_start(call.pc - 1)):
                live = self._push(start, stack[call.level].entry_esp or KERNEL_BASE, call.level)
                self._reshape(live, self._shapes.work_out(self._moment, call.level))
                unset += [claim for claim in stack.layout(call.level).slots if claim.unset]
        return unset

    def inherit(self, parent: "Stack") -> None:
        """The child of a fork is in the middle of the same calls."""
        for call in parent.live:
            own = self._push(call.function, call.entry_esp)
            own.node.label, own.is_labelled = call.node.label, call.is_labelled
            own.caller, own.shape, own.library = call.caller, call.shape, call.library

    def end(self) -> None:
        while self.live:
            self._pop()

    def is_call(self, function: int) -> bool:
        """In assembly, any label looks like the start of a function."""
        if not self.live or not self.are_assembly(function, self.live[-1].function):
            return True
        moment, esp = self._moment, self._moment.machine.record.esp
        return esp < self.live[-1].entry_esp and moment.is_code(moment.memory.word_or_zero(esp))

    def enter(self, function: int, call: Record | None) -> None:
        """CALL has the registers at the innermost frame's call, if that has led here."""
        moment, esp = self._moment, self._moment.machine.record.esp
        waiting = self.live[-1] if call and self.live else None
        key = waiting and call and (function, _key(call, waiting))
        if waiting and (shape := self._shapes.find(key, waiting.entry_esp)):
            self._reshape(waiting, shape)
            self._push(function, esp)
            return
        caller = self._own_level(1)
        # A handler may be on another stack, so the caller's esp says which calls have ended.
        caller_esp = esp + WORD if caller is None else moment.register("esp", caller)
        if caller is None and moment.stack.calls(MOST_LIBRARY_FRAMES)[-1].function in ("main",
                                                                                       "_start"):
            caller_esp = 1 << 32  # the whole stack has been seen, and none of it is the user's
        while self.live and self.live[-1].entry_esp < caller_esp:
            self._pop()
        start = None if caller is None else self._function_at(caller)
        if self.live and caller and start and self._is_same(self.live[-1].function, start):
            live = self.live[-1]
            self._reshape(live, self._shapes.work_out(
                moment, caller, key if live is waiting and caller == 1 else None, live.entry_esp))
            live.library = self._library(1, caller)
        self._push(function, KERNEL_BASE if moment.stack[0].is_first else esp, 0)

    def resume(self, function: int, level: int = 0) -> Live | None:
        """The program is in the middle of FUNCTION. Returns the call that it has just made,
        if that has ended."""
        moment = self._moment
        esp = moment.register("esp", level) if level else moment.machine.record.esp
        index = next((index for index in reversed(range(len(self.live)))
                      if self.live[index].entry_esp >= esp
                      and self._is_same(self.live[index].function, function)), None)
        ended = [self._pop() for _ in self.live[0 if index is None else index + 1:]]
        if index is None:  # a coroutine, or a call from before the recording
            self._push(function, moment.stack[level].entry_esp or KERNEL_BASE, level)
        return ended[-1] if ended else None

    def stop_for_signal(self) -> int | None:
        """Returns the level of the user's innermost frame, unless the stack is too damaged."""
        level = self._own_level(0)
        start = None if level is None else self._function_at(level)
        if level is None or start is None:
            return None
        self.resume(start, level)
        return level

    def lay_out_innermost(self, level: int = 0) -> None:
        """LEVEL is that of the user's innermost frame."""
        moment, top = self._moment, self.live[-1]
        key = None if level else _key(moment.machine.record, top)
        if not (shape := self._shapes.find(key, top.entry_esp)):
            own = level
            while moment.stack[own].kind == "inlined":
                own += 1
            shape = self._shapes.work_out(moment, own, key, top.entry_esp)
        self._reshape(top, shape)
        top.library = self._library(0, level) if level else None

    def note_result(self, call: Live) -> None:
        """CALL has just returned, so eax or st0 is its value, or leads to it."""
        if not (function := self._program.function_at(call.function)):
            return
        values, register = self._moment.values, self._moment.machine.register
        type, unit = function.result, self._program.unit_at(call.function)
        if type.bare.kind == Kind.FLOAT:
            contents = from_x87(register("st0").to_bytes(LARGEST_REGISTER, "little"), type.size)
        elif type.bare.kind in IN_EAX and type.size <= 2 * WORD:
            contents = struct.pack("<II", register("eax"), register("edx"))
        elif type.bare.kind in RECORDS and unit and not unit.is_pascal:
            # The caller has given the place for it, and eax points there.
            call.node.result = values.read("", type, register("eax")).text
            return
        else:
            return
        call.node.result = values.of("", Object(self._moment.memory, type, contents)).text

    def _push(self, function: int, entry_esp: int, level: int | None = None) -> Live:
        """LEVEL is that of its frame, unless its caller is known to be the innermost call."""
        name = self._program.function_name(function) or "?"
        node = CallNode(len(self.calls.nodes), self.live[-1].node.number if self.live else None,
                        len(self.live), self.calls.step, self.runner, name)
        self.calls.nodes.append(node)
        self.live.append(Live(node, name, function, entry_esp,
                              "call" if level is None else caller_kind(self._moment, level)))
        return self.live[-1]

    def _pop(self) -> Live:
        call = self.live.pop()
        call.node.end_step = self.calls.step
        self._moment.memo.forget([call, ANY_FRAME])
        return call

    def _reshape(self, call: Live, shape: Shape) -> None:
        call.library = None
        if shape is not call.shape:
            call.shape = shape
            self._moment.memo.forget([call, ANY_FRAME])

    # Finding an address.

    def index_holding(self, address: int) -> int | None:
        """Of the call whose frame has ADDRESS."""
        live = self.live
        index = bisect.bisect_right(live, -address, key=lambda call: -call.entry_esp)
        # A handler's frame may lie on another stack, and so be out of order.
        for near in index, index - 1, len(live) - 1, len(live) - 2, 0:
            if 0 <= near < len(live) and (shape := live[near].shape) and (
                    shape.low <= address < shape.high):
                return near
        return None

    def place(self, address: int, size: int | None, region: Region) -> Place | None:
        """None if this thread's stack says nothing about ADDRESS."""
        moment, esp, live = self._moment, self.esp, self.live
        is_its_own = (region.kind == "stack" and self.runner.thread == 1
                      or bool(live) and _holds(region, live[0].entry_esp))
        if not is_its_own and not _holds(region, esp):
            return None
        if (index := self.index_holding(address)) is not None:
            call = live[index]
            assert call.shape
            moment.memo.rests_on([call])
            return place_among(call.shape.claims, address, size, partial(_in_frame, call.name))
        if is_its_own and live and address > live[0].entry_esp:
            moment.memo.rests_on([live[0]])
            return Place("region", Fact(Where.START_UP)) if live[0].name == "main" else None
        moment.memo.rests_on([ANY_FRAME])
        is_dead = is_its_own and address < esp < region.end and all(
            address < each.entry_esp for each in live[-2:])
        return Place("dead-frame", Fact(Where.DEAD_FRAME)) if is_dead else None

    # Telling the user's frames from others.

    def are_assembly(self, *functions: int) -> bool:
        return all(map(self._program.is_own_assembly, functions))

    def _is_own(self, call: Call) -> bool:
        return call.kind == "call" and bool(own_line(self._program, call.pc - (call.level > 0)))

    def _own_level(self, first: int) -> int | None:
        stack = self._moment.stack
        for level in range(first, first + MOST_LIBRARY_FRAMES):
            if not stack.has_frame(level):
                break
            if self._is_own(stack[level].call):
                return level
        return None

    def _function_at(self, level: int) -> int | None:
        return self._program.function_start(self._moment.stack[level].code_address)

    def _is_same(self, function: int, other: int) -> bool:
        return function == other or self.are_assembly(function, other)

    def _library(self, first: int, own: int) -> OtherFrames | None:
        """The frames from level FIRST up to the user's, at level OWN."""
        stack = self._moment.stack
        calls = [call for call in stack.calls(own)[first:] if call.kind != "inlined"]
        if not calls:
            return None
        made = self._moment.call_before(stack[own].pc)
        called = callee_name(self._program, made) if made else None
        what = Fact(Stretch.SIGNAL) if calls[-1].kind == "signal" else Fact(
            Stretch.LIBRARY, library=calls[-1].library,
            function=called if called and not called.startswith("_Z") else calls[-1].function,
            has_signal=any(call.kind == "signal" for call in calls))
        low, high = stack.layout(first).low, stack.layout(own).low
        return OtherFrames(low, max(low, high), what)


def _holds(region: Region, address: int) -> bool:
    return region.start <= address < region.end


def _key(record: Record, call: Live) -> tuple[int, int, int | None]:
    is_own_ebp = record.esp <= record.ebp <= call.entry_esp
    return record.eip, call.entry_esp - record.esp, record.ebp - record.esp if is_own_ebp else None


def _in_frame(function: str, what: Fact) -> Fact:
    return Fact(Where.IN_FRAME, function=function, what=what)
