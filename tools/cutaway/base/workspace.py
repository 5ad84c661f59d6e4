"""Temporary files and child processes that do not outlive the command, however it ends."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import CutawayError, missing_tool

PR_SET_PDEATHSIG = 1
SYS_PIDFD_OPEN = 434  # on x86 and ARM alike
# A killed compiler's own children may add files for a moment longer, which makes rm fail.
REMOVE_AT_END_OF_INPUT = """read -r _; PATH=/bin:/usr/bin:$PATH
for _ in 1 2 3 4 5; do rm -rf -- "$0" && break; sleep 1; done"""


@contextmanager
def workspace() -> Iterator[Path]:
    """A temporary directory. A shell removes it when our end of a pipe closes, as it does even
    if we are killed. The shell starts first, so that no moment is left uncovered."""
    parent = os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
    directory = Path(parent, f"cutaway-{os.urandom(6).hex()}")
    with subprocess.Popen(["/bin/sh", "-c", REMOVE_AT_END_OF_INPUT, directory],
                          stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL, start_new_session=True):
        try:
            directory.mkdir(mode=0o700)
        except OSError as error:
            raise CutawayError(f"cannot make a temporary directory in {parent} (TMPDIR chooses "
                               f"the place): {error.strerror}") from None
        yield directory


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


def cpu_seconds(pid: int) -> float:
    """What a child that has not been waited for has used so far."""
    user, system = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def ending_of(pid: int) -> int:
    """A descriptor that becomes readable when a child ends. Some builds of Python lack
    os.pidfd_open."""
    descriptor: int = ctypes.CDLL(None, use_errno=True).syscall(SYS_PIDFD_OPEN, pid, 0)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), "pidfd_open")
    return descriptor
