"""Lists the kernel assignments. `start` writes a tree in which one part of the kernel is left to
write, with a handout. `grade` tests the files of that part in a fresh tree, stage by stage, and
explains the first failure. Its status is 0 whatever the verdicts are."""

import argparse
import json
import shlex
import shutil
import textwrap
from pathlib import Path

from cutaway.assignments import catalog, feedback, starter, work
from cutaway.assignments.catalog import Assignment
from cutaway.assignments.grader import Grader
from cutaway.assignments.trial import Mark, without_run
from cutaway.base import terminal
from cutaway.base.errors import CutawayError, missing_tool
from cutaway.base.outputs import Inputs, Kind, Output, write_text
from cutaway.base.workspace import workspace
from cutaway.grading.records import remove_earlier
from cutaway.machine import qemu
from cutaway.toolchain import sandbox
from cutaway.toolchain.build_tools import gcc_version

OPERANDS = {"start": ["NAME", "DIR"], "grade": ["DIR"]}
ACTION_OF_OPTION = {"solution": "start", "assignment": "grade", "json": "grade",
                    "gradescope": "grade"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [start [--solution] NAME DIR | grade [options] DIR]"
    add = parser.add_argument
    add("words", nargs="*", metavar="start NAME DIR | grade DIR",
        help="what to do; with nothing, the assignments are listed")
    add("--solution", action="store_true", help="for start: write the tree with the part solved")
    add("--assignment", metavar="NAME",
        help="for grade: the assignment to test, whatever DIR says; DIR then needs only its files")
    add("--json", type=Path, metavar="FILE", help="for grade: write every verdict as JSON")
    add("--gradescope", type=Path, metavar="FILE",
        help="for grade: write Gradescope's results.json")


def execute(args: argparse.Namespace) -> int:
    action, *operands = [*args.words, *args.arguments] or [None]
    _check_usage(action, operands, args)
    if action == "start":
        _start(catalog.named(operands[0]), Path(operands[1]), args.solution)
    elif action == "grade":
        _grade(Path(operands[0]), args)
    else:
        _list()
    return 0


def _check_usage(action: str | None, operands: list[str], args: argparse.Namespace) -> None:
    if action is not None and action not in OPERANDS:
        raise CutawayError(f"`cutaway assignment` can start or grade, but not '{action}' "
                           "(see `cutaway assignment --help`)")
    if action and (len(operands) != len(OPERANDS[action]) or not all(operands)):
        raise CutawayError(f"write it as: cutaway assignment {action} {' '.join(OPERANDS[action])}")
    for option, its_action in ACTION_OF_OPTION.items():
        if getattr(args, option) and action != its_action:
            raise CutawayError(f"--{option} is an option of `cutaway assignment {its_action}`")


def _list() -> None:
    for assignment in catalog.assignments():
        print(f"  {assignment.name:15}{assignment.summary}")
    print("\nBegin one with `cutaway assignment start NAME DIR`, and test your work with "
          "`cutaway assignment grade DIR`.")


def _start(assignment: Assignment, tree: Path, with_solution: bool) -> None:
    starter.start(assignment, tree, with_solution)
    print(terminal.printable(f"Wrote {tree}. Read {starter.HANDOUT} in it, and change only "
                             f"{', '.join(assignment.files)}."))
    print(f"\n  {terminal.printable(f'cd {shlex.quote(str(tree))}')}\n  make -j4\n"
          "  ./cutaway assignment grade .")


def _grade(directory: Path, args: argparse.Namespace) -> None:
    outputs = [Output(path, kind, option) for path, kind, option in [
        (args.json, Kind.JSON, "--json"), (args.gradescope, Kind.GRADESCOPE, "--gradescope")]
        if path]
    remove_earlier(outputs, Inputs([directory]))
    if not directory.is_dir():
        raise CutawayError(f"{directory} is not a directory")
    assignment = catalog.named(args.assignment) if args.assignment else catalog.of_tree(directory)
    source = starter.source_of(assignment)
    try:
        handed_in = work.take(assignment, directory, source)
    except CutawayError as error:  # a student who uploads the wrong files must be told so
        marks = [without_run(stage, "error", str(error)) for stage in assignment.stages]
        _record(assignment, marks, [terminal.printable(str(error))], args)
        raise
    _check_tools()
    with workspace() as temporary:
        grader = Grader(assignment, source | handed_in.files, temporary)
        said = feedback.remarks(handed_in, grader.build)
        print("".join(f"{each}\n\n" for each in said), end="")
        marks = [_shown(mark) for mark in grader.marks()]
    _record(assignment, marks, said, args)
    print(f"\n{assignment.name}: {feedback.passed(marks)} of {len(marks)} stages passed.")
    if first := next((mark for mark in marks if mark.verdict != "pass"), None):
        finding, *rest = feedback.explanation(assignment, first).split("\n")
        print(f"\nThe first stage that failed is `{first.stage.name}`.")
        print("\n".join([*textwrap.wrap(finding, terminal.WIDTH), *rest]))


def _record(assignment: Assignment, marks: list[Mark], said: list[str],
            args: argparse.Namespace) -> None:
    if args.json:
        results = feedback.as_json(assignment, marks, said, not sandbox.problem())
        write_text(args.json, json.dumps(results, indent=2) + "\n")
    if args.gradescope:
        results = feedback.for_gradescope(assignment, marks, said)
        write_text(args.gradescope, json.dumps(results, indent=2) + "\n")


def _check_tools() -> None:
    """What would fail for everyone is no student's verdict."""
    gcc_version()
    for tool in "make", qemu.QEMU[0]:
        if not shutil.which(tool):
            raise missing_tool(tool)
    if problem := sandbox.problem():
        terminal.say(f"cutaway: the compiler runs without a sandbox, because {problem}. So the "
                     "files that are graded can read any file that you can.")


def _shown(mark: Mark) -> Mark:
    word = {"pass": "pass", "error": "----", "compile-error": "----"}.get(mark.verdict, "FAIL")
    print(f"  {word}  {mark.stage.name:16}{mark.stage.title}", flush=True)
    return mark
