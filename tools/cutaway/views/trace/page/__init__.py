"""The page: every step's drawings, and a script that puts the right ones on the screen."""

import json
import os
import string
from dataclasses import asdict
from importlib import resources

from cutaway.model.data import PAGE_SIZE
from cutaway.model.recording.data import CallNode, Listed, PageTables, Runner, Step
from cutaway.model.recording.machine import ENTRIES, ZEROS, entries_of
from cutaway.views.listings import entry_flags
from cutaway.views.trace.caption import caption, instruction_text
from cutaway.views.trace.picture import address_map, arranging, legend, memory, rows, svg, tree
from cutaway.views.trace.story import Story, Surroundings, source_lines
from .parts import Parts

SCRIPTS = ("recording.js", "panels.js", "pictures.js", "walk.js", "controls.js")


def drawings(step: Step, before: Step | None, parts: Parts) -> list[int]:
    """All that the page can show of a step. It needs no other step drawn; BEFORE only tells which
    regions have changed. page.js names the numbers."""
    scenes = memory.scenes_of(step, False)
    fitted = memory.draw(scenes, memory.FITTED_HEIGHT)
    opened = memory.scenes_of(step, True) if memory.has_containers(scenes) else scenes
    unfolded = memory.draw(opened, memory.UNFOLDED_HEIGHT)
    shown = [address_map.draw(step, before), fitted.wide, fitted.narrow,
             *([] if unfolded is fitted else [unfolded.wide, unfolded.narrow])]
    return [number for each in shown for number in (parts.add(each.markup), *each[1:])]


class Page:
    def __init__(self, is_unfolded: bool, first_shown: int | str,
                 is_on_demand: bool = False) -> None:
        """A page that is drawn on demand asks the window around it for each step's `drawn`."""
        self._settings = {"isUnfolded": is_unfolded, "firstShown": first_shown}
        self._undrawn: list[Step] | None = [] if is_on_demand else None
        self._parts_given = 0
        self._parts = Parts()
        self._steps: list[list[object]] = []
        self._files: dict[str, int] = {}
        self._listings: dict[int, list[list[object]]] = {}  # by their first addresses
        self._flags: dict[int, str] = {0: entry_flags(0)}  # by the low bits of a table's entry
        self._before: Step | None = None
        self._around = Surroundings()
        self._held = ""

    def add(self, step: Step, around: Surroundings) -> None:
        before, held = self._before, step.unflushed.decode(errors="replace")
        news: dict[str, object] = {}  # only what differs from the step before
        if held != self._held:
            is_longer = held.startswith(self._held)
            news["heldMore" if is_longer else "held"] = held[len(self._held) * is_longer:]
        news |= {name: getattr(around, name) for name in ("written", "typed")
                 if getattr(around, name) != getattr(self._around, name)}
        if around.label != str(len(self._steps) + 1):
            news["label"] = around.label
        if step.sharing or step.others:
            news["process"] = step.map.pid
        if around.kernel_lines:
            news["kernel"] = _kernel_lines(around)
        if not before or step.tables is not before.tables:
            news["tables"] = self._table_changes(step.tables, before.tables if before else None)
        if step.processor and step.processor.listing:
            news["instruction"] = [self._listing(step.processor.listing), step.eip]
        self._steps.append([self._parts.add(caption(step)), self._file(step.line.path),
                            step.line.number, step.call, self._drawings(step),
                            *[news] * bool(news)])
        self._before, self._around, self._held = step, around, held

    def _drawings(self, step: Step) -> list[int] | None:
        if self._undrawn is None:
            return drawings(step, self._before, self._parts)
        self._undrawn.append(step)
        return None

    def drawn(self, number: int) -> str:
        """The drawings of one step, and the parts that are new in them, as JSON."""
        assert self._undrawn
        numbers = drawings(self._undrawn[number - 1],
                           self._undrawn[number - 2] if number > 1 else None, self._parts)
        first, parts = self._parts_given, self._parts.all
        self._parts_given = len(parts)
        return json.dumps({"step": number, "drawings": numbers, "first": first,
                           "parts": parts[first:]})

    def _file(self, path: str) -> int:
        return self._files.setdefault(path, len(self._files))

    def _listing(self, listing: list[Listed]) -> int:
        if listing[0].address not in self._listings:
            self._listings[listing[0].address] = [
                [each.address, self._file(each.line.path), each.line.number, instruction_text(each)]
                for each in listing]
        return listing[0].address

    def _table_changes(self, now: PageTables, before: PageTables | None) -> dict[object, object]:
        """By the number of the table, and then by the index. The directory is one more table."""
        tables, old = ({ENTRIES: each.directory, **each.tables} if each else {}
                       for each in (now, before))
        changes: dict[object, object] = {"directory": now.directory_frame, "zeros": now.zero_frame}
        for number in sorted({*tables, *old}):
            if (table := tables.get(number, ZEROS)) != old.get(number):
                new, gone = entries_of(table), entries_of(old.get(number, ZEROS))
                changes[number] = {index: new.get(index, 0) for index in sorted({*gone, *new})
                                   if new.get(index) != gone.get(index)}
                self._flags |= {bits: entry_flags(bits)
                                for bits in {entry % PAGE_SIZE for entry in new.values()}}
        return changes

    def text(self, story: Story) -> str:
        calls, self._parts_given = story.calls, len(self._parts.all)
        trees: dict[Runner, list[CallNode]] = {}
        for call in calls:
            trees.setdefault(call.runner, []).append(call)
        data = {
            **self._settings, "steps": self._steps, "parts": self._parts.all,
            "files": [{"name": os.path.basename(path), "lines": source_lines(path)}
                      for path in self._files],
            "listings": self._listings, "flags": dict(sorted(self._flags.items())),
            "output": story.output.text, "input": story.input.text,
            "ending": {**asdict(story.ending),
                       "kernel": _kernel_lines(story.latest) * (story.ending.kind != "limit")},
            "sizes": {"left": arranging.LEFT, "addresses": rows.ADDRESSES,
                      "beside": arranging.RIGHT_BESIDE, "tree": tree.width_of(calls),
                      "treeLine": tree.LINE},
            "trees": [[[call.number, call.parent, call.first_step, *node]
                       for call, node in zip(each, tree.nodes(each))] for each in trees.values()],
            "legend": legend.entries(),
        }
        files = resources.files(__package__)
        return string.Template((files / "page.html").read_text(encoding="utf-8")).substitute(
            title=svg.escaped(story.title), hatching=svg.HATCHING,
            style=svg.style_sheet() + "".join((files / name).read_text(encoding="utf-8")
                                              for name in ("page.css", "dark.css")),
            script="".join((files / name).read_text(encoding="utf-8") for name in SCRIPTS),
            data=_as_script_text(data))


def _kernel_lines(around: Surroundings) -> list[str]:
    """The first is a summary."""
    return [around.summary, *around.kernel_lines] if around.kernel_lines else []


def _as_script_text(data: object) -> str:
    """Within a script element, only these two can be taken for markup."""
    text = json.dumps(data, separators=(",", ":"))
    return text.replace("</", "<\\/").replace("<!", "\\u003c!")
