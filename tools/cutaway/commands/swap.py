"""Compares the page replacement policies. It runs a program, or a textbook's reference string, with
each policy and several numbers of frames. It prints a table of the page faults beside the optimum,
and draws them as a plot."""

import argparse
import re
import shlex
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.options import (DEFAULT_SWAP_MEGABYTES, POLICIES, Options, add_options,
                                  add_program_argument, parse_frames, parse_policy, parse_seconds)
from cutaway.base.outputs import Kind, Output, write_text
from cutaway.running import results
from cutaway.running.runner import built
from cutaway.swapping import optimum, table
from cutaway.swapping.plot import plot
from cutaway.swapping.trials import Trials, usual_sizes
from cutaway.views.outcome import Outcome

REFERENCES_PROGRAM = Path(optimum.__file__).with_name("references.c")
DEFAULT_PLOT = Path("faults.svg")
DEFAULT_SECONDS = 30
MOST_SIZES, MOST_REFERENCES = 64, 1000
LEAST_USUAL_FRAMES = 4  # for a program. With fewer, nearly every instruction faults
SHARED_OPTIONS = ("static", "cflags", "compile_timeout", "heap", "files", "env", "mem", "swap",
                  "schedule")


def _sizes(text: str) -> list[int]:
    sizes: set[int] = set()
    for part in text.split(","):
        first, *last = map(parse_frames, part.strip().split("-", 1))
        sizes.update(range(min([first, *last]), max([first, *last]) + 1))
    if len(sizes) > MOST_SIZES:
        raise argparse.ArgumentTypeError(f"'{text}' has more than {MOST_SIZES} numbers")
    return sorted(sizes)


def _references(text: str) -> list[str]:
    """The arguments for references.c."""
    words = re.findall(r"[^\s,;]+", text)
    if not 1 <= len(words) <= MOST_REFERENCES:
        raise argparse.ArgumentTypeError(f"give from 1 to {MOST_REFERENCES:,} references")
    numbers: dict[str, int] = {}
    arguments = []
    for word in words:
        if not (match := re.fullmatch(r"(\d+|[A-Za-z])(w?)", word)):
            raise argparse.ArgumentTypeError(
                f"'{word}' is not a page, such as 3 or A, nor a write to one, such as 3w")
        arguments.append(f"{numbers.setdefault(match[1].lstrip('0'), len(numbers))}{match[2]}")
    return arguments


def configure(parser: argparse.ArgumentParser) -> None:
    add_program_argument(parser, required=False)
    add = parser.add_argument
    add("--references", type=_references, metavar="PAGES",
        help='a reference string in place of a program, such as "1 2 3 1w 4"; w marks a write')
    add("--frames", dest="sizes", type=_sizes, metavar="LIST",
        help="the numbers of frames, such as 3,4 or 1-6 (default: up to all that the program uses)")
    add("--replace", dest="policies", type=parse_policy, action="append", metavar="POLICY",
        help=f"a policy to try; may be repeated (default: {', '.join(POLICIES)})")
    add("-o", "--output", type=Path, metavar="FILE",
        help=f"the plot, as SVG (default: {DEFAULT_PLOT})")
    add("--json", type=Path, metavar="FILE", help="write the results as JSON")
    add("--timeout", type=parse_seconds, default=DEFAULT_SECONDS, metavar="SECONDS",
        help="give up a run that takes longer (default: %(default)s)")
    add_options(parser, only=SHARED_OPTIONS)
    # With a seed, every run makes the same references, even with threads or random numbers.
    parser.set_defaults(swap=DEFAULT_SWAP_MEGABYTES, schedule=0)


def check_usage(args: argparse.Namespace) -> None:
    if bool(args.program) == bool(args.references):
        raise CutawayError("give either a program or --references (see `cutaway swap --help`)")
    if args.output and args.output.suffix.lower() != ".svg":
        raise CutawayError(f"{args.output} must end in .svg")


def after_wrong_usage(words: list[str], error: CutawayError) -> None:
    results.clear_after_wrong_usage(words, error, _write_failure)


def _write_failure(outcome: Outcome, path: Path) -> None:
    table.write_json(path, [], outcome.message or outcome.kind)


def execute(args: argparse.Namespace) -> int:
    options = Options(json=args.json, timeout=args.timeout,
                      **{name: getattr(args, name) for name in SHARED_OPTIONS})
    drawing = Output(args.output or DEFAULT_PLOT, Kind.PLOT, "the plot", bool(args.output))
    options.static |= bool(args.references)
    words = args.program or [str(REFERENCES_PROGRAM)]
    with built(words, options, [drawing], _write_failure) as (program, directory):
        trials = Trials(program, args.references or args.arguments, options, directory)
        pages = trials.count_pages()
        if args.references:
            pages = len({each.removesuffix("w") for each in args.references})
        sizes = args.sizes or usual_sizes(pages, 1 if args.references else LEAST_USUAL_FRAMES)
        found = [*trials.results(list(dict.fromkeys(args.policies or POLICIES)), sizes),
                 *trials.optimum(sizes)]
        print("\n".join(table.table_lines(found)), flush=True)
        title = "the reference string" if args.references else shlex.join(
            [program.name, *args.arguments])
        write_text(drawing.path, plot(title, found))
        if args.json:
            table.write_json(args.json, found)
    terminal.say(f"cutaway: wrote the plot to {terminal.printable(str(drawing.path))}")
    return 0
