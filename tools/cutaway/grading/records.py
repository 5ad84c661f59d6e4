"""The files that `cutaway grade` writes. Results wait on the disk, so memory does not grow with
the class, and each file is then written in the order in which the submissions were named."""

import csv
import io
import json
import pickle
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cutaway.base.errors import CutawayError
from cutaway.base.outputs import Inputs, Kind, Output, naming_errors, write_text, writing
from cutaway.base.terminal import printable
from cutaway.views.outcome import JSON_VERSION
from . import feedback
from .marks import Mark, Result
from .names import file_names

STARTS_OF_FORMULAS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Destinations:
    json: Path | None
    csv: Path | None
    gradescope: Path | None
    feedback: Path | None


class Records:
    def __init__(self, destinations: Destinations, names: Sequence[str]) -> None:
        self._to = destinations
        self._names = names
        self._pages = ([self._to.feedback / f"{name}.txt" for name in file_names(names)]
                       if self._to.feedback else [])
        self._files = [Output(path, kind, option) for path, kind, option in [
            (self._to.json, Kind.JSON, "--json"), (self._to.csv, Kind.GRADE_BOOK, "--csv"),
            (self._to.gradescope, Kind.GRADESCOPE, "--gradescope")] if path]
        self._waiting: dict[int, Path] = {}

    def prepare(self, inputs: Inputs) -> None:
        if self._to.gradescope and len(self._names) > 1:
            raise CutawayError("--gradescope writes the results of one submission, but "
                               f"{len(self._names)} were named")
        if self._to.feedback:
            with naming_errors(self._to.feedback):
                self._to.feedback.mkdir(parents=True, exist_ok=True)
        outputs = self._files + [Output(page, Kind.FEEDBACK, "--feedback", is_named_by_user=False)
                                 for page in self._pages]
        remove_earlier(outputs, inputs)

    def add(self, number: int, result: Result, folder: Path) -> None:
        """FOLDER keeps the result until the end."""
        if self._pages:
            write_text(self._pages[number], feedback.page(result))
        path = folder / f"{number}.result"
        with naming_errors(path):
            path.write_bytes(pickle.dumps(result))
        self._waiting[number] = path

    def results(self) -> Iterator[Result]:
        for number in sorted(self._waiting):
            yield pickle.loads(self._waiting[number].read_bytes())

    def write(self, test_names: list[str], is_sandboxed: bool) -> None:
        if self._to.json:
            with writing(self._to.json) as file:
                file.writelines(piece.encode() for piece in self._json(is_sandboxed))
        if self._to.csv:
            with writing(self._to.csv) as file:
                file.write(_csv_row(["name", "passed", "total", *test_names]))
                file.writelines(_csv_row([each.name, each.passed, len(each.marks),
                                          *(mark.verdict for mark in each.marks)])
                                for each in self.results())
        if self._to.gradescope:
            for result in self.results():
                write_text(self._to.gradescope, json.dumps(_gradescope(result), indent=2) + "\n")

    def _json(self, is_sandboxed: bool) -> Iterator[str]:
        yield f'{{\n  "version": {JSON_VERSION},\n  "submissions": ['
        for count, result in enumerate(self.results()):
            entry = {"name": result.name, "passed": result.passed, "total": len(result.marks),
                     "compiled": result.compiled, "tests": list(map(_mark_json, result.marks))}
            yield "," * bool(count) + "\n" + textwrap.indent(json.dumps(entry, indent=2), " " * 4)
        yield (f'\n  ],\n  "is_complete": {json.dumps(len(self._waiting) == len(self._names))},\n'
               f'  "is_sandboxed": {json.dumps(is_sandboxed)}\n}}\n')


def remove_earlier(outputs: Sequence[Output], inputs: Inputs) -> None:
    """Refuses what would lose work. Then it removes earlier results, which must not pass for
    these if the command fails or is killed."""
    inputs.check(outputs)
    for output in outputs:
        if output.holds_earlier_output:
            with naming_errors(output.path):
                output.path.resolve().unlink()


def _mark_json(mark: Mark) -> dict[str, Any]:
    return {"name": mark.name, "verdict": mark.verdict, "file": mark.file,
            "difference": asdict(mark.difference) if mark.difference else None,
            "report": mark.report}


def _csv_row(cells: Sequence[str | int]) -> bytes:
    """A spreadsheet would run a cell that looks like a formula. An apostrophe keeps it text."""
    texts = (printable(str(cell)) for cell in cells)
    row = io.StringIO()
    quoting = csv.QUOTE_ALL if ";" in "".join(map(str, cells)) else csv.QUOTE_MINIMAL
    csv.writer(row, quoting=quoting).writerow(
        "'" * text.lstrip().startswith(STARTS_OF_FORMULAS) + text for text in texts)
    return row.getvalue().encode()


def _gradescope(result: Result) -> dict[str, Any]:
    return gradescope_form(feedback.overview(result), [
        (mark.name, mark.verdict == "pass", feedback.explanation(mark)) for mark in result.marks])


def gradescope_form(overview: str, tests: Sequence[tuple[str, bool, str]]) -> dict[str, Any]:
    """TESTS are each a name, whether it passed, and its feedback. Each format is named as text,
    so that nothing a program prints is taken for HTML."""
    return {
        "score": sum(has_passed for _, has_passed, _ in tests),
        "output": overview,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [{"name": printable(name), "score": int(has_passed), "max_score": 1,
                   "status": "passed" if has_passed else "failed", "output": text}
                  for name, has_passed, text in tests],
    }
