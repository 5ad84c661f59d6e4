"""The command line. Each command is a module of cutaway.commands, imported only when it runs.
It has configure() and execute(), and may have check_usage() and after_wrong_usage()."""

import argparse
import importlib
import signal
import sys
from typing import NoReturn

from cutaway import VERSION
from cutaway.base import terminal
from cutaway.base.errors import CANNOT_RUN, CutawayError, describe

COMMANDS = {
    "run": "compile a program, run it on the kernel, and explain a crash",
    "grade": "grade a class of submissions against a directory of tests",
    "debug": "open GDB on a program, or on the kernel",
    "trace": "record a run as a page to step through, or a picture",
    "lesson": "list the course, or take one lesson",
    "assignment": "list the kernel assignments, start one, or grade it",
    "lab": "check and measure allocators",
    "swap": "compare the page replacement policies on a program",
    "iso": "make a bootable image with a menu of your own programs",
    "doctor": "check that the tools are installed",
}
TAKE_DASHED_VALUES = ("--cflags", "--ex")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CutawayError(f"{message} (see `{self.prog} --help`)")


def _overview() -> str:
    commands = "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())
    return ("usage: cutaway COMMAND [options] [PROGRAM...] [-- ARG...]\n\n"
            f"{commands}\n\n`cutaway COMMAND --help` says more. Start with: cutaway run FILE.c")


def _attach_values(words: list[str]) -> list[str]:
    """argparse would take the -O2 of `--cflags -O2` for an option of ours."""
    attached: list[str] = []
    for word in words:
        if attached and attached[-1] in TAKE_DASHED_VALUES:
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _dispatch(name: str, words: list[str]) -> int:
    if name not in COMMANDS:
        raise CutawayError(f"there is no command '{name}'; the commands are {', '.join(COMMANDS)}")
    command = importlib.import_module(f"cutaway.commands.{name}")
    parser = _Parser(prog=f"cutaway {name}", description=command.__doc__, allow_abbrev=False)
    command.configure(parser)
    words = _attach_values(words)
    cut = words.index("--") if "--" in words else len(words)
    try:
        args = parser.parse_intermixed_args(words[:cut])
        if hasattr(command, "check_usage"):
            command.check_usage(args)
    except CutawayError as error:
        if hasattr(command, "after_wrong_usage"):
            command.after_wrong_usage(words[:cut], error)
        raise
    args.arguments = words[cut + 1:]
    status: int = command.execute(args)
    sys.stdout.flush()
    return status


def _standard_output_problem() -> str | None:
    try:
        sys.stdout.flush()
    except OSError as error:
        terminal.discard(sys.stdout.fileno())
        return f"cannot write to standard output: {error.strerror}"
    return None


def _unwind(number: int, _frame: object) -> NoReturn:
    sys.exit(128 + number)


def main(words: list[str]) -> int:
    if words[:1] in ([], ["help"], ["--help"], ["-h"]):
        print(_overview(), file=sys.stdout if words else sys.stderr)
        return 0 if words else CANNOT_RUN
    if words[0] == "--version":
        print(f"cutaway {VERSION}")
        return 0
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, _unwind)
    try:
        return _dispatch(words[0], words[1:])
    except BrokenPipeError:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    except (CutawayError, OSError) as error:
        terminal.say(f"cutaway: {_standard_output_problem() or describe(error)}")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return CANNOT_RUN
