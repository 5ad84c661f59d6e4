"""The options that every command which runs a program takes."""

import argparse
import math
import os
import re
import shlex
from collections.abc import Container
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

HEAPS = ("free-list", "bitmap", "pool", "composite", "page")  # of lib/heap
POLICIES = ("fifo", "clock", "aging")  # of mm/swap

MOST_MEGABYTES = 3584  # a PC keeps the rest of the 4 GB for devices
LARGEST_SEED = 2**32 - 1
DEFAULT_SWAP_MEGABYTES = 256
MOST_FRAMES = 2**20  # in 4 GB


class Wanted(NamedTuple):
    """A file or directory to bring back from the machine."""

    guest: str  # an absolute path
    host: Path | None  # None if it is only to be looked at


@dataclass
class Options:
    static: bool = False
    check: bool = False
    cflags: list[str] = field(default_factory=list)
    compile_timeout: float = 60
    heap: str = "glibc"
    files: list[str] = field(default_factory=list)  # HOST[:GUEST]
    collect: list[Wanted] = field(default_factory=list)
    env: list[str] = field(default_factory=list)  # NAME=VALUE
    mem: int = 256
    swap: int | None = None
    replace: str | None = None
    frames: int | None = None
    timeout: float | None = None
    schedule: int | None = None
    json: Path | None = None
    core: Path | None = None
    serial_log: Path | None = None
    syscalls: bool = False
    faults: bool = False
    check_kernel: bool = False

    @property
    def swap_megabytes(self) -> int:
        """A policy or a number of frames needs a disk too."""
        return self.swap or DEFAULT_SWAP_MEGABYTES * bool(self.replace or self.frames)

    @property
    def boot_options(self) -> list[str]:
        return (["syscalls"] * self.syscalls + ["faults"] * self.faults
                + ["deadlocks"] * self.check + ["swap"] * bool(self.swap_megabytes)
                + [f"replace={self.replace}"] * bool(self.replace)
                + [f"frames={self.frames}"] * bool(self.frames)
                + [f"schedule={self.schedule}"] * (self.schedule is not None))


def parse_flags(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error).lower()) from None


def _variable(text: str) -> str:
    if "=" not in text[1:]:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return text


def _wanted(text: str) -> Wanted:
    guest, _, host = text.partition(":")
    path = "/" + os.path.normpath(os.path.join("/home", guest)).lstrip("/")
    if not guest or path == "/":
        raise argparse.ArgumentTypeError(f"'{text}' names no file or directory below /")
    if not host or host.endswith("/") and not guest.endswith("/") and os.path.isdir(host):
        host = os.path.join(host, os.path.basename(path))
    return Wanted(path, Path(host))


def parse_megabytes(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_MEGABYTES:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 to {MOST_MEGABYTES}")
    return int(text)


def parse_frames(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_FRAMES:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 to {MOST_FRAMES}")
    return int(text)


def parse_policy(text: str) -> str:
    """The kernel checks the name, since a student may have added a policy to it."""
    if not re.fullmatch(r"[\w-]{1,30}", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"'{text}' is not the name of a policy, such as "
                                         + ", ".join(POLICIES))
    return text


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) > LARGEST_SEED:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 to {LARGEST_SEED}")
    return int(text)


def parse_seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")


def add_program_argument(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "program", nargs="+" if required else "*", metavar="PROGRAM",
        help="source files (C, C++, assembly, Pascal), a directory of them, an i386 ELF file or a "
             "lesson's name; the program's own arguments follow --")


def add_compile_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--compile-timeout", type=parse_seconds, default=Options.compile_timeout,
                        metavar="SECONDS",
                        help="stop the compiler if it takes longer than this (default: "
                             "%(default)s)")


def add_options(parser: argparse.ArgumentParser, only: Container[str] | None = None) -> None:
    """ONLY names the fields of Options that the command has a use for."""
    def add(flag: str, **details: Any) -> None:
        if only is None or details.get("dest", flag[2:].replace("-", "_")) in only:
            parser.add_argument(flag, **details)

    add("--check", action="store_true",
        help="stop at the first mistake, even one that would not crash, and list leaks")
    add("--static", action="store_true", help="link statically, so that the program needs no "
                                              "shared libraries")
    add("--cflags", type=parse_flags, action="extend", default=[], metavar="FLAGS",
        help="more flags for the compiler and linker")
    add_compile_timeout(parser)
    add("--heap", choices=("glibc", *HEAPS), default="glibc", metavar="NAME",
        help=f"the program's malloc: glibc (the default), {', '.join(HEAPS)}")
    add("--file", dest="files", action="append", default=[], metavar="HOST[:GUEST]",
        help="copy a file or directory into the machine, by default to /home")
    add("--collect", type=_wanted, action="append", default=[], metavar="GUEST[:HOST]",
        help="copy a file or directory out of the machine when the program has ended")
    add("--env", type=_variable, action="append", default=[], metavar="NAME=VALUE",
        help="set an environment variable")
    add("--mem", type=parse_megabytes, default=Options.mem, metavar="MB",
        help="the machine's RAM (default: %(default)s)")
    add("--swap", type=parse_megabytes, metavar="MB", help="add a swap disk of this size")
    add("--replace", type=parse_policy, metavar="POLICY",
        help="how the page to swap out is chosen: fifo, clock (the default) or aging")
    add("--frames", type=parse_frames, metavar="N",
        help="let the program's data use at most N page frames, and swap out the rest")
    add("--timeout", type=parse_seconds, metavar="SECONDS",
        help="end the program, with status 124, when the machine has run for this long")
    add("--schedule", type=_seed, metavar="SEED",
        help="make the order in which threads and processes run depend on SEED alone")
    add("--json", type=Path, metavar="FILE", help="write the outcome as JSON")
    add("--core", type=Path, metavar="FILE", help="write a core file if the program crashes")
    add("--serial-log", type=Path, metavar="FILE",
        help="write the kernel's lines and the program's output, in order")
    add("--syscalls", action="store_true", help="print each system call and its result")
    add("--faults", action="store_true", help="print each page fault and what the kernel did")
    add("--check-kernel", action="store_true",
        help="boot the checking kernel, which is slower and finds more of the kernel's own bugs")


def options_from(args: argparse.Namespace) -> Options:
    return Options(**{option.name: getattr(args, option.name) for option in fields(Options)})
