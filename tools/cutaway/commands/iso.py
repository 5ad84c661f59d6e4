"""Makes a bootable CD image whose menu holds your own programs, with --and between them. The
options, and any arguments after --, apply to every program. An image has no host to write to, so
--json, --core and --serial-log do not apply."""

import argparse
import os
import shlex
import shutil
from pathlib import Path

from .. import machine, terminal
from ..compiler import SUFFIXES
from ..course.image import Image
from ..errors import CutawayError
from ..options import add_options, options_from
from ..workspace import workspace

AND = "\0"  # what --and becomes, since no file has this name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -o FILE.iso PROGRAM... [--and PROGRAM...]... [-- ARG...]"
    parser.add_argument("program", nargs="+", metavar="PROGRAM",
                        help="source files, an i386 ELF file or a lesson's name")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.iso",
                        help="the image to write")
    add_options(parser)
    # As an option, --and would lose its place among the files.
    parse = parser.parse_intermixed_args
    setattr(parser, "parse_intermixed_args",
            lambda words: parse([AND if word == "--and" else word for word in words]))


def execute(args: argparse.Namespace) -> int:
    options, programs = options_from(args), _split(args.program)
    if options.json or options.core or options.serial_log:
        raise CutawayError("--json, --core and --serial-log record a run, and iso runs nothing")
    if "--and" in args.arguments:
        raise CutawayError("the arguments after -- go to every program, so they must come last")
    _check_output(args.output, args.program + options.files)
    machine.check_built()

    with workspace() as directory:
        image = Image(options, args.arguments, directory)
        for words in programs:
            image.add(words)
        shutil.copyfile(image.make(), args.output)

    output = terminal.printable(str(args.output))
    print(f"Wrote {output}, with a menu of: {', '.join(entry.name for entry in image.entries)}\n"
          f"Boot it with: qemu-system-i386 -m {options.mem} -cdrom {shlex.quote(output)}")
    return 0


def _split(words: list[str]) -> list[list[str]]:
    programs: list[list[str]] = [[]]
    for word in words:
        if word == AND:
            programs.append([])
        else:
            programs[-1].append(word)
    if not all(programs):
        raise CutawayError("--and needs a program on each side of it")
    return programs


def _check_output(path: Path, inputs: list[str]) -> None:
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise CutawayError(f"cannot write {path}")
    if path.exists() and any(os.path.exists(each) and path.samefile(each) for each in inputs):
        raise CutawayError(f"{path} is to go on the image, and would be overwritten")
    if path.name.endswith(SUFFIXES):
        raise CutawayError(f"{path} is named like a source file; -o names the image, as FILE.iso")
