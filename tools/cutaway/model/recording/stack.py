"""The calls in progress.

Unwinding the whole stack at every step would cost as much as it is deep. But a frame keeps its
shape while it waits for a call to return, so only the innermost is laid out anew. The others are
remembered, and their slots are read again where they are shown.
"""

import bisect
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..binary.expressions import LARGEST_REGISTER
from ..binary.image import Image
from ..binary.types import RECORDS, Kind
from ..data import KERNEL_BASE, WORD, Call, Frame, Slot, Value
from ..facts import Fact, Stretch
from ..objects import Object
from ..scalars import from_x87
from ..snapshot import Snapshot
from ..stack.claims import Claim
from .data import CallNode, OtherFrames, OwnFrame
from .stops import callee_name, own_line
from .values import pointers_in

INNERMOST, OUTERMOST, POINTED_AT = 8, 2, 6  # how many frames are read at a step
MOST_LIBRARY_FRAMES = 64  # between two of the user's
MOST_EARLIER_FRAMES = 200  # that are on the stack when the recording starts
LONGEST_PARAMETER = 20
IN_EAX = (Kind.INTEGER, Kind.BOOLEAN, Kind.ENUM, Kind.POINTER)


@dataclass
class Live:
    node: CallNode
    function: int  # its start
    entry_esp: int
    frame: Frame | None = None
    claims: list[Claim] = field(default_factory=list)
    library: OtherFrames | None = None  # what this call has called, if that is not the user's
    is_labelled: bool = False

    def read(self, snapshot: Snapshot, level: int) -> None:
        self.frame, self.claims = snapshot.frame(level), snapshot.stack.layout(level).slots
        self.library = None


class Stack:
    def __init__(self, program: Image) -> None:
        self._program = program
        self.live: list[Live] = []  # the outermost first
        self.functions: Counter[int] = Counter()  # how often each is on the stack
        self.step = 1  # the one being recorded
        self._count = 0
        self._news: dict[int, CallNode] = {}

    def take_news(self) -> list[CallNode]:
        news, self._news = list(self._news.values()), {}
        return news

    # Following the program.

    def adopt_callers(self, snapshot: Snapshot) -> None:
        """The calls that were made before the recording started."""
        for call in reversed(snapshot.stack.calls(MOST_EARLIER_FRAMES)[1:]):
            if self._is_own(call) and (start := self._program.function_start(call.pc - 1)):
                entry_esp = snapshot.stack[call.level].entry_esp or KERNEL_BASE
                self._push(start, entry_esp).read(snapshot, call.level)
                self._label(self.live[-1], True)

    def is_call(self, snapshot: Snapshot, function: int) -> bool:
        """In assembly, any label looks like the start of a function."""
        if not self.live or not self._are_assembly(function, self.live[-1].function):
            return True
        esp = snapshot.register("esp")
        return esp < self.live[-1].entry_esp and snapshot.is_code(snapshot.memory.word(esp))

    def enter(self, snapshot: Snapshot, function: int) -> None:
        esp = snapshot.register("esp")
        caller = self._own_level(snapshot, 1)
        # A handler may be on another stack, so the caller's esp says which calls have ended.
        caller_esp = esp + WORD if caller is None else snapshot.register("esp", caller)
        if caller is None and (self._program.function_name(function) == "main" or
                               snapshot.stack.calls(MOST_LIBRARY_FRAMES)[-1].function == "_start"):
            caller_esp = 1 << 32  # main has not begun, or has returned
        while self.live and self.live[-1].entry_esp < caller_esp:
            self._pop()
        start = None if caller is None else self._function_at(snapshot, caller)
        if self.live and caller and start and self._is_same(self.live[-1].function, start):
            self.live[-1].read(snapshot, caller)
            self.live[-1].library = self._library(snapshot, 1, caller)
        self._push(function, KERNEL_BASE if snapshot.stack[0].call.function == "_start" else esp)

    def resume(self, snapshot: Snapshot, function: int, level: int = 0) -> Live | None:
        """The program is in the middle of FUNCTION. Returns the call that it has just made,
        if that has ended."""
        esp = snapshot.register("esp", level)
        index = next((index for index in reversed(range(len(self.live)))
                      if self.live[index].entry_esp >= esp
                      and self._is_same(self.live[index].function, function)), None)
        ended = [self._pop() for _ in self.live[0 if index is None else index + 1:]]
        if index is None:  # a coroutine, or a call from before the recording
            self._push(function, snapshot.stack[level].entry_esp or KERNEL_BASE)
        return ended[-1] if ended else None

    def stop_for_signal(self, snapshot: Snapshot) -> int | None:
        """Returns the level of the user's innermost frame, unless the stack is too damaged."""
        level = self._own_level(snapshot, 0)
        start = None if level is None else self._function_at(snapshot, level)
        if level is None or start is None:
            return None
        self.resume(snapshot, start, level)
        return level

    def note_result(self, snapshot: Snapshot, call: Live) -> None:
        """CALL has just returned, so eax or st0 is its value, or leads to it."""
        if not (function := self._program.function_at(call.function)):
            return
        type, unit = function.result, self._program.unit_at(call.function)
        if type.bare.kind == Kind.FLOAT:
            top = snapshot.register("st0").to_bytes(LARGEST_REGISTER, "little")
            contents = from_x87(top, type.size)
        elif type.bare.kind in IN_EAX and type.size <= 2 * WORD:
            contents = struct.pack("<II", snapshot.register("eax"), snapshot.register("edx"))
        elif type.bare.kind in RECORDS and unit and not unit.is_pascal:
            # The caller has given the place for it, and eax points there.
            call.node.result = snapshot.values.read("", type, snapshot.register("eax")).text
            return
        else:
            return
        call.node.result = snapshot.values.of("", Object(snapshot.memory, type, contents)).text

    def _push(self, function: int, entry_esp: int) -> Live:
        parent = self.live[-1].node.number if self.live else None
        node = CallNode(self._count, parent, len(self.live), self.step,
                        self._program.function_name(function) or "?")
        self._count += 1
        self._news[node.number] = node
        self.functions[function] += 1
        self.live.append(Live(node, function, entry_esp))
        return self.live[-1]

    def _pop(self) -> Live:
        call = self.live.pop()
        call.node.end_step = self.step
        self._news[call.node.number] = call.node
        self.functions -= Counter([call.function])
        return call

    def _label(self, call: Live, is_final: bool) -> None:
        """Some parameters are unknown until the prologue has copied them."""
        if call.frame and not call.is_labelled and not self._are_assembly(call.function):
            parameters = ", ".join(map(_parameter_text, call.frame.parameters))
            call.node.label = f"{call.frame.call.function}({parameters})"
            call.is_labelled = is_final
            self._news[call.node.number] = call.node

    # Reading it.

    def read(self, snapshot: Snapshot, level: int | None) -> list[OwnFrame | OtherFrames]:
        """LEVEL is that of the user's innermost frame."""
        count = len(self.live)
        frames: dict[int, Frame] = {}
        if level is not None:
            top, own = self.live[-1], _past_inlined(snapshot, level)
            top.read(snapshot, own)
            top.library = self._library(snapshot, 0, level)
            self._label(top, top.node.first_step < self.step)
            assert top.frame
            frames[count - 1] = top.frame
        wanted = [*range(count)[-INNERMOST:], *range(count)[:OUTERMOST]]
        while wanted and len(frames) < INNERMOST + OUTERMOST + POINTED_AT:
            index = wanted.pop(0)
            frame = frames.get(index) or _read_again(snapshot, self.live[index])
            if frame and (index not in frames or index == count - 1):
                frames[index] = frame
                wanted += [at for at in self._pointed_at(frame) if at not in frames]
        return list(self._with_gaps(frames))

    def _pointed_at(self, frame: Frame) -> Iterator[int]:
        for slot in frame.slots:
            if slot.value and not slot.unset and slot.kind in ("parameter", "local", "access-link"):
                for pointer in pointers_in(slot.value):
                    at = pointer.pointer or 0
                    index = bisect.bisect_right(self.live, -at, key=lambda call: -call.entry_esp)
                    for near in range(len(self.live))[max(index - 1, 0):index + 1]:
                        if (other := self.live[near].frame) and other.low <= at < other.high:
                            yield near

    def _with_gaps(self, frames: dict[int, Frame]) -> Iterator[OwnFrame | OtherFrames]:
        above = None
        for index, frame in sorted(frames.items()):
            if above is not None and index > above + 1:
                high = (self.live[above].library or frames[above]).low
                yield OtherFrames(frame.high, high, Fact(Stretch.FRAMES, count=index - above - 1))
            yield OwnFrame(self.live[index].node, frame)
            if library := self.live[index].library:
                yield library
            above = index

    # Telling the user's frames from others.

    def _is_own(self, call: Call) -> bool:
        return call.kind == "call" and bool(own_line(self._program, call.pc - (call.level > 0)))

    def _own_level(self, snapshot: Snapshot, first: int) -> int | None:
        for level in range(first, first + MOST_LIBRARY_FRAMES):
            if not snapshot.stack.has_frame(level):
                break
            if self._is_own(snapshot.stack[level].call):
                return level
        return None

    def _function_at(self, snapshot: Snapshot, level: int) -> int | None:
        return self._program.function_start(snapshot.stack[level].code_address)

    def _are_assembly(self, *functions: int) -> bool:
        return all(map(self._program.is_own_assembly, functions))

    def _is_same(self, function: int, other: int) -> bool:
        return function == other or self._are_assembly(function, other)

    def _library(self, snapshot: Snapshot, first: int, own: int) -> OtherFrames | None:
        """The frames from level FIRST up to the user's, at level OWN."""
        calls = [call for call in snapshot.stack.calls(own)[first:] if call.kind != "inlined"]
        if not calls:
            return None
        made = snapshot.call_before(snapshot.stack[own].pc)
        called = callee_name(self._program, made) if made else None
        what = Fact(Stretch.SIGNAL) if calls[-1].kind == "signal" else Fact(
            Stretch.LIBRARY, library=calls[-1].library,
            function=called if called and not called.startswith("_Z") else calls[-1].function,
            has_signal=any(call.kind == "signal" for call in calls))
        low, high = snapshot.stack.layout(first).low, snapshot.stack.layout(own).low
        return OtherFrames(low, max(low, high), what)


def _past_inlined(snapshot: Snapshot, level: int) -> int:
    while snapshot.stack[level].kind == "inlined":
        level += 1
    return level


def _read_again(snapshot: Snapshot, call: Live) -> Frame | None:
    if call.frame:
        call.frame = replace(call.frame, slots=[
            _slot_again(snapshot, *pair) for pair in zip(call.frame.slots, call.claims)])
    return call.frame


def _slot_again(snapshot: Snapshot, slot: Slot, claim: Claim) -> Slot:
    if slot.value is None:
        return slot
    if slot.kind in ("return-address", "saved-ebp", "access-link") and slot.value.pointer:
        if (snapshot.memory.is_readable(slot.address)
                and snapshot.memory.word(slot.address) == slot.value.pointer):
            return slot
    if claim.type is None:
        value = snapshot.values.untyped(slot.value.name, slot.address, slot.size)
    else:
        value = snapshot.values.read(slot.value.name, claim.type, slot.address)
    return replace(slot, value=value, unset=slot.unset and value.text == slot.value.text)


def _parameter_text(value: Value) -> str:
    """An address would say little, so such a parameter is given by its name alone."""
    if value.members or value.pointer and not value.string:
        return value.name
    text = value.string or value.text
    cut = text if len(text) <= LONGEST_PARAMETER else text[:LONGEST_PARAMETER - 3] + "..."
    return f"{value.name}={cut}"
