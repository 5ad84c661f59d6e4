"""The page: every step's drawings, and a script that puts the right ones on the screen."""

import functools
import json
import os
import string
from dataclasses import asdict
from importlib import resources

from cutaway.model.recording.data import Step
from cutaway.views.trace.caption import caption
from cutaway.views.trace.picture import address_map, legend, memory, svg, tree
from cutaway.views.trace.picture.changes import Changes
from cutaway.views.trace.picture.svg import Drawing, Markup
from cutaway.views.trace.story import Story, source_lines


class Parts:
    """Keeps each distinct piece of markup once, so that a step costs only what is new in it."""

    def __init__(self) -> None:
        self.numbers: dict[str | tuple[int, ...], int] = {}
        self.add = functools.lru_cache(maxsize=4096)(self._add)

    def _add(self, markup: Markup) -> int:
        part: str | tuple[int, ...] = (markup if isinstance(markup, str)
                                       else tuple(map(self.add, filter(None, markup))))
        return self.numbers.setdefault(part, len(self.numbers))


class Page:
    def __init__(self, is_unfolded: bool, first_shown: int) -> None:
        self._settings = {"isUnfolded": is_unfolded, "firstShown": first_shown}
        self._parts = Parts()
        self._steps: list[list[object]] = []
        self._files: dict[str, int] = {}
        self._changes = Changes()
        self._bands: list[address_map.Band] | None = None
        self._held = ""
        self._width = 0

    def add(self, step: Step, written: int) -> None:
        scene, bands = memory.scene_of(step, self._changes), address_map.bands_of(step)
        fitted = memory.draw(scene, memory.FITTED_HEIGHT)
        unfolded = fitted if fitted.is_whole else memory.draw(scene, memory.UNFOLDED_HEIGHT)
        held = step.unflushed.decode(errors="replace")
        kept = len(self._held) if held.startswith(self._held) else 0
        self._steps.append([  # page.js names these
            self._parts.add(caption(step)),
            self._files.setdefault(step.line.path, len(self._files)), step.line.number, step.call,
            written, kept, held[kept:], self._add(fitted), self._add(unfolded),
            self._add(address_map.draw(bands, self._bands))])
        self._bands, self._held, self._width = bands, held, max(self._width, fitted.width)

    def _add(self, drawing: Drawing) -> list[int]:
        return [self._parts.add(drawing.markup), drawing.height]

    def text(self, story: Story) -> str:
        calls = list(story.calls.values())
        data = {
            **self._settings, "steps": self._steps, "parts": list(self._parts.numbers),
            "files": [{"name": os.path.basename(path), "lines": source_lines(path)}
                      for path in self._files],
            "output": story.output.text, "ending": asdict(story.ending),
            "widths": {"memory": self._width, "map": address_map.WIDTH,
                       "tree": tree.width_of(calls)},
            "treeLine": tree.LINE,
            "calls": [[call.parent, call.first_step, call.end_step, call.label, *node]
                      for call, node in zip(calls, tree.nodes(calls))],
        }
        marks = legend.draw("".join(part for part in self._parts.numbers if isinstance(part, str)))
        files = resources.files(__package__)
        return string.Template((files / "page.html").read_text(encoding="utf-8")).substitute(
            title=svg.escaped(story.title), hatching=svg.HATCHING,
            legend=svg.joined(marks.markup), legend_width=marks.width,
            style=svg.style_sheet() + (files / "page.css").read_text(encoding="utf-8"),
            script=(files / "page.js").read_text(encoding="utf-8"), data=_as_script_text(data))


def _as_script_text(data: object) -> str:
    """Within a script element, only these two can be taken for markup."""
    text = json.dumps(data, separators=(",", ":"))
    return text.replace("</", "<\\/").replace("<!", "\\u003c!")
