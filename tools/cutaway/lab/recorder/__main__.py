"""Runs a dynamically linked program on this machine, and writes its heap's history as a trace."""

import argparse
import itertools
import os
import shlex
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.outputs import Inputs, Kind, Output, write_text
from cutaway.lab.trace_file import Operation, text_of


def operations(log: bytes) -> Iterator[Operation]:
    """Turns addresses into ids. Blocks from before the log began are left out."""
    ids: dict[int, int] = {}
    fresh = itertools.count()
    for old, new, size in struct.iter_unpack("=QQQ", log):
        id = ids.pop(old, None)
        if new:
            ids[new] = next(fresh) if id is None else id
            yield Operation("a" if id is None else "r", ids[new], size)
        elif id is not None:
            yield Operation("f", id)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m cutaway.lab.recorder", description=__doc__)
    parser.add_argument("--cc", default="cc", help="a compiler for the program's architecture")
    parser.add_argument("trace", type=Path, help="the file to write")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    if not args.command:
        parser.error("name the command to record")
    Inputs(args.command).check([Output(args.trace, Kind.TRACE, "the trace")])
    with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile() as log:
        library = f"{directory}/record.so"
        subprocess.run([*shlex.split(args.cc), "-O2", "-shared", "-fpic", f"-DLOG={log.fileno()}",
                        Path(__file__).parent / "record.c", "-o", library], check=True)
        subprocess.run(args.command, env={**os.environ, "LD_PRELOAD": library},
                       pass_fds=[log.fileno()], check=True)
        log.seek(0)
        write_text(args.trace, text_of(list(operations(log.read()))))


try:
    main()
except CutawayError as error:
    sys.exit(f"cutaway: {error}")
