"""A student who takes a lesson on a terminal: their prediction, and a screenful at a time."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from cutaway.toolchain.catalog import Lesson
from . import text

ERASE_LINE_ABOVE = "\033[A\033[K"


def _is_present() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def _ask(prompt: str) -> str:
    print(prompt, end="", flush=True)
    return sys.stdin.buffer.readline().decode(errors="replace").strip()


def _pause(prompt: str) -> None:
    _ask(f"[{prompt}] ")
    print(ERASE_LINE_ABOVE, end="")


def prediction(lesson: Lesson) -> int:
    """The number of the student's choice, or 0 if they make none."""
    letters = list(text.letters(lesson))
    while _is_present():
        typed = _ask(f"{text.prompt(lesson)}: ").lower().rstrip(").")
        if typed in letters or not typed or not letters:
            print(flush=True)
            return letters.index(typed) + 1 if typed in letters else 0
    return 0


def screenfuls(printed: str, rows: int) -> Iterator[list[str]]:
    """A paragraph, such as a picture, is divided only if it is taller than the screen."""
    shown: list[str] = []
    for paragraph in printed.rstrip("\n").split("\n\n"):
        lines = paragraph.split("\n")
        if shown and len(shown) + len(lines) > rows:
            yield shown
            shown = []
        shown += lines
        while len(shown) > rows:
            yield shown[:rows]
            del shown[:rows]
        shown.append("")
    yield shown


@contextmanager
def paged() -> Iterator[None]:
    """Holds back all that is printed meanwhile, and then shows it at the student's pace."""
    if not _is_present():
        yield
        return
    with tempfile.TemporaryFile() as held:
        terminals = {stream: os.dup(stream.fileno()) for stream in (sys.stdout, sys.stderr)}
        for stream in terminals:
            os.dup2(held.fileno(), stream.fileno())
        try:
            yield
        finally:
            for stream, terminal in terminals.items():
                stream.flush()
                os.dup2(terminal, stream.fileno())
                os.close(terminal)
        held.seek(0)
        printed = held.read().decode(errors="replace")
    *earlier, last = screenfuls(printed, max(shutil.get_terminal_size().lines - 2, 1))
    for lines in earlier:
        print("\n".join(lines))
        _pause("More: press Enter")
    print("\n".join(last))
    _pause("Press Enter for the answer, and an exercise")
