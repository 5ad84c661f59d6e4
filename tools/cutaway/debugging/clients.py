"""The GDB that a debugging session serves: one that Cutaway starts, or the user's own."""

import fcntl
import os
import re
import shlex
import signal
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.paths import ROOT
from cutaway.base.terminal import say
from cutaway.base.workspace import child_process
from cutaway.machine.gdb_relay import private_listener
from cutaway.machine.streams import HostTerminal, Streams
from cutaway.running import gdb_launch
from .debuggee import Debuggee

LOOPBACK = "127.0.0.1"


@dataclass
class Client:
    listener: socket.socket
    process: "subprocess.Popen[bytes] | None" = None
    shares_input: bool = False  # it reads its commands from the program's standard input


@contextmanager
def own_gdb(debuggee: Debuggee, commands: Sequence[str], batch: bool) -> Iterator[Client]:
    with ExitStack() as stack:
        listener, path = stack.enter_context(private_listener(debuggee.directory, "user"))
        command = gdb_launch.gdb_command(debuggee.symbol_file, None, debuggee.root, batch)
        opening = gdb_launch.python_command("cutaway.in_gdb.start", "begin", str(path), not batch)
        command += [word for each in [opening, *commands] for word in ("-ex", each)]

        stdin = subprocess.DEVNULL if batch else 0
        if not batch and not os.isatty(0) and os.isatty(1):  # cutaway debug x.c < input.txt
            # After su, the terminal is another user's, and cannot be opened by its name.
            is_readable = fcntl.fcntl(1, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDWR
            stdin = os.dup(1) if is_readable else os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY)
            stack.callback(os.close, stdin)
        is_at_terminal = os.isatty(stdin)
        if is_at_terminal:  # a GDB that is killed leaves it as its line editor wants it
            terminal = HostTerminal(Streams(stdin))
            stack.callback(terminal.apply, terminal.original_settings)
        environment = dict(os.environ)
        if environment.get("LC_ALL") in ("C", "POSIX"):  # where GDB's Python opens only ASCII names
            environment["LC_ALL"] = "C.UTF-8"
        process = stack.enter_context(child_process(
            command, stdin=stdin, env=environment, start_new_session=not is_at_terminal))

        def pass_on(number: int, _frame: object) -> None:
            if process.poll() is not None:
                raise KeyboardInterrupt
            if not is_at_terminal:  # or GDB has had it too, and would take two for impatience
                process.send_signal(number)

        for number in signal.SIGINT, signal.SIGQUIT:
            stack.callback(signal.signal, number, signal.signal(number, pass_on))
        yield Client(listener, process, shares_input=stdin == 0)


@contextmanager
def users_gdb(debuggee: Debuggee, address: str) -> Iterator[Client]:
    with _listener(address) as (listener, target):
        symbols = [str(debuggee.symbol_file)] if debuggee.is_kernel else []
        command = [gdb_launch.gdb_name(), "-q", *symbols, "-x", str(ROOT / "tools" / "gdbinit.py"),
                   "-ex", f"target extended-remote {target}"]
        say(f"cutaway: listening for GDB on {target}. In another terminal:\n"
            f"  {shlex.join(command)}")
        yield Client(listener)


@contextmanager
def _listener(address: str) -> Iterator[tuple[socket.socket, str]]:
    """A listening socket, and GDB's name for it."""
    port = re.fullmatch(r"(?:(?:localhost|127\.0\.0\.1)?:)?([0-9]+)", address)
    if port and int(port[1]) > 65535 or not port and (":" in address or not address):
        raise CutawayError(f"--listen takes a port of {LOOPBACK}, up to 65535, or a socket's "
                           f"path without a colon; not '{address}'")
    if not port and os.path.lexists(address):
        raise CutawayError(f"cannot listen on {address}: it already exists")
    try:
        listener = (socket.create_server((LOOPBACK, int(port[1]))) if port
                    else socket.create_server(address, family=socket.AF_UNIX))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else "the path is too long for a socket"
        raise CutawayError(f"cannot listen on {address}: {reason}") from None
    with listener, ExitStack() as stack:
        if not port:
            stack.callback(Path(address).unlink, missing_ok=True)
        yield listener, f"{LOOPBACK}:{listener.getsockname()[1]}" if port else address
