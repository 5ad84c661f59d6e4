"""Chooses the frames that a step shows, and fills their shapes with values."""

from collections.abc import Iterator

from ..data import Slot, Value
from ..facts import Fact, Stretch
from ..stack.claims import Claim
from .data import VARIABLES, OtherFrames, OwnFrame, pointers_in
from .moment import Moment
from .stack import Live, Stack
from .writes import Writes, unset_grounds

INNERMOST, OUTERMOST, POINTED_AT = 8, 2, 6  # how many frames are read at a step
LONGEST_PARAMETER = 20


class Frames:
    def __init__(self, moment: Moment, stack: Stack, writes: Writes) -> None:
        self._moment, self._stack, self._writes = moment, stack, writes

    def read(self, count: int) -> list[OwnFrame | OtherFrames]:
        """Of the outermost COUNT calls."""
        live = self._stack.live
        frames: dict[int, OwnFrame] = {}
        indexes = range(count)
        wanted = [*indexes[-1:], *indexes[-INNERMOST:], *indexes[:OUTERMOST]]
        for index in wanted:
            if index not in frames and index < count and live[index].shape and (
                    len(frames) < INNERMOST + OUTERMOST + POINTED_AT):
                frames[index], targets = self._moment.memo.get(("frame", live[index]), self._read,
                                                               live[index])
                wanted += (at for at in map(self._stack.index_holding, targets) if at is not None)
        return list(self._with_gaps(frames))

    def _read(self, call: Live) -> tuple[OwnFrame, list[int]]:
        """Also gives the addresses in other frames that it points at."""
        shape, memo = call.shape, self._moment.memo
        assert shape
        memo.rests_on([call, *unset_grounds(shape.low, shape.high)])
        unset = self._writes.unset.within(shape.low, min(shape.high, call.entry_esp))
        slots = [self._slot(claim, call) for claim in shape.claims]
        held = [slot.value for slot in slots
                if slot.value and slot.kind in (*VARIABLES, "access-link")]
        pointers = [each for value in [*held, *shape.elsewhere] for each in pointers_in(value)
                    if not unset.covers(each.address or 0, (each.address or 0) + each.size)]
        if not call.is_labelled and not self._stack.are_assembly(call.function):
            parameters = [slots[each].value if isinstance(each, int) else each
                          for each in shape.parameters]
            texts = map(_parameter_text, filter(None, parameters))
            call.node.label = f"{call.name}({', '.join(texts)})"
            # Some parameters are unknown until the prologue has copied them.
            is_copying = any(slot.kind == "parameter"
                             and unset.touches(slot.address, slot.address + slot.size)
                             for slot in slots)
            call.is_labelled = not is_copying and (call.node.first_step < self._stack.calls.step
                                                   or call is not self._stack.live[-1])
        frame = OwnFrame(call.node, call.node.label, shape.line, shape.low, shape.high, shape.ebp,
                         slots, shape.elsewhere, unset, pointers)
        return frame, [each.pointer for each in pointers
                       if each.pointer and each.target and each.target.kind == "frame"]

    def _slot(self, claim: Claim, call: Live) -> Slot:
        key = (claim.address, claim.size, claim.kind, claim.name, claim.type, call.caller)
        return self._moment.memo.get(key, self._moment.slot, claim, call.caller)

    def _with_gaps(self, frames: dict[int, OwnFrame]) -> Iterator[OwnFrame | OtherFrames]:
        live, above = self._stack.live, None
        for index, frame in sorted(frames.items()):
            if above is not None and index > above + 1:
                high = (live[above].library or frames[above]).low
                yield OtherFrames(frame.high, high, Fact(Stretch.FRAMES, count=index - above - 1))
            yield frame
            if library := live[index].library:
                yield library
            above = index


def _parameter_text(value: Value) -> str:
    """An address would say little, so such a parameter is given by its name alone."""
    if value.members or value.pointer and not value.string:
        return value.name
    text = value.string or value.text
    cut = text if len(text) <= LONGEST_PARAMETER else text[:LONGEST_PARAMETER - 3] + "..."
    return f"{value.name}={cut}"
