"""The shape of a frame: where its slots lie, without their values. At one instruction of plain
code, every call has the same shape. So it is worked out once, and then only moved."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass, replace

from ..data import FrameKind, Value
from ..stack.claims import Claim
from .data import Line
from .moment import Moment


@dataclass(eq=False)
class Shape:
    line: Line | None
    low: int
    high: int
    ebp: int | None
    claims: list[Claim]
    parameters: list[Value | int]  # or the index of the claim that holds one
    elsewhere: list[Value]


@functools.lru_cache(maxsize=2048)
def _moved(shape: Shape, distance: int) -> Shape:
    claims = [Claim(each.address + distance, each.size, each.kind, each.name, each.type,
                    variable=each.variable) for each in shape.claims]
    return Shape(shape.line, shape.low + distance, shape.high + distance,
                 shape.ebp and shape.ebp + distance, claims, shape.parameters, [])


def caller_kind(moment: Moment, level: int) -> FrameKind | None:
    return moment.stack[level + 1].kind if moment.stack.has_frame(level + 1) else None


class Shapes:
    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[Shape, int]] = {}  # with its call's entry_esp

    def find(self, key: Hashable, entry_esp: int) -> Shape | None:
        """KEY must tell apart all the states that a function's frame can be in."""
        shape, was_at = self._known.get(key) or self._known.get((key, entry_esp)) or (None, 0)
        return shape and _moved(shape, entry_esp - was_at)

    def work_out(self, moment: Moment, level: int, key: Hashable = None,
                 entry_esp: int = 0) -> Shape:
        """It is remembered if it has a KEY, and does not depend on the values in memory."""
        frame, layout = moment.frame(level), moment.stack.layout(level)
        values = [slot.value for slot in frame.slots]
        parameters = [next((index for index, held in enumerate(values)
                            if held and (held.address, held.name) == (each.address, each.name)),
                           each) for each in frame.parameters]
        call, activation = frame.call, layout.activation
        shape = Shape(Line(call.path, call.line) if call.path and call.line else None, frame.low,
                      frame.high, frame.ebp, [replace(each, unset=False) for each in layout.slots],
                      parameters, frame.elsewhere)
        is_plain = (activation.prologue and activation.entry_esp == entry_esp
                    and not frame.elsewhere and not moment.shadow
                    and not any(each.is_indirect for each in activation.variables)
                    and not any(each.type.is_dynamic for each in activation.variables)
                    and all(isinstance(each, int) or each.is_missing for each in parameters))
        if key is not None and is_plain:
            is_movable = activation.prologue and not activation.prologue.realigns
            self._known[key if is_movable else (key, entry_esp)] = shape, entry_esp
        return shape
