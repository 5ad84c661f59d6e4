"""The activation tree, as an outline: each call under its caller, in the order of calling.
So a node keeps its place for the whole run."""

from collections.abc import Iterator

from cutaway.base.terminal import columns
from cutaway.model.recording.data import CallNode
from . import svg

LINE, INDENT = 20, 16


def width_of(calls: list[CallNode], least_depth: int = 0) -> int:
    return max(round(INDENT * (call.depth - least_depth + 2)
                     + svg.CHARACTER * columns(f"{call.label} = {call.result or ''}"))
               for call in calls)


def nodes(calls: list[CallNode], least_depth: int = 0) -> Iterator[tuple[str, str, str]]:
    """For each call: its edge, dot and label; its value; and an area to click on."""
    rows = {call.number: row for row, call in enumerate(calls)}
    for row, call in enumerate(calls):
        x, y = 8 + INDENT * (call.depth - least_depth), row * LINE + LINE // 2
        top = rows[call.parent] * LINE + LINE // 2 + 4 if call.parent in rows else 0
        edge = svg.path(f"M{x - INDENT} {top}V{y}h{INDENT - 4}", "edge") * (call.parent is not None)
        end = x + 9 + round(svg.CHARACTER * columns(call.label))
        yield (f'{edge}<circle cx="{x}" cy="{y}" r="4" class="dot"/>'
               + svg.text(x + 9, y + 4.5, call.label, "label"),
               svg.text(end + 6, y + 4.5, call.result and f"= {call.result}" or "", "result"),
               svg.rectangle(x - 7, y - LINE // 2, end - x + 11, LINE, "area"))
