"""Runs a program and records its memory at each of its own lines. FILE.html is a page that steps
through the run; FILE.svg is one step as a picture. The streams and the exit status are as for
`run`."""

import argparse
import shlex
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.options import add_options, add_program_argument, options_from
from cutaway.base.outputs import Kind, Output, write_text
from cutaway.base.terminal import printable, say
from cutaway.machine.link import Wish
from cutaway.machine.session import Session
from cutaway.model.recording.data import Request, Step
from cutaway.running.recording import Recording
from cutaway.running.results import clear_after_wrong_usage
from cutaway.running.runner import built, wishes_for_report
from cutaway.views.trace.page import Page
from cutaway.views.trace.slide import PARTS, Slide
from cutaway.views.trace.story import Story, Surroundings
from cutaway.views.wording.notation import counted

DEFAULT_STEPS = 1000

after_wrong_usage = clear_after_wrong_usage


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number, 1 or more")
    return int(text)


def _label(text: str) -> str:
    """Such as 7, or 7.2 for the second step of a child after that."""
    return ".".join(str(_count(part)) for part in text.split(".", 1))


def _whole_part(label: str | None) -> int:
    return int(label.partition(".")[0]) if label else 0


def configure(parser: argparse.ArgumentParser) -> None:
    add_program_argument(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE",
        help="FILE.html for the page, or FILE.svg for a picture of one step")
    add("--step", type=_label, metavar="N",
        help="the step that the picture shows (default: the last), or at which the page opens")
    add("--max-steps", type=_count, metavar="N",
        help=f"stop the program after N steps (default: {DEFAULT_STEPS})")
    add("--from", dest="start", metavar="FUNCTION", help="start at the first call of FUNCTION")
    add("--by", choices=("line", "instruction"),
        help="what a step is (default: a line, but in assembly an instruction)")
    add("--unfold", action="store_true",
        help="draw every frame and block that was recorded, and open C++ containers")
    add("--omit", action="append", choices=PARTS, default=[], metavar="PART",
        help=f"leave a part out of a picture: {', '.join(PARTS)}")
    add_options(parser)


def check_usage(args: argparse.Namespace) -> None:
    path: Path = args.output
    if path.suffix.lower() not in (".html", ".htm", ".svg"):
        raise CutawayError(f"{path} must end in .html, for the page, or .svg, for a picture")
    if args.omit and path.suffix.lower() != ".svg":
        raise CutawayError("--omit is for pictures; the page has every part")
    if args.max_steps and _whole_part(args.step) > args.max_steps:
        raise CutawayError(f"--step {args.step} lies beyond --max-steps {args.max_steps}")


def execute(args: argparse.Namespace) -> int:
    options = options_from(args)
    is_picture = args.output.suffix.lower() == ".svg"
    most_steps = args.max_steps or max(DEFAULT_STEPS, _whole_part(args.step))
    if is_picture and args.step and args.step.isdecimal():
        most_steps = int(args.step)
    request = Request(args.start, most_steps, args.by)
    view: Slide | Page = (Slide(args.unfold, args.omit, args.step) if is_picture
                          else Page(args.unfold, args.step or 1))
    labels = set()

    def add(step: Step, surroundings: Surroundings) -> None:
        labels.add(surroundings.label)
        view.add(step, surroundings)

    drawing = Output(args.output, Kind.DRAWING, "-o")
    with built(args.program, options, [drawing]) as (program, directory):
        with Session(program, args.arguments, options, directory,
                     wishes=wishes_for_report(options) | Wish.RECORD) as session:
            title = shlex.join([program.name, *args.arguments])
            story = Recording(session, title, request, add).run()
        if story.ending.kind == "failure" and (is_picture or not story.steps):
            raise CutawayError(story.ending.headline)
        if not story.steps:
            goal = args.start or "a line of its own"
            raise CutawayError(f"the program ended before it reached {goal}")
        if args.step and args.step not in labels:
            raise CutawayError(f"there is no step {args.step}: the run has {story.numbered}")
        write_text(args.output, view.text(story))
    say("\n" * session.left_line_open + _summary(story, args, is_picture))
    if story.ending.kind == "failure":
        raise CutawayError(story.ending.headline)
    return story.exit_code


def _summary(story: Story, args: argparse.Namespace, is_picture: bool) -> str:
    what = f"step {args.step or story.numbered}" if is_picture else counted(story.numbered, "step")
    if not is_picture and story.steps > story.numbered:
        what += f", and {story.steps - story.numbered:,} of child processes,"
    is_cut_short = story.ending.kind == "limit" and not (is_picture and args.step)
    return (f"cutaway: wrote {what} to {printable(str(args.output))}"
            + "; the program was stopped there (--max-steps N records more)" * is_cut_short)
