"""Compiles a program and opens GDB on it, stopped at main. GDB has the commands frames, vmmap,
pagewalk, whereis and heap; `run` starts the program again on a fresh machine."""

import argparse
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.options import add_options, add_program_argument, options_from
from cutaway.base.outputs import Kind, Output, write_executable
from cutaway.debugging import clients
from cutaway.debugging.debuggee import Debuggee, KernelDebuggee, Start
from cutaway.debugging.server import Server
from cutaway.running.results import clear_after_wrong_usage
from cutaway.running.runner import built

after_wrong_usage = clear_after_wrong_usage


def configure(parser: argparse.ArgumentParser) -> None:
    add_program_argument(parser, required=False)
    add = parser.add_argument
    add("--kernel", action="store_true",
        help="debug the kernel while it runs PROGRAM, or else the menu of lessons")
    add("--listen", metavar="SOCKET|PORT",
        help="do not start GDB, but wait for your own GDB to connect, on a Unix socket or a port "
             "of 127.0.0.1")
    add("--batch", action="store_true", help="quit after the --ex commands")
    add("--ex", action="append", default=[], metavar="GDB-COMMAND",
        help="run a command once GDB has stopped at main")
    add("-o", dest="output", type=Path, metavar="FILE",
        help="keep the compiled program, for an IDE that asks for it")
    add_options(parser)


def check_usage(args: argparse.Namespace) -> None:
    if not args.program and not args.kernel:
        raise CutawayError("name a program to debug, or give --kernel (see `cutaway debug --help`)")
    if args.listen is not None and (args.batch or args.ex):
        raise CutawayError("--batch and --ex are for Cutaway's GDB, and --listen starts none")


def execute(args: argparse.Namespace) -> int:
    options = options_from(args)
    # The settings of an IDE name the kernel's file, so --listen boots the one that was asked for.
    options.check_kernel |= args.kernel and args.listen is None
    products = [Output(args.output, Kind.EXECUTABLE, "-o")] if args.output else []
    with built(args.program, options, products) as (program, directory):
        if args.output:
            write_executable(args.output, program.executable)
        kind = KernelDebuggee if args.kernel else Debuggee
        first = kind(program, Start(args.arguments), options, directory)
        with (clients.own_gdb(first, args.ex, args.batch) if args.listen is None
              else clients.users_gdb(first, args.listen)) as client:
            server = Server(client, lambda start: kind(program, start, options, directory))
            return server.serve(first)
