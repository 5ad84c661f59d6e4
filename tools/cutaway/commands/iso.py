"""Makes a bootable CD image whose menu holds your own programs, with --and between them. The
options, and any arguments after --, apply to every program. An image has no host to write to, so
--json, --core, --serial-log and --collect do not apply, and it has no disk to swap to."""

import argparse
import shlex
import shutil
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from cutaway.base.languages import language_of
from cutaway.base.options import add_options, options_from
from cutaway.base.outputs import Inputs, Kind, Output, writing
from cutaway.base.workspace import workspace
from cutaway.course.image import Image
from cutaway.toolchain import rebuild
from cutaway.toolchain.program import named_inputs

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
        raise CutawayError("--json, --core and --serial-log record a run, but `cutaway iso` does "
                           "not run the program")
    if options.collect:
        raise CutawayError("--collect copies files to your computer, which a CD image cannot do")
    if options.swap_megabytes:
        raise CutawayError("--swap, --replace and --frames need a swap disk, and an image has none")
    if "--and" in args.arguments:
        raise CutawayError("the arguments after -- go to every program, so they must come last")
    inputs = Inputs(named_inputs(args.program, options))
    outputs = [Output(args.output, Kind.IMAGE, "-o")]
    if language_of(args.output.name):
        raise CutawayError(f"{args.output} is named like a source file; -o names the image, as "
                           "FILE.iso")
    inputs.check(outputs)
    rebuild.kernel(options.check_kernel)

    with workspace() as directory:
        image = Image(options, args.arguments, directory)
        for words in programs:
            inputs.add(image.add(words).files_read)
        inputs.check(outputs)
        with image.make().open("rb") as made, writing(args.output) as file:
            shutil.copyfileobj(made, file)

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
