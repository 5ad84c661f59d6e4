"""Free Pascal's compiler for i386. It is itself an i386 program, from the distribution."""

import os
import shutil
import subprocess
from pathlib import Path

from cutaway.base import terminal
from cutaway.base.errors import CutawayError
from . import elf, i386_packages
from .libraries import CROSS_LIBRARIES

PACKAGES = ["fp-compiler+", "fp-units-rtl+"]
COMPILER = "usr/lib/i386-linux-gnu/fpc/*/ppc386"
EMULATOR = "qemu-i386"


def pascal_compiler() -> list[str]:
    """Returns the first words of a command that compiles Pascal for i386 Linux."""
    compiler = cached_compiler()
    if not compiler:
        if os.isatty(2):
            terminal.say("cutaway: fetching Free Pascal for i386 into the cache, once")
        compiler = next(i386_packages.unpack(*PACKAGES).glob(COMPILER), None)
    if not compiler:
        raise CutawayError("this distribution's Free Pascal for i386 has no ppc386")
    return [*_starter(compiler), "-n", f"-Fu{compiler.parent}/units/i386-linux/*",
            "-XPi686-linux-gnu-"]


def cached_compiler() -> Path | None:
    return max(i386_packages.directory().glob(f"fp-compiler*/{COMPILER}"), default=None)


def _starter(compiler: Path) -> list[str]:
    """The words that start COMPILER. The host may have no i386 libraries, and no i386 CPU."""
    words = [str(compiler)]
    if elf.read_needs(compiler).interpreter:
        words[:0] = [str(CROSS_LIBRARIES / "ld-linux.so.2"), "--library-path", str(CROSS_LIBRARIES)]
    problem = _problem_starting(words)
    if problem and shutil.which(EMULATOR):
        words.insert(0, EMULATOR)
        problem = _problem_starting(words)
    elif problem:
        problem += ". Where the host cannot run i386 programs: sudo apt install qemu-user"
    if problem:
        raise CutawayError(f"Free Pascal's compiler, {compiler}, does not start: {problem}")
    return words


def _problem_starting(words: list[str]) -> str | None:
    try:
        run = subprocess.run([*words, "-iV"], stdin=subprocess.DEVNULL, capture_output=True,
                             text=True, errors="replace")
    except OSError as error:
        return error.strerror
    last_line = run.stderr.strip().rpartition("\n")[2]
    return (last_line or f"its status was {run.returncode}") if run.returncode else None
