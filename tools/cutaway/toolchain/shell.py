"""/bin/sh and the common utilities, for a program that starts other programs. They are all one
file, the distribution's BusyBox."""

import os
import re
from pathlib import Path

from cutaway.base import terminal
from . import elf
from .archive import BUSYBOX

PACKAGE = "busybox-static"
UTILITIES = """[ awk base64 basename cat chmod clear cmp cp cut date dd diff dirname du echo egrep
env expand expr factor false fgrep find fold grep gunzip gzip head hexdump hostname id kill ln ls
md5sum mkdir mkfifo mktemp mv nl od paste printf pwd readlink realpath rev rm rmdir sed seq sh
sha1sum sha256sum shuf sleep sort stat strings stty tac tail tar tee test timeout touch tr true
truncate uname uniq usleep wc which xargs xxd yes zcat""".split()
# A dynamic program names these functions. A static one has the path of the shell, which they use.
SIGNS_OF_NEED = re.compile(
    rb"\0(?:system|popen|exec[lv]p?e?|posix_spawnp?|wordexp)\0|/bin/[a-z]+\0|/bin:/usr/bin\0")

known_problem: str | None = None  # so that a class of programs need not each try the download


def is_needed_by(path: Path) -> bool:
    """Only what is loaded counts: the debug information of C++ names all of the C library."""
    image = path.read_bytes()
    header = elf.HEADER.unpack_from(image)
    table, count = header[5], header[10]
    segments = (elf.SEGMENT.unpack_from(image, table + i * elf.SEGMENT.size) for i in range(count))
    return any(SIGNS_OF_NEED.search(image, offset, offset + size)
               for kind, offset, _, _, size, *_ in segments if kind == elf.PT_LOAD)


def add_shell(files: dict[str, Path]) -> str | None:
    """Adds to FILES, in which the user's own win. If it cannot, it says why, and returns that."""
    if "/bin/sh" in files or BUSYBOX in files:
        return None
    found = known_problem or _busybox()
    if isinstance(found, str):
        terminal.say(f"cutaway: {missing_text(found)}")
        return found
    files[BUSYBOX] = found
    for directory in "/bin", "/usr/bin":
        for name in UTILITIES:
            files.setdefault(f"{directory}/{name}", found)
    return None


def missing_text(problem: str) -> str:
    return ("the shell is missing from the machine, so system, popen and the utilities of /bin "
            f"will fail: {problem}")


def _busybox() -> Path | str:
    from . import i386_packages  # other runs should not pay for importing it
    if os.isatty(2) and not i386_packages.root_of(PACKAGE).is_dir():
        terminal.say("cutaway: fetching BusyBox for i386 into the cache, once")
    try:
        root = i386_packages.unpack(PACKAGE)
    except (i386_packages.PackagesUnavailable, OSError) as error:
        return str(error)
    found = (path for path in (root / "bin/busybox", root / "usr/bin/busybox") if path.is_file())
    return next(found, f"this distribution's {PACKAGE} has no /bin/busybox")
