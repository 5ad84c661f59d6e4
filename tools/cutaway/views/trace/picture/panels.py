"""The source, the streams, the kernel's work and the latest calls, as a picture shows them. The
page has room to scroll through all of each."""

import os
from collections.abc import Iterator

from cutaway.base.terminal import columns
from cutaway.model.recording.data import CallNode, Step
from cutaway.views.trace.caption import instruction_text
from cutaway.views.trace.story import Surroundings, source_lines
from cutaway.views.wording.notation import address_text, counted
from . import svg, tree
from .rows import WIDTH
from .svg import Drawing, Markup, Moved

LINE, TITLE, PADDING = 18, 28, 4
SURROUND = TITLE + 3 * PADDING
NUMBERS = 54  # the width beside the source's text
NARROWEST, WIDEST = WIDTH, 520
MOST_PIECES = 12  # that one very long line is broken into
STREAM_LINES, KERNEL_LINES, CALLS = 6, 4, 10


def _panel(title: str, parts: list[Markup], width: int, height: int) -> Drawing:
    """One that is empty takes no room."""
    if not parts:
        return Drawing("", width, 0)
    return Drawing((svg.text(0, 19, svg.fitted(title, width, 10), "section"),
                    svg.rectangle(0, TITLE, width, height + 2 * PADDING, "panel"),
                    Moved(0, TITLE + PADDING, tuple(parts))), width, height + SURROUND)


def _broken(line: str, width: int, character: float = svg.CHARACTER) -> list[str]:
    pieces = svg.wrapped(line[:MOST_PIECES * width], width, character)
    return pieces if len(pieces) <= MOST_PIECES else [*pieces[:MOST_PIECES - 1], "…"]


def _listing(step: Step) -> Iterator[tuple[str, str, bool]]:
    """For each row: a line's number, its text, and whether it is about to run. An instruction
    stands under its line, and has no number."""
    lines = source_lines(step.line.path)
    if not step.processor:
        yield from ((str(number), line, number == step.line.number)
                    for number, line in enumerate(lines, 1))
        return
    listing, before = step.processor.listing, None
    has_current = any(each.address == step.eip for each in listing)
    for each in listing:
        if each.line != before and each.line.path == step.line.path:
            yield (str(each.line.number), "".join(lines[each.line.number - 1:each.line.number]),
                   each.line == step.line and not has_current)
        before = each.line
        yield ("", f"{address_text(each.address)}  {instruction_text(each)}",
               each.address == step.eip)


def source(step: Step, count: int, narrowest: int = NARROWEST) -> Drawing:
    """COUNT rows around the current one."""
    rows = list(_listing(step))
    current = next((index for index, row in enumerate(rows) if row[2]), 0)
    first = max(0, min(current - count * 2 // 3, len(rows) - count))
    shown = rows[first:first + count]
    needed = round(svg.CHARACTER * max((columns(row[1]) for row in shown), default=0)) + 1 + NUMBERS
    width, y = min(WIDEST, max(narrowest, needed)), 0
    parts: list[Markup] = []
    for number, line, is_current in shown:
        pieces = _broken(line, width - NUMBERS)
        if is_current:
            parts += [svg.rectangle(1, y, width - 2, LINE * len(pieces), "current"),
                      svg.path(f"M4 {y + 4}l7 5-7 5z", "register")]
        parts.append(svg.text(38, y + 13, number, "small end"))
        for piece in pieces:
            parts.append(svg.text(46, y + 13.5, piece,
                                  "bold" if is_current else "" if number else "instruction"))
            y += LINE
    return _panel(os.path.basename(step.line.path), parts, width, y)


def _lines(title: str, above: str, lines: list[str], below: str, width: int,
           style: str = "") -> Drawing:
    """ABOVE and BELOW are remarks."""
    character = svg.SMALL_CHARACTER if style else svg.CHARACTER
    rows = [(8, piece, style) for line in lines for piece in _broken(line, width - 16, character)]
    rows = [*[(8, above, "index")] * bool(above), *rows,
            *[(width - 8, below, "index end")] * bool(below)]
    return _panel(title, [svg.text(x, LINE * index + 13.5, words, style)
                          for index, (x, words, style) in enumerate(rows)], width, LINE * len(rows))


def stream(title: str, written: str, held: str, width: int) -> Drawing:
    """The last lines. HELD has been printed, but not yet written."""
    lines = (written + held).expandtabs().splitlines()
    earlier = len(lines) - STREAM_LINES
    what = f"the last {len(held):,} characters are" if written else "all"
    return _lines(title, f"… {counted(earlier, 'earlier line')}" * (earlier > 0),
                  lines[-STREAM_LINES:], f"{what} still in the buffer" * bool(held), width)


def kernel(surroundings: Surroundings, width: int) -> Drawing:
    lines = surroundings.kernel_lines
    return _lines("The kernel, since the step before", surroundings.summary * bool(lines),
                  lines[:KERNEL_LINES], "…" * bool(lines[KERNEL_LINES:]), width, "detail")


def calls(every: list[CallNode], step: Step, width: int) -> Drawing:
    """The innermost of the live calls, and then the latest of those that they have made."""
    def is_live(call: CallNode) -> bool:
        return call.end_step is None or call.end_step > step.number

    every = [call for call in every if call.first_step <= step.number
             and call.runner == step.runner]
    shown = {call.number: call for call in list(filter(is_live, every))[-CALLS:]}
    while len(shown) < CALLS and (child := _latest_child(every, shown)):
        shown[child.number] = child
    nodes = [shown[number] for number in sorted(shown)]
    depth = max(0, nodes[0].depth - 1)
    rows = tuple(svg.group(area + node + result * (not is_live(call)),
                           "live" * is_live(call) + " running" * (call.number == step.call))
                 for call, (node, result, area) in zip(nodes, tree.nodes(nodes, depth)))
    scale = min(1, (width - 4) / tree.width_of(nodes, depth))
    parts: list[Markup] = [f'<g transform="translate(6 0) scale({scale:.3g})">', rows, "</g>"]
    height = round(tree.LINE * len(nodes) * scale)
    if left_out := len(every) - len(nodes):
        parts.append(svg.text(width - 8, height + 12, f"{left_out:,} more not shown", "index end"))
        height += LINE
    return _panel("Activation tree", parts if len(every) > 1 else [], width, height)


def _latest_child(every: list[CallNode], shown: dict[int, CallNode]) -> CallNode | None:
    return next((call for call in reversed(every)
                 if call.parent in shown and call.number not in shown), None)
