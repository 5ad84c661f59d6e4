"""One step as an SVG file: the source, the output and the calls beside the page's own drawings."""

import itertools
import textwrap

from cutaway.model.recording.data import Step
from .caption import caption
from .picture import address_map, legend, memory, panels, svg
from .picture.cards import DATA_SHAPE, STACK_SHAPE
from .picture.changes import Changes
from .picture.svg import Drawing, Markup
from .story import Ending, Story

PARTS = ("source", "output", "tree", "data", "heap", "map")  # that can be left out
MARGIN, TOP, NARROWEST_SLIDE = 20, 54, 720
IDEAL_HEIGHT = 580  # of the columns: the whole is then about 16:9
FEWEST_LINES, MOST_LINES = 12, 19  # of source
CLEAR_OF_ARROWS = 10  # how far the source may reach into the gutter
NOTHING = Drawing("", 0, 0)

Placed = tuple[int, int, Drawing]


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
        picture = memory.draw(scene, self._height)
        placed = self._below(picture, story) or self._beside(picture, story)
        width = max(NARROWEST_SLIDE, *(x + each.width for x, _, each in placed)) + 2 * MARGIN
        footer = [legend.draw(svg.joined(picture.markup))]
        if story.ending.kind == "crash":
            footer.append(_explanation(story.ending, width - 2 * MARGIN))
        bottom = max(y + each.height for _, y, each in placed) + 8
        placed += _column(0, bottom, footer, gap=12)
        height = TOP + placed[-1][1] + placed[-1][2].height + 14

        headline = svg.fitted(caption(step), width - 160, 12.5)
        parts: list[Markup] = [svg.rectangle(0, 0, width, height, "paper"),
                               svg.text(MARGIN, 36, headline, "prose headline"),
                               svg.text(width - MARGIN, 36, f"step {step.number}", "small end")]
        parts += [svg.moved(MARGIN + x, TOP + y, each.markup) for x, y, each in placed]
        return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" role="img" xml:space="preserve">\n'
                f"<title>{svg.escaped(f'{story.title}: {caption(step)}')}</title>\n"
                f"<style>{svg.style_sheet()}</style>\n<defs>{svg.HATCHING}</defs>\n"
                f"{svg.joined(tuple(parts))}\n</svg>\n")

    def _below(self, picture: memory.Picture, story: Story) -> list[Placed] | None:
        """The panels under the picture's two columns, if they fit. A narrower slide has larger
        print on the screen."""
        room = (IDEAL_HEIGHT - picture.stack_height - panels.SURROUND) // panels.LINE
        lines = min(max(room, FEWEST_LINES), MOST_LINES)
        source, *others = self._panels(story, lines, STACK_SHAPE.width, DATA_SHAPE.width)
        bottom = max(picture.stack_height + source.height,
                     picture.data_height + sum(each.height for each in others))
        if (bottom > memory.FITTED_HEIGHT or not picture.data_height
                or source.width > STACK_SHAPE.width + CLEAR_OF_ARROWS):
            return None
        return [(0, 0, picture), (memory.STACK_X, picture.stack_height + 8, source),
                *_column(memory.DATA_X, picture.data_height, others),
                (picture.width, 0, self._map())]

    def _beside(self, picture: memory.Picture, story: Story) -> list[Placed]:
        column = [each for each in self._panels(story, MOST_LINES, panels.NARROWEST) if each.height]
        left, whole = max((each.width for each in column), default=0), self._map()
        is_below = picture.data_height + whole.height <= memory.FITTED_HEIGHT
        x, y = (memory.DATA_X, picture.data_height) if is_below else (picture.width, 0)
        return [*_column(0, 0, column), (left, 0, picture), (left + x, y, whole)]

    def _panels(self, story: Story, lines: int, source_width: int,
                width: int | None = None) -> list[Drawing]:
        step = self._steps[-1]
        written = story.output.text[:self._written if story.ending.kind == "limit" else None]
        held = "" if len(written) > self._written else step.unflushed.decode(errors="replace")
        source = panels.source(step, lines, source_width)
        drawn = {"source": source, "output": panels.output(written, held, width or source.width),
                 "tree": panels.calls(story.calls, step.call, width or source.width)}
        return [NOTHING if part in self._omitted else each for part, each in drawn.items()]

    def _map(self) -> Drawing:
        now, before = (address_map.bands_of(self._steps[index]) for index in (-1, 0))
        return NOTHING if "map" in self._omitted else address_map.draw(now, before)


def _column(x: int, y: int, drawings: list[Drawing], gap: int = 0) -> list[Placed]:
    tops = itertools.accumulate((each.height + gap for each in drawings), initial=y)
    return [(x, top, each) for top, each in zip(tops, drawings)]


def _explanation(ending: Ending, width: int) -> Drawing:
    lines = [(line, "prose bold") for line in textwrap.wrap(ending.headline, width // 10)]
    lines += [(line, "prose") for paragraph in ending.paragraphs
              for line in textwrap.wrap(paragraph, width // 9)]
    height = 22 * len(lines) + 14
    texts = [svg.text(12, 23 + 22 * row, *line) for row, line in enumerate(lines)]
    return Drawing((svg.rectangle(0, 0, width, height, "trouble"), *texts), width, height)
