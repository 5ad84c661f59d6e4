"""Grades each submission against a directory of tests, on all cores, and prints a table of the
class. A test is the files that share a NAME, each optional: NAME.in, NAME.args, NAME.out,
NAME.status, NAME.files/ and NAME.expected/. The status is 0 whatever the verdicts are."""

import argparse
import os
import shutil
from dataclasses import replace
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError, missing_tool
from cutaway.base.options import Options, Wanted, add_options, options_from
from cutaway.base.outputs import Inputs
from cutaway.base.workspace import workspace
from cutaway.grading import suite, summary
from cutaway.grading.batch import Batch
from cutaway.grading.marks import Result
from cutaway.grading.provided import Provided
from cutaway.grading.records import Destinations, Records
from cutaway.grading.trial import CHECKED_SECONDS, DEFAULT_SECONDS, Rules
from cutaway.grading.workers import without_interruption
from cutaway.machine import qemu
from cutaway.toolchain import rebuild, sandbox, shell
from cutaway.toolchain.build_tools import gcc_version
from cutaway.toolchain.program import check_options, named_inputs

HELP_FOR_A_CLASS = {
    "timeout": "the time for each test, in which a second is a thousand million instructions "
               f"(default: {DEFAULT_SECONDS:g}, or {CHECKED_SECONDS:g} with --check)",
    "json": "write every verdict and report as JSON",
    "collect": "copy a file or directory out after each test, into HOST/SUBMISSION/TEST",
    "core": argparse.SUPPRESS,
    "serial_log": argparse.SUPPRESS,
}


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --tests DIR [options] SUBMISSION... [-- ARG...]"
    add = parser.add_argument
    add("submissions", nargs="+", metavar="SUBMISSION",
        help="a source file, a directory or a zip file")
    add("--tests", type=Path, required=True, metavar="DIR", help="the directory of tests")
    add("--with", dest="provided", action="append", default=[], metavar="FILE",
        help="add your own source or header, such as a test driver, to every submission")
    add("--ignore-trailing-space", action="store_true",
        help="disregard white space at the end of each line, and empty lines at the end")
    add("--raw-tests", action="store_true",
        help="keep the carriage returns and byte-order marks in the files of tests")
    add("--csv", type=Path, metavar="FILE", help="write a row for each submission")
    add("--gradescope", type=Path, metavar="FILE",
        help="write Gradescope's results.json, for one submission")
    add("--feedback", type=Path, metavar="DIR", help="write a page for each student")
    add("--jobs", type=_count, metavar="N", help="how many cores to use (default: all)")
    add_options(parser)
    for action in parser._actions:
        action.help = HELP_FOR_A_CLASS.get(action.dest, action.help)


def check_usage(args: argparse.Namespace) -> None:
    if args.core or args.serial_log:
        raise CutawayError("--core and --serial-log record one run; use them with `cutaway run`")


def _for_any_directory(options: Options) -> Options:
    """Each submission is built and run in a directory of its own."""
    return replace(options, files=[os.path.join(os.getcwd(), each) for each in options.files],
                   collect=[Wanted(guest, host and host.absolute())
                            for guest, host in options.collect])


def _check_before_starting(names: list[str], tests: Path, options: Options) -> None:
    """What would fail for everyone is no student's verdict."""
    for name in names:
        if not os.path.lexists(name):
            raise CutawayError(f"{name}: no such file")
    check_options(options)
    gcc_version()
    if not shutil.which(qemu.QEMU[0]):
        raise missing_tool(qemu.QEMU[0])
    rebuild.settled.add(rebuild.kernel(options.check_kernel))
    if problem := sandbox.problem():
        terminal.say(f"cutaway: the compiler runs without a sandbox, because {problem}. So a "
                     "submission can read any file that you can, such as the expected outputs.")
    elif shown := next(filter(sandbox.is_always_shown, [str(tests), *names]), None):
        terminal.say(f"cutaway: {shown} lies among the system's tools, where every submission can "
                     "read it. Copy it to another place.")


def execute(args: argparse.Namespace) -> int:
    options = options_from(args)
    names = [name for name in args.submissions if Path(name).name != "__MACOSX"]
    records = Records(Destinations(args.json, args.csv, args.gradescope, args.feedback), names)
    records.prepare(Inputs([args.tests, *args.provided, *named_inputs(names, options)]))
    with workspace() as directory:
        for name in "tests", "provided", "work":
            (directory / name).mkdir()
        tests = suite.load(args.tests, directory / "tests", args.raw_tests)
        provided = Provided(args.provided, options.cflags, names, directory / "provided")
        _check_before_starting(names, args.tests, options)
        progress = summary.Progress(len(names))

        def take(number: int, result: Result) -> None:
            records.add(number, result, directory)
            progress.advance()

        rules = Rules(_for_any_directory(options), args.arguments, args.ignore_trailing_space,
                      args.tests.resolve())
        try:
            Batch(names, tests, provided, rules, directory / "work", take).run(
                args.jobs or len(os.sched_getaffinity(0)))
        finally:
            with without_interruption():
                progress.erase()
                records.write([test.name for test in tests], not sandbox.problem())
            for line in summary.lines(records.results):
                print(line)
            if shell.known_problem:
                terminal.say(f"cutaway: {shell.missing_text(shell.known_problem)}")
            if progress.done < len(names):
                terminal.say(f"cutaway: stopped with {progress.done} of {len(names)} submissions "
                             "graded. Their results are complete.")
    return 0
