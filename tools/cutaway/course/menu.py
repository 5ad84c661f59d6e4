"""The file /menu, from which an image's /init learns what it holds.

user/menu/entries.c reads it. Run as a program, this writes the whole course's to standard output.
"""

import math
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from cutaway.base.options import Options
from cutaway.toolchain import catalog
from cutaway.toolchain.catalog import Lesson
from cutaway.toolchain.program import Program, environment
from . import text

WITHOUT_PASCAL = (
    "This image was built without Free Pascal, which is a download, so the program\n"
    "is left out. To add it: make pascal-lesson\n"
)


@dataclass(frozen=True)
class Entry:
    """The program /home/NAME. The fields are written in this order, each ended by a zero byte."""

    name: str
    chapter: str
    title: str = ""
    opening: str = ""
    closing: str = ""
    if_absent: str = ""
    intended_status: int = 0
    intro: int = 0
    prompt: str = ""
    verdicts: tuple[str, ...] = ()  # one for each choice of the prediction


def lesson_entry(lesson: Lesson) -> Entry:
    return Entry(
        lesson.name,
        lesson.chapter,
        lesson.title,
        text.opening(lesson),
        text.closing(lesson),
        WITHOUT_PASCAL if lesson.sources[0].suffix == ".pas" else "",
        lesson.intended_status,
        int(lesson.intro),
        text.prompt(lesson),
        tuple(text.verdict(lesson, number + 1) for number in range(len(lesson.choices))),
    )


def encode(entries: Iterable[Entry], options: Options, arguments: Sequence[str] = (),
           programs: Sequence[Program] = ()) -> bytes:
    """How every program is started comes first, then the entries. A list follows its length."""
    variables = environment(options, programs)
    milliseconds = math.ceil(min((options.timeout or 0) * 1000, 2**31 - 1))
    fields = [milliseconds, len(arguments), *arguments, len(variables), *variables]
    for entry in entries:
        fields += [*astuple(entry)[:-1], len(entry.verdicts), *entry.verdicts]
    return os.fsencode("".join(f"{field}\0" for field in fields))


if __name__ == "__main__":
    sys.stdout.buffer.write(encode(map(lesson_entry, catalog.lessons()), Options()))
