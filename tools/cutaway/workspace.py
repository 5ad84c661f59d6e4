"""Temporary files and child processes that do not outlive the command, however it ends."""

import ctypes
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import missing_tool

PR_SET_PDEATHSIG = 1


@contextmanager
def workspace() -> Iterator[Path]:
    """A temporary directory. A shell removes it when our end of a pipe closes, as it does even
    if we are killed."""
    directory = os.path.abspath(tempfile.mkdtemp(prefix="cutaway-"))
    with subprocess.Popen(["/bin/sh", "-c", 'read -r _; PATH=/bin:/usr/bin:$PATH rm -rf -- "$0"',
                           directory], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL, start_new_session=True):
        yield Path(directory)


@contextmanager
def child_process(command: Sequence[str], **settings: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Starts COMMAND, which is killed at the end of the block, or with us."""
    parent, prctl = os.getpid(), ctypes.CDLL(None).prctl

    def die_with_parent() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)

    try:
        process = subprocess.Popen(command, preexec_fn=die_with_parent, **settings)
    except FileNotFoundError:
        raise missing_tool(command[0]) from None
    with process:
        try:
            yield process
        finally:
            process.kill()
