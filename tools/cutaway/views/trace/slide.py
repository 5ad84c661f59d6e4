"""One step as an SVG file: the source, the output and the calls beside the page's own drawings."""

import itertools
import textwrap

from cutaway.model.recording.data import Step
from .caption import caption
from .picture import address_map, arranging, legend, memory, panels, svg
from .picture.arranging import Picture
from .picture.rows import WIDTH
from .picture.svg import Drawing, Markup, Moved
from .story import Ending, Story, Surroundings

PARTS = ("source", "output", "tree", "data", "heap", "map", "kernel")  # that can be left out
MARGIN, TOP, HEADLINE, NARROWEST_SLIDE = 20, 54, 26, 720
IDEAL_HEIGHT = 580  # of the columns: the whole is then about 16:9
FEWEST_LINES, MOST_LINES = 12, 19  # of source
NOTHING = Drawing("", 0, 0)

Placed = tuple[int, int, Drawing]


class Slide:
    def __init__(self, is_unfolded: bool, omitted: list[str], wanted: str | None) -> None:
        """It shows the step whose label is WANTED, or else the first process's last."""
        self._is_unfolded, self._omitted, self._wanted = is_unfolded, omitted, wanted
        self._steps: list[Step] = []  # that one, after the one before it in the same process
        self._latest: dict[int, Step] = {}  # of each process
        self._surroundings = Surroundings()

    def add(self, step: Step, surroundings: Surroundings) -> None:
        if surroundings.label == self._wanted if self._wanted else not step.runner.child:
            self._steps = [self._latest.get(step.runner.child, step), step]
            self._surroundings = surroundings
        self._latest[step.runner.child] = step

    def _is_last(self, story: Story) -> bool:
        return story.ending.kind != "limit" and self._surroundings.label == str(story.numbered)

    def text(self, story: Story) -> str:
        step = self._steps[-1]
        picture = memory.draw(memory.scenes_of(step, self._is_unfolded, self._omitted),
                              memory.UNFOLDED_HEIGHT if self._is_unfolded else memory.FITTED_HEIGHT)
        placed = self._below(picture, story) or self._beside(picture, story)
        width = max(NARROWEST_SLIDE, *(x + each.width for x, _, each in placed)) + 2 * MARGIN
        footer = [legend.draw(svg.joined(picture.wide.markup))]
        if story.ending.kind == "crash" and self._is_last(story):
            footer.append(_explanation(story.ending, width - 2 * MARGIN))
        bottom = max(y + each.height for _, y, each in placed) + 8
        placed += _column(0, bottom, footer, gap=12)
        headline = svg.wrapped(caption(step), width - 160, 12.5)
        top = TOP + HEADLINE * (len(headline) - 1)
        height = top + placed[-1][1] + placed[-1][2].height + 14

        number = f"step {self._surroundings.label}"
        parts: list[Markup] = [svg.rectangle(0, 0, width, height, "paper"),
                               *(svg.text(MARGIN, 36 + HEADLINE * index, line, "prose headline")
                                 for index, line in enumerate(headline)),
                               svg.text(width - MARGIN, 36, number, "small end")]
        parts += [Moved(MARGIN + x, top + y, each.markup) for x, y, each in placed]
        return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" role="img" xml:space="preserve">\n'
                f"<title>{svg.escaped(f'{story.title}: {caption(step)}')}</title>\n"
                f"<style>{svg.style_sheet()}</style>\n<defs>{svg.HATCHING}</defs>\n"
                f"{svg.joined(tuple(parts))}\n</svg>\n")

    def _below(self, picture: Picture, story: Story) -> list[Placed] | None:
        """The panels under the picture's two columns, if they fit. A narrower slide has larger
        print on the screen."""
        room = (IDEAL_HEIGHT - picture.stack_height - panels.SURROUND) // panels.LINE
        lines = min(max(room, FEWEST_LINES), MOST_LINES)
        source, *others = self._panels(story, lines, arranging.LEFT + WIDTH, WIDTH)
        bottom = max(picture.stack_height + source.height,
                     picture.data_height + sum(each.height for each in others))
        if (bottom > memory.FITTED_HEIGHT or not picture.data_height
                or source.width > arranging.LEFT + WIDTH):
            return None
        whole = _whole(picture)
        return [(0, 0, whole), (0, picture.stack_height + 8, source),
                *_column(arranging.LEFT + arranging.DATA_X, picture.data_height, others),
                (whole.width, 0, self._map())]

    def _beside(self, picture: Picture, story: Story) -> list[Placed]:
        column = [each for each in self._panels(story, MOST_LINES, panels.NARROWEST) if each.height]
        left = max((each.width + 8 for each in column), default=0)
        whole, map = _whole(picture), self._map()
        is_below = 0 < picture.data_height <= memory.FITTED_HEIGHT - map.height
        x, y = ((arranging.LEFT + arranging.DATA_X, picture.data_height) if is_below
                else (whole.width, 0))
        return [*_column(0, 0, column), (left, 0, whole), (left + x, y, map)]

    def _panels(self, story: Story, lines: int, source_width: int,
                width: int | None = None) -> list[Drawing]:
        step, around = self._steps[-1], self._surroundings
        is_over = self._is_last(story)
        written = story.output.text[:None if is_over else around.written]
        typed = story.input.text[:None if is_over else around.typed]
        held = "" if len(written) > around.written else step.unflushed.decode(errors="replace")
        source = panels.source(step, lines, source_width)
        width = width or source.width
        drawn = [("source", source), ("output", panels.stream("Input", typed, "", width)),
                 ("output", panels.stream("Output", written, held, width)),
                 ("kernel", panels.kernel(around, width)),
                 ("tree", panels.calls(story.calls, step, width))]
        return [NOTHING if part in self._omitted else each for part, each in drawn]

    def _map(self) -> Drawing:
        return NOTHING if "map" in self._omitted else address_map.draw(self._steps[-1],
                                                                       self._steps[0])


def _whole(picture: Picture) -> Drawing:
    markup, width, height = picture.wide
    return Drawing(Moved(arranging.LEFT, 0, markup), arranging.LEFT + width + 12, height)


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
