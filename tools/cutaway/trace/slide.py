"""One step as an SVG file: the source, the output and the calls beside the page's own drawings."""

import os
import textwrap

from .caption import caption
from .data import CallNode, Step
from .picture import address_map, legend, memory, svg, tree
from .picture.changes import Changes
from .picture.svg import Drawing, Markup
from .story import Ending, Story, source_lines

PARTS = ("source", "output", "tree", "data", "heap", "map")  # that can be left out
MARGIN, TOP, NARROWEST_SLIDE = 20, 54, 720
LINE, TITLE = 18, 28
NARROWEST, WIDEST = 36, 60  # the source's columns
SOURCE_LINES, OUTPUT_LINES, CALLS = 19, 4, 10


class Slide:
    def __init__(self, is_unfolded: bool, omitted: list[str]) -> None:
        self._omitted = omitted
        self._height = memory.UNFOLDED_HEIGHT if is_unfolded else memory.FITTED_HEIGHT
        self._steps: list[Step] = []  # the last two
        self._written = 0

    def add(self, step: Step, written: int) -> None:
        self._steps, self._written = [*self._steps[-1:], step], written

    def text(self, story: Story) -> str:
        step, changes = self._steps[-1], Changes()
        scene = [memory.scene_of(each, changes) for each in self._steps][-1]
        scene.statics *= "data" not in self._omitted
        scene.heap *= "heap" not in self._omitted
        left, picture = self._left_column(story), memory.draw(scene, self._height)
        placed = [(MARGIN, TOP, left), (MARGIN + left.width, TOP, picture)]
        if "map" not in self._omitted:
            whole = address_map.draw(*map(address_map.bands_of, (step, self._steps[0])))
            is_below = picture.data_height + whole.height <= memory.FITTED_HEIGHT
            x, y = (memory.DATA_X, picture.data_height) if is_below else (picture.width, 0)
            placed.append((MARGIN + left.width + x, TOP + y, whole))
        parts = [svg.moved(x, y, drawing.markup) for x, y, drawing in placed]
        width = max(NARROWEST_SLIDE, *(x + drawing.width for x, _, drawing in placed)) + MARGIN
        y = max(y + drawing.height for _, y, drawing in placed) + 8
        footer = [legend.draw(svg.joined(picture.markup))]
        if story.ending.kind == "crash":
            footer.append(_explanation(story.ending, width - 2 * MARGIN))
        for drawing in footer:
            parts.append(svg.moved(MARGIN, y, drawing.markup))
            y += drawing.height + 12
        number = f"{story.title}, step {step.number}"
        headline = svg.fitted(caption(step), width - 160, 12.5)
        parts += [svg.text(MARGIN, 36, headline, "prose headline"),
                  svg.text(width - MARGIN, 36, f"step {step.number}", "small end")]
        return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" '
                f'viewBox="0 0 {width} {y}" role="img" xml:space="preserve">\n'
                f"<title>{svg.escaped(f'{number}: {caption(step)}')}</title>\n"
                f"<style>{svg.style_sheet()}</style>\n{svg.HATCHING}\n"
                + svg.rectangle(0, 0, width, y, "paper") + svg.joined(tuple(parts)) + "\n</svg>\n")

    def _left_column(self, story: Story) -> Drawing:
        step = self._steps[-1]
        source = _source(step)
        is_over = story.ending.kind != "limit"
        written = story.output.text[:None if is_over else self._written]
        held = "" if story.ending.kind == "exit" else step.unflushed.decode(errors="replace")
        sections = [("source", os.path.basename(step.line.path), source),
                    ("output", "Output", _output(written, held, source.width)),
                    ("tree", "Activation tree", _calls(story, step, source.width))]
        parts: list[Markup] = []
        y = 0
        for name, title, drawing in sections:
            if drawing.height and name not in self._omitted:
                parts += [svg.text(0, y + 19, svg.fitted(title, source.width, 10), "section"),
                          svg.rectangle(0, y + TITLE, source.width, drawing.height + 8, "panel"),
                          svg.moved(0, y + TITLE + 4, drawing.markup)]
                y += TITLE + drawing.height + 12
        return Drawing(tuple(parts), source.width if parts else 0, y)


def _source(step: Step) -> Drawing:
    lines = source_lines(step.line.path)
    first = max(0, min(step.line.number - 1 - SOURCE_LINES * 2 // 3, len(lines) - SOURCE_LINES))
    shown = lines[first:first + SOURCE_LINES]
    room = round(svg.CHARACTER * min(WIDEST, max([NARROWEST, *map(len, shown)]))) + 1
    parts = []
    for row, line in enumerate(shown):
        y, is_current = row * LINE, first + row + 1 == step.line.number
        if is_current:
            parts += [svg.rectangle(1, y, room + 52, LINE, "current"),
                      svg.path(f"M4 {y + 4}l7 5-7 5z", "register")]
        parts += [svg.text(38, y + 13, str(first + row + 1), "small end"),
                  svg.text(46, y + 13.5, svg.fitted(line, room), "bold" * is_current)]
    return Drawing(tuple(parts), room + 54, LINE * len(shown))


def _output(written: str, held: str, width: int) -> Drawing:
    lines = [svg.fitted(line.expandtabs(), width - 16)
             for line in (written + held).splitlines()[-OUTPUT_LINES:]]
    parts = [svg.text(8, row * LINE + 13.5, line) for row, line in enumerate(lines)]
    if held:
        parts.append(svg.text(width - 8, len(lines) * LINE + 12,
                              f"the last {len(held):,} characters are still in stdout's buffer"
                              if written else "all still in stdout's buffer", "index end"))
    return Drawing(tuple(parts), width, LINE * len(parts))


def _calls(story: Story, step: Step, width: int) -> Drawing:
    """The innermost of the live calls, and then the latest of those that they have made."""
    live = [call for call in story.calls.values() if call.end_step is None][-CALLS:]
    shown = {call.number: call for call in live}
    while len(shown) < CALLS and (child := _latest_child(story, shown)):
        shown[child.number] = child
    calls = [shown[number] for number in sorted(shown)]
    depth = max(0, calls[0].depth - 1)
    parts = [svg.group(area + node + result * (call.end_step is not None),
                       "live" * (call.end_step is None) + " running" * (call.number == step.call))
             for call, (node, result, area) in zip(calls, tree.nodes(calls, depth))]
    if left_out := len(story.calls) - len(calls):
        parts.append(svg.text(width - 16, len(calls) * tree.LINE + 12,
                              f"{left_out:,} more not shown", "index end"))
    scale = min(1, (width - 4) / tree.width_of(calls, depth))
    markup = f'<g transform="translate(6 0) scale({scale:.3g})">', tuple(parts), "</g>"
    return Drawing(markup, width, tree.LINE * len(parts) if len(story.calls) > 1 else 0)


def _latest_child(story: Story, shown: dict[int, CallNode]) -> CallNode | None:
    return next((call for call in reversed(story.calls.values())
                 if call.parent in shown and call.number not in shown), None)


def _explanation(ending: Ending, width: int) -> Drawing:
    lines = [(line, "prose bold") for line in textwrap.wrap(ending.headline, width // 10)]
    lines += [(line, "prose") for paragraph in ending.paragraphs
              for line in textwrap.wrap(paragraph, width // 9)]
    height = 22 * len(lines) + 14
    texts = [svg.text(12, 23 + 22 * row, *line) for row, line in enumerate(lines)]
    return Drawing((svg.rectangle(0, 0, width, height, "trouble"), *texts), width, height)
