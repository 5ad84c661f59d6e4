"""docs/course.md and docs/answers.md, from the lessons' text. `make course-docs` writes them."""

import re
import textwrap
from collections.abc import Callable

from cutaway.base.paths import ROOT
from cutaway.toolchain import catalog
from cutaway.toolchain.catalog import Lesson
from . import text

NOTICE = "<!-- Made from user/text by `make course-docs`. -->"
LIST_MARKER = re.compile(r"^(\d+(?=\.)|(?=[-+*]))([-+*.] )")


def pages() -> dict[str, str]:
    """Returns each page's contents, by its path from the root."""
    course = _page(
        "# The course",
        _fill(
            f"{len(catalog.lessons())} lessons on how a running program uses memory. Each is a"
            " short, ordinary program that takes every address and size from its own running code."
            " Run one with `cutaway lesson NAME`, or boot `build/cutaway.iso` for a menu of them"
            " all. The [answers](answers.md) stand apart, and [teaching.md](teaching.md) covers"
            " the ISO and writing lessons of your own."
        ),
        _contents(),
        *_by_chapter(_lesson),
    )
    answers = _page(
        "# Answers",
        "To the predictions and exercises of [the course](course.md).",
        *_by_chapter(_answers),
    )
    return {"docs/course.md": course, "docs/answers.md": answers}


def _contents() -> str:
    rows = ["| Chapter | Lesson | Subject |", "|---|---|---|"]
    for chapter, lessons in catalog.chapters().items():
        for lesson in lessons:
            first = chapter if lesson is lessons[0] else ""
            rows.append(f"| {first} | [{lesson.name}](#{lesson.name}) | {lesson.title} |")
    return "\n".join(rows)


def _by_chapter(describe: Callable[[Lesson], list[str]]) -> list[str]:
    blocks = []
    for chapter, lessons in catalog.chapters().items():
        blocks.append(f"## {chapter}")
        for lesson in lessons:
            blocks += [f"### {lesson.name}", *describe(lesson)]
    return blocks


def _lesson(lesson: Lesson) -> list[str]:
    paths = [source.relative_to(ROOT) for source in lesson.sources]
    sources = " with ".join(f"[{path}](../{path})" for path in paths)
    return [
        _fill(lesson.idea),
        _fill(f"**Predict.** {lesson.predict}"),
        *filter(None, ["\n".join(f"- {choice}" for choice in lesson.choices)]),
        _fill(f"Run `cutaway lesson {lesson.name}`. The program is {sources}."),
        _fill(f"**Exercise.** {lesson.exercise} ([Answer](answers.md#{lesson.name}))"),
        f"In GDB, started by `cutaway debug {lesson.name}`:",
        f"```\n{text.gdb_session(lesson)}\n```",
    ]


def _answers(lesson: Lesson) -> list[str]:
    return [
        _fill(f"**Predict.** {lesson.predict}"),
        _fill(lesson.outcome, "> "),
        _fill(f"**Exercise.** {lesson.exercise}"),
        _fill(lesson.answer, "> "),
    ]


def _fill(prose: str, indent: str = "") -> str:
    # Markdown would take a line that starts with "1." or "+" for an item of a list.
    lines = textwrap.wrap(prose, 100 - len(indent), break_on_hyphens=False,
                          break_long_words=False)
    return "\n".join(indent + LIST_MARKER.sub(r"\1\\\2", line) for line in lines)


def _page(*blocks: str) -> str:
    return "\n\n".join([NOTICE, *blocks]) + "\n"


if __name__ == "__main__":
    for name, contents in pages().items():
        (ROOT / name).write_text(contents, encoding="utf-8")
