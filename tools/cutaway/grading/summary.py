"""What the instructor sees: the progress, and at the end a table of the class."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator

from cutaway.base import terminal
from cutaway.base.terminal import clipped, columns, printable
from .marks import Result

ERASE_LINE = "\r\x1b[K"
SECONDS_BETWEEN_LINES = 5.0  # where a line cannot be rewritten
MOST_CAUSES = 8
WIDEST_COLUMN = 50


class Progress:
    def __init__(self, total: int) -> None:
        self.done = 0
        self._total = total
        self._is_on_terminal = os.isatty(2) and os.environ.get("TERM") != "dumb"
        self._next_line = 0.0
        self._show()

    def advance(self) -> None:
        self.done += 1
        self._show()

    def erase(self) -> None:
        terminal.say(ERASE_LINE * self._is_on_terminal, end="")

    def _show(self) -> None:
        text = f"cutaway: graded {self.done} of {self._total}"
        if self._is_on_terminal:
            terminal.say(ERASE_LINE + text, end="")
        elif self.done and (time.monotonic() >= self._next_line or self.done == self._total):
            self._next_line = time.monotonic() + SECONDS_BETWEEN_LINES
            terminal.say(text)


def lines(results: Callable[[], Iterator[Result]]) -> Iterator[str]:
    """RESULTS is called twice, so that they need not all be in memory."""
    names = ["Submission", *(printable(result.name) for result in results())]
    width = min(max(map(columns, names)), WIDEST_COLUMN)

    def row(name: str, passed: str, causes: str) -> str:
        return f"{name}{' ' * (width - columns(name))}  {passed:>7}  {causes}".rstrip()

    yield row("Submission", "Passed", "Failures")
    in_class, faultless = Counter[str](), 0
    for result in results():
        causes = Counter(mark.cause for mark in result.marks if mark.verdict != "pass")
        in_class.update(causes.keys())
        faultless += not causes
        listing = ", ".join(cause + f" ({count})" * (count > 1) for cause, count in causes.items())
        if errors := [mark for mark in result.marks if mark.verdict == "error"]:
            listing += f": {errors[0].report.get('message', '')}"
        yield row(printable(result.name), f"{result.passed}/{len(result.marks)}", clipped(listing))
    yield f"\n{faultless} of {len(names) - 1} passed every test."
    if in_class:
        yield "\nThe commonest causes, with the number of submissions that have each:"
        yield from (f"{count:5}  {cause}" for cause, count in in_class.most_common(MOST_CAUSES))
