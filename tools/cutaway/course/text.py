"""A lesson's text for an 80-column screen: the terminal's, or the ISO's."""

import shlex
import string
import textwrap
from pathlib import Path

from cutaway.base.paths import ROOT
from cutaway.toolchain import catalog
from cutaway.toolchain.catalog import Lesson

WIDTH = 79


def contents() -> str:
    lines, number = [], 0
    for chapter, lessons in catalog.chapters().items():
        lines.append(chapter)
        for number, lesson in enumerate(lessons, number + 1):
            lines.append(f"{number:4}  {lesson.name:<17}{lesson.title}")
        lines.append("")
    return "\n".join(lines) + f"\nStart with: cutaway lesson {catalog.lessons()[0].name}\n"


def opening(lesson: Lesson) -> str:
    """Returns what comes before the program runs."""
    heading = f"Lesson {lesson.name}: {lesson.title}"
    choices = [_fill(choice, f"  {letter}) ") for letter, choice in zip(letters(lesson),
                                                                        lesson.choices)]
    return _paragraphs(heading + "\n" + "=" * len(heading), _fill(lesson.idea),
                       "\n".join([_fill("Predict: " + lesson.predict), *choices]))


def letters(lesson: Lesson) -> str:
    return string.ascii_lowercase[:len(lesson.choices)]


def prompt(lesson: Lesson) -> str:
    *others, last = list(letters(lesson)) or [""]
    first = f"Type {', '.join(others)} or {last}" if others else "Make your prediction"
    return f"{first}, then press Enter to run the program"


def verdict(lesson: Lesson, chosen: int) -> str:
    """A line for a student who has made choice number CHOSEN, or else an empty one."""
    if not chosen:
        return ""
    letter, right = letters(lesson)[chosen - 1], letters(lesson)[lesson.right - 1]
    return (f"You chose {letter}, and that is right." if letter == right else
            f"You chose {letter}, but the right choice is {right}.")


def closing(lesson: Lesson, directory: Path = ROOT) -> str:
    """Returns what comes after it, for a reader whose shell is in DIRECTORY."""

    def typed(path: Path) -> str:
        inside = path.is_relative_to(directory)
        return shlex.quote(str(path.relative_to(directory) if inside else path))

    source = lesson.sources[0]
    return _paragraphs(
        _fill(f"The question was: {lesson.predict}") + "\n" + _fill(f"Answer: {lesson.outcome}"),
        _fill("Exercise: " + lesson.exercise),
        "To try it, change a copy of the program:\n"
        f"  cp {typed(source)} my-{source.name}\n"
        f"  cutaway run my-{source.name}\n"
        f"The answer is in {typed(ROOT / 'docs' / 'answers.md')}",
        f"In GDB, started by: cutaway debug {lesson.name}\n"
        + textwrap.indent(gdb_session(lesson), "  "),
    )


def gdb_session(lesson: Lesson) -> str:
    width = max((len(step.command) for step in lesson.gdb if step.remark), default=0)
    return "\n".join(
        f"{step.command:<{width}}   ({step.remark})" if step.remark else step.command
        for step in lesson.gdb
    )


def _fill(prose: str, label: str = "") -> str:
    return textwrap.fill(prose.replace("`", ""), WIDTH, break_on_hyphens=False,
                         initial_indent=label, subsequent_indent=" " * len(label))


def _paragraphs(*paragraphs: str) -> str:
    return "\n\n".join(paragraphs) + "\n"
