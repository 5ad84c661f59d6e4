"""From the files in the page's editor to a program."""

import contextlib
import io
import os
import shutil
from dataclasses import dataclass
from typing import Any

from cutaway.base import terminal
from cutaway.base.errors import CompileError, CutawayError
from cutaway.base.languages import Language, language_of
from cutaway.base.options import HEAPS, Options
from cutaway.toolchain import compile_errors
from cutaway.toolchain.program import Program, build
from cutaway.views.report import warning_lines
from .toolbox import PROJECT, WORKSPACE

COMPILED_HERE = (Language.C, Language.NASM, Language.GAS)
NOT_COMPILED_HERE = {Language.CPP: "C++", Language.PASCAL: "Pascal"}
MOST_BYTES = 8 << 20
LONGEST_NAME = 255

Request = dict[str, Any]  # RunRequest in site/src/engine/protocol.ts


class LanguageError(CutawayError):
    """The site has no compiler for a file."""


def check(request: Request) -> None:
    """Refuses what cannot be built, which takes no compiler."""
    names = [file["name"] for file in request["files"]]
    for name in names:
        if (name in ("", ".", "..") or "/" in name or not name.isprintable()
                or len(name.encode()) > LONGEST_NAME):
            raise CutawayError(f"'{terminal.clipped(name, 40)}' cannot be the name of a file")
        if names.count(name) > 1:
            raise CutawayError(f"there are two files with the name {name}")
        if (language := language_of(name)) in NOT_COMPILED_HERE:
            raise LanguageError(f"this site cannot compile {NOT_COMPILED_HERE[language]}, as in "
                                f"{name}. It compiles C and i386 assembly. Cutaway on your own "
                                "computer compiles all of them")
    if not any(language_of(name) in COMPILED_HERE for name in names):
        raise CutawayError("there is nothing to run: no file's name ends in .c, .s or .asm")
    if sum(len(file["text"]) for file in request["files"]) > MOST_BYTES:
        raise CutawayError(f"the files are too large: a browser takes {MOST_BYTES >> 20} MB in all")
    if request["heap"] not in ("glibc", *HEAPS):
        raise CutawayError(f"there is no heap with the name {request['heap']}")
    if any("\0" in argument for argument in request["arguments"]):
        raise CutawayError("an argument cannot hold a NUL character")


@dataclass
class Build:
    options: Options
    result: Program | CompileError
    messages: str  # all that was said meanwhile, without colours

    @property
    def diagnostics(self) -> list[dict[str, Any]]:
        return [each._asdict() | {"file": own_name(each.file)}
                for each in compile_errors.diagnostics(self.messages)]


def own_name(path: str) -> str:
    """What the editor calls the file that a tool or a report calls PATH."""
    return os.path.normpath(path).removeprefix(f"{PROJECT}/")


def build_request(request: Request) -> Build:
    """As `cutaway run` would, with --file for each file that is no source or header."""
    os.chdir("/")
    for directory in PROJECT, WORKSPACE:
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir()
    os.chdir(PROJECT)
    for file in request["files"]:
        (PROJECT / file["name"]).write_bytes(file["text"].encode(errors="replace"))
    names = [file["name"] for file in request["files"]]
    sources = [name for name in names if language_of(name) in COMPILED_HERE]
    options = Options(check=request["check"], heap=request["heap"],
                      files=[name for name in names if not language_of(name)])

    result: Program | CompileError
    with contextlib.redirect_stderr(io.StringIO()) as said:
        try:
            result = program = build(sources, options, WORKSPACE)
            for line in warning_lines(program.warnings) if options.check else []:
                terminal.say(line)
        except CompileError as error:
            result = error
    return Build(options, result, compile_errors.COLOURS.sub("", said.getvalue()))
