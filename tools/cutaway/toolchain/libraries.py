"""Finds the shared libraries that a program needs, as ld.so will look for them."""

import os
from pathlib import Path

from cutaway.base.confinement import may_read
from cutaway.base.errors import CutawayError
from . import elf

CROSS_LIBRARIES = Path("/usr/i686-linux-gnu/lib")
SYSTEM_DIRECTORIES = [CROSS_LIBRARIES, Path("/usr/lib/i386-linux-gnu"), Path("/usr/lib32")]


def add_libraries(files: dict[str, Path], executable: Path, directories: list[Path],
                  required: bool = True) -> None:
    """Adds to FILES, which maps the machine's paths to the host's, all that EXECUTABLE loads.
    What is in FILES already wins over DIRECTORIES, and they over the system's."""
    given = {os.path.basename(guest): guest for guest in files if files[guest].is_file()}
    waiting, seen = [executable], set()
    while waiting:
        user = waiting.pop()
        needs = elf.read_needs(user)
        own = [Path(each.replace("$ORIGIN", str(user.parent))) for each in needs.search_path]
        wanted = [needs.interpreter] if needs.interpreter else []
        for name in wanted + needs.libraries + needs.mentioned:
            base = os.path.basename(name)
            if name in seen:
                continue
            seen.add(name)
            is_needed = required and name in wanted + needs.libraries
            # A file may only have a library's name, as a linker script does.
            if base in given and not (is_loadable(files[given[base]])
                                      or is_needed and elf.is_elf(files[given[base]])):
                del given[base]
            found = files[given[base]] if base in given else _search(name, own + directories)
            if found:
                waiting.append(found)
                if "/" in name or not given.get(base, "").startswith(("/lib/", "/usr/lib/")):
                    guest = os.path.join("/home" if "/" in name else "/lib", name)
                    files.setdefault(os.path.normpath(guest), found)
            elif is_needed:
                raise CutawayError(f"{user.name} needs the i386 library {name}, which was not "
                                   f"found; give it with --file PATH/{base}")


def _search(name: str, directories: list[Path]) -> Path | None:
    candidates = [each / os.path.basename(name) for each in directories + SYSTEM_DIRECTORIES]
    if "/" in name:
        candidates.append(Path(name))
    return next((path for path in candidates if may_read(path) and is_loadable(path)), None)


def is_loadable(path: Path) -> bool:
    if not path.is_file() or not elf.is_elf(path):
        return False
    try:
        elf.read_needs(path)
    except CutawayError:
        return False
    return True
