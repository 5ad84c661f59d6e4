"""Runs the build tools of a confined process under bubblewrap, with no network, and with no files
but those that the process itself may read."""

import functools
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cutaway.base import confinement
from cutaway.base.errors import missing_tool
from cutaway.base.paths import BUILD, ROOT, cache_directory

SYSTEM = ["/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include",
          "/usr/i686-linux-gnu", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
BWRAP = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--dev", "/dev"]


def places_of_tools() -> list[Path]:
    """What every build needs to read."""
    return [*map(Path, SYSTEM), ROOT / "user" / "include", ROOT / "lib" / "check" / "include",
            BUILD / "check", BUILD / "heap", cache_directory() / "i386"]


def is_always_shown(name: str | Path) -> bool:
    return any(Path(os.path.realpath(name)).is_relative_to(each) for each in SYSTEM)


@functools.cache
def problem() -> str | None:
    """Why there can be no sandbox on this system, if that is so."""
    if not shutil.which(BWRAP[0]):
        return "bubblewrap is not installed (sudo apt install bubblewrap)"
    trial = subprocess.run([*BWRAP, *_showing(places_of_tools()), "/bin/true"], text=True,
                           errors="replace", stdin=subprocess.DEVNULL, capture_output=True)
    reason = trial.stderr.strip().rpartition("\n")[2] or f"its status was {trial.returncode}"
    return f"bubblewrap does not work here ({reason})" if trial.returncode else None


def around(command: Sequence[str | Path], writable: Path) -> Sequence[str | Path]:
    """The command that runs COMMAND in the sandbox, if this process needs one and can have one."""
    if not confinement.places or problem():
        return command
    if not shutil.which(command[0]):
        raise missing_tool(str(command[0]))
    return [*BWRAP, *_showing(confinement.places), "--bind", writable, writable,
            "--remount-ro", "/", "--remount-ro", "/dev", "--chdir", os.getcwd(), "--", *command]


def _showing(places: Sequence[Path]) -> list[str]:
    """Where /bin is a link to /usr/bin, it is one in the sandbox too."""
    words = []
    for place in map(str, places):
        is_system_link = place in SYSTEM and os.path.islink(place)
        words += (["--symlink", os.readlink(place), place] if is_system_link
                  else ["--ro-bind-try", place, place])
    return words
