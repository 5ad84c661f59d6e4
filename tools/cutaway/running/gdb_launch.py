"""Builds GDB's command line."""

import os
import platform
import shutil
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.paths import ROOT


def is_pc() -> bool:
    return platform.machine() in ("x86_64", "i686")


def gdb_name() -> str:
    """Debian's `gdb` knows only the host's own architecture, which on x86-64 includes i386."""
    has_only_multiarch = shutil.which("gdb-multiarch") and not shutil.which("gdb")
    return "gdb" if is_pc() and not has_only_multiarch else "gdb-multiarch"


def gdb_program() -> str:
    name = gdb_name()
    if not shutil.which(name):
        raise CutawayError(f"GDB is not installed. Install it with: sudo apt install {name}")
    return name


def python_command(module: str, function: str, *arguments: object) -> str:
    """A GDB command that calls a function of ours. ARGUMENTS go as Python literals, so a path
    stays text whatever is in it."""
    literals = ", ".join(map(ascii, arguments))
    return f"python import {module}; {module}.{function}({literals})"


def gdb_command(executable: Path, socket: Path | None, sysroot: Path,
                batch: bool = True) -> list[str]:
    """Starts GDB with Cutaway's commands, attached to the stub at SOCKET. In batch mode, the
    user's own ~/.gdbinit has no say."""
    command = [gdb_program(), "-q", *(["-batch", "-nx"] if batch else [])]
    # The user's PYTHONHOME and the like are meant for another Python than the one in GDB.
    command += ["-eiex", "set python ignore-environment on",
                "-eiex", "set python dont-write-bytecode off"]
    script = os.fsencode(ROOT / "tools" / "gdbinit.py")  # under another name, it only finds us
    command += ["-iex", f"python import os, runpy; runpy.run_path(os.fsdecode({script!r}))"]
    command += ["-iex", python_command("cutaway.in_gdb.setup", "configure", str(sysroot))]
    command += [f"--se={executable}"]
    if socket:
        command += ["-ex", python_command("cutaway.in_gdb.setup", "connect", str(socket))]
    return command
