"""Without a name, lists the course. With one, explains that lesson's idea, asks for a prediction,
runs its program, and sets an exercise. The status is 0 if the program ended as intended, which for
some is by a segmentation fault."""

import argparse
import signal
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.course import reader, text
from cutaway.running.runner import run
from cutaway.toolchain import catalog, rebuild
from cutaway.toolchain.catalog import Lesson


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a lesson's name, or its number")


def execute(args: argparse.Namespace) -> int:
    if args.arguments:
        raise CutawayError("a lesson takes no arguments; for that, use `cutaway run NAME -- ARG`")
    if args.name is None:
        print(text.contents(), end="")
        return 0
    return _take(_choose(args.name))


def _choose(name: str) -> Lesson:
    numbered = {str(number): lesson for number, lesson in enumerate(catalog.lessons(), 1)}
    lesson = catalog.find(name) or numbered.get(name)
    if not lesson:
        raise CutawayError(f"there is no lesson {name!r}; the nearest: "
                           f"{', '.join(catalog.nearest_names(name))} (`cutaway lesson` lists all)")
    return lesson


def _take(lesson: Lesson) -> int:
    rebuild.kernel()
    print(text.opening(lesson), flush=True)
    chosen = reader.prediction(lesson)
    with reader.paged():
        status = run(lesson.sources, [], Options()).exit_code
        if lesson.ends and status == lesson.intended_status:
            print(f"\n[{lesson.name} was ended by {lesson.ends.name}, as intended]")
    if status - 128 in (signal.SIGINT, signal.SIGPIPE):  # the reader's doing, not the lesson's
        return status
    if status != lesson.intended_status:
        terminal.say(f"cutaway: lesson {lesson.name} did not end as intended: its status was "
                     f"{status}, not {lesson.intended_status}")
        return status or 1
    print(text.verdict(lesson, chosen) + "\n" + text.closing(lesson, Path.cwd()), end="")
    for following in catalog.lessons()[catalog.lessons().index(lesson) + 1:][:1]:
        print(f"\nNext: cutaway lesson {following.name}")
    return 0
