"""Compiles a program, runs it on the kernel, and explains it if it crashes. The streams and the
exit status are the program's own; 124 is a timeout, and 125 means that it could not be run."""

import argparse

from cutaway.base.options import add_options, add_program_argument, options_from
from cutaway.running.results import clear_after_wrong_usage
from cutaway.running.runner import run

after_wrong_usage = clear_after_wrong_usage


def configure(parser: argparse.ArgumentParser) -> None:
    add_program_argument(parser)
    add_options(parser)


def execute(args: argparse.Namespace) -> int:
    return run(args.program, args.arguments, options_from(args)).exit_code
