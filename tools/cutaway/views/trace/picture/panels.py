"""The source, the output and the latest calls, as a picture shows them. The page has room to
scroll through all of each."""

import os

from cutaway.model.recording.data import CallNode, Step
from cutaway.views.trace.story import source_lines
from . import svg, tree
from .svg import Drawing, Markup

LINE, TITLE, PADDING = 18, 28, 4
SURROUND = TITLE + 3 * PADDING
NUMBERS = 54  # the width beside the source's text
NARROWEST, WIDEST = 336, 520
OUTPUT_LINES, CALLS = 4, 10


def _panel(title: str, parts: list[Markup], width: int, height: int) -> Drawing:
    """One that is empty takes no room."""
    if not parts:
        return Drawing("", width, 0)
    return Drawing((svg.text(0, 19, svg.fitted(title, width, 10), "section"),
                    svg.rectangle(0, TITLE, width, height + 2 * PADDING, "panel"),
                    svg.moved(0, TITLE + PADDING, tuple(parts))), width, height + SURROUND)


def source(step: Step, count: int, narrowest: int = NARROWEST) -> Drawing:
    """COUNT lines around the current one."""
    lines = source_lines(step.line.path)
    first = max(0, min(step.line.number - 1 - count * 2 // 3, len(lines) - count))
    shown = lines[first:first + count]
    needed = round(svg.CHARACTER * max(map(len, shown), default=0)) + 1 + NUMBERS
    width = min(WIDEST, max(narrowest, needed))
    parts: list[Markup] = []
    for row, line in enumerate(shown):
        y, is_current = row * LINE, first + row + 1 == step.line.number
        if is_current:
            parts += [svg.rectangle(1, y, width - 2, LINE, "current"),
                      svg.path(f"M4 {y + 4}l7 5-7 5z", "register")]
        parts += [svg.text(38, y + 13, str(first + row + 1), "small end"),
                  svg.text(46, y + 13.5, svg.fitted(line, width - NUMBERS), "bold" * is_current)]
    return _panel(os.path.basename(step.line.path), parts, width, LINE * len(shown))


def output(written: str, held: str, width: int) -> Drawing:
    lines = (written + held).splitlines()[-OUTPUT_LINES:]
    parts: list[Markup] = [svg.text(8, row * LINE + 13.5, svg.fitted(line.expandtabs(), width - 16))
                           for row, line in enumerate(lines)]
    if held:
        what = f"the last {len(held):,} characters are" if written else "all"
        parts.append(svg.text(width - 8, len(lines) * LINE + 12, f"{what} still in stdout's buffer",
                              "index end"))
    return _panel("Output", parts, width, LINE * len(parts))


def calls(every: dict[int, CallNode], running: int, width: int) -> Drawing:
    """The innermost of the live calls, and then the latest of those that they have made."""
    live = [call for call in every.values() if call.end_step is None][-CALLS:]
    shown = {call.number: call for call in live}
    while len(shown) < CALLS and (child := _latest_child(every, shown)):
        shown[child.number] = child
    nodes = [shown[number] for number in sorted(shown)]
    depth = max(0, nodes[0].depth - 1)
    rows = tuple(svg.group(area + node + result, "live" * (call.end_step is None)
                           + " running" * (call.number == running))
                 for call, (node, result, area) in zip(nodes, tree.nodes(nodes, depth)))
    scale = min(1, (width - 4) / tree.width_of(nodes, depth))
    parts: list[Markup] = [f'<g transform="translate(6 0) scale({scale:.3g})">', rows, "</g>"]
    height = round(tree.LINE * len(nodes) * scale)
    if left_out := len(every) - len(nodes):
        parts.append(svg.text(width - 8, height + 12, f"{left_out:,} more not shown", "index end"))
        height += LINE
    return _panel("Activation tree", parts if len(every) > 1 else [], width, height)


def _latest_child(every: dict[int, CallNode], shown: dict[int, CallNode]) -> CallNode | None:
    return next((call for call in reversed(every.values())
                 if call.parent in shown and call.number not in shown), None)
