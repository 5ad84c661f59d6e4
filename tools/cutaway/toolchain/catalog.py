"""The lessons, in order: programs in user/lessons, and their text in user/text."""

import configparser
import difflib
import functools
import signal
from dataclasses import dataclass
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.languages import encoding_problem
from cutaway.base.paths import ROOT

PROGRAMS = ROOT / "user" / "lessons"
TEXT = ROOT / "user" / "text"
SUFFIXES = (".c", ".cpp", ".asm", ".pas")


@dataclass(frozen=True)
class GdbStep:
    command: str
    remark: str


@dataclass(frozen=True)
class Lesson:
    name: str
    chapter: str
    title: str
    idea: str
    predict: str
    choices: list[str]
    """For the prediction; a lesson may have none."""
    right: int
    """Which of the choices is right, counted from 1; or 0."""
    outcome: str
    exercise: str
    answer: str
    gdb: list[GdbStep]
    intro: bool
    """Whether it is among the first lessons, which `make run` plays when it has no terminal."""
    ends: signal.Signals | None
    """The signal that is meant to end it, if it is not meant to exit with 0."""
    sources: list[Path]

    @property
    def intended_status(self) -> int:
        return 128 + self.ends if self.ends else 0


@functools.cache
def lessons() -> list[Lesson]:
    found = []
    for path in sorted(TEXT.glob("*.ini")):
        if problem := encoding_problem(str(path)):
            raise CutawayError(problem)
        chapter = configparser.ConfigParser(interpolation=None)
        chapter.read(path, encoding="utf-8-sig")
        found += [_lesson(chapter[name]) for name in chapter.sections()]
    return found


def chapters() -> dict[str, list[Lesson]]:
    grouped: dict[str, list[Lesson]] = {}
    for lesson in lessons():
        grouped.setdefault(lesson.chapter, []).append(lesson)
    return grouped


def find(name: str) -> Lesson | None:
    return next((lesson for lesson in lessons() if lesson.name == name), None)


def nearest_names(name: str) -> list[str]:
    """Returns the names that contain NAME or look like it; failing those, the least unlike."""
    names = [lesson.name for lesson in lessons()]
    wanted = Path(name).stem.lower()
    near = [each for each in names if wanted in each] + difflib.get_close_matches(wanted, names)
    return list(dict.fromkeys(near))[:3] or difflib.get_close_matches(wanted, names, cutoff=0)


def _lesson(section: configparser.SectionProxy) -> Lesson:
    def prose(key: str) -> str:
        if key not in section:
            raise CutawayError(f"the text of lesson {section.name} has no '{key}'")
        return " ".join(section[key].split())

    steps = [line.partition(" | ") for line in section.get("gdb", "").splitlines()]
    candidates = [PROGRAMS / (section.name + suffix) for suffix in SUFFIXES]
    choices = section.get("choices", "").strip().splitlines()
    right = section.get("right", "0")
    if right not in (map(str, range(1, len(choices) + 1)) if choices else ["0"]):
        raise CutawayError(f"in the text of lesson {section.name}, 'right' must be the number of "
                           "one of its 'choices'")
    return Lesson(
        name=section.name,
        chapter=prose("chapter"),
        title=prose("title"),
        idea=prose("idea"),
        predict=prose("predict"),
        choices=choices,
        right=int(right),
        outcome=prose("outcome"),
        exercise=prose("exercise"),
        answer=prose("answer"),
        gdb=[GdbStep(command, remark) for command, _, remark in steps],
        intro=section.getboolean("intro", fallback=False),
        ends=signal.Signals[section["ends"]] if "ends" in section else None,
        sources=[path for path in candidates if path.is_file()],
    )
