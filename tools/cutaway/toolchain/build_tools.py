"""Runs compilers, assemblers and linkers within limits. A source file can make any of them run
for ever, or fill the memory or the disk."""

import functools
import os
import re
import resource
import select
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cutaway.base import confinement
from cutaway.base.errors import CutawayError, missing_tool
from cutaway.base.event_loop import LONGEST_WAIT
from . import sandbox

CROSS = "i686-linux-gnu-"
MOST_BYTES = 1 << 30  # of a tool's memory, and of any file that it writes
MOST_OUTPUT = 1 << 20
OUT_OF_MEMORY = re.compile(r"^(?!\s*\d* \|).*(out of memory allocating|memory exhausted|fatal: out "
                           r"of memory|No memory left|std::bad_alloc'$)", re.MULTILINE)

Limit = Literal["time", "memory", "file size"]


@dataclass
class ToolRun:
    output: str  # both streams
    has_failed: bool
    passed_limit: Limit | None = None


@functools.cache
def gcc_version() -> int:
    try:
        return int(subprocess.check_output([CROSS + "gcc", "-dumpversion"]).partition(b".")[0])
    except FileNotFoundError:
        raise missing_tool(CROSS + "gcc") from None
    except (subprocess.CalledProcessError, ValueError):
        raise CutawayError(f"{CROSS}gcc does not say which version it is") from None


@contextmanager
def _process_group() -> Iterator[int]:
    """A group whose members are all killed when our end of a pipe closes, as it does even if we
    are killed. gcc does its work in children, which killing gcc would leave running."""
    with subprocess.Popen(["/bin/sh", "-c", "read -r _; kill -KILL 0"], stdin=subprocess.PIPE,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          preexec_fn=os.setpgrp) as leader:
        yield leader.pid


class BuildTools:
    """The tools of one build, which share its time. They run in the user's directory, so that
    messages name files as they were typed, and keep their temporary files in DIRECTORY."""

    def __init__(self, seconds: float, directory: Path) -> None:
        self._seconds_left = seconds
        self._directory = directory
        # Free Pascal can put a variable's value into a program, so a submission gets none of ours.
        inherited = {"PATH": os.getenv("PATH", os.defpath)} if confinement.places else os.environ
        # Messages are recognised by their English words.
        self.environment = {**inherited, "LC_ALL": "C.UTF-8", "LANGUAGE": "C", "GCC_URLS": "no",
                            "TMPDIR": str(directory)}

    def run(self, command: Sequence[str | Path]) -> ToolRun:
        with _process_group() as group:
            try:
                tool = subprocess.Popen(sandbox.around(command, self._directory),
                                        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, env=self.environment,
                                        preexec_fn=lambda: _confine(group))
            except FileNotFoundError:
                raise missing_tool(str(command[0])) from None
            with tool:
                try:
                    assert tool.stdout
                    output, has_ended = self._collect(tool.stdout.fileno())
                    status = tool.wait() if has_ended else None
                finally:
                    tool.kill()
        return ToolRun(output, status != 0, _passed_limit(status, output))

    def _collect(self, descriptor: int) -> tuple[str, bool]:
        """What the tool prints, and whether it came to an end in time."""
        output, has_ended = b"", False
        deadline = time.monotonic() + self._seconds_left
        while not has_ended and self._seconds_left > 0:
            if select.select([descriptor], [], [], min(self._seconds_left, LONGEST_WAIT))[0]:
                piece = os.read(descriptor, MOST_OUTPUT)
                output += piece[:MOST_OUTPUT - len(output)]
                has_ended = not piece
            self._seconds_left = deadline - time.monotonic()
        ending = "\n[The rest of the messages are left out.]\n" * (len(output) == MOST_OUTPUT)
        return output.decode(errors="replace") + ending, has_ended


def _confine(group: int) -> None:
    os.setpgid(0, group)
    for limit, most in ((resource.RLIMIT_DATA, MOST_BYTES), (resource.RLIMIT_FSIZE, MOST_BYTES),
                        (resource.RLIMIT_CORE, 0)):
        soft, hard = resource.getrlimit(limit)
        if soft == resource.RLIM_INFINITY or soft > most:
            resource.setrlimit(limit, (most, hard))


def _passed_limit(status: int | None, output: str) -> Limit | None:
    if status is None:
        return "time"
    is_signalled = status in (-signal.SIGXFSZ, 128 + signal.SIGXFSZ)  # the second from a sandbox
    if is_signalled or status and "File size limit exceeded" in output:
        return "file size"
    return "memory" if status and OUT_OF_MEMORY.search(output) else None
