"""Takes a student's files out of the directory that was handed in."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.grading.texts import as_saved_on_linux
from .catalog import Assignment
from .edits import Source

LARGEST_FILE = 1 << 20


@dataclass
class Work:
    files: Source = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # so the starter's are used
    also_changed: list[str] = field(default_factory=list)  # but not taken


def take(assignment: Assignment, directory: Path, starter: Source) -> Work:
    """DIRECTORY is a whole tree, or holds the files in any arrangement, as an upload may."""
    work = Work()
    for name in assignment.files:
        if path := _find(name, directory):
            work.files[name] = _contents(path, directory)
        else:
            work.missing.append(name)
    if not work.files:
        raise CutawayError(f"{directory} has none of the files of the assignment "
                           f"{assignment.name}: {', '.join(assignment.files)}")
    work.also_changed = [name for name, contents in starter.items()
                         if name not in assignment.files and _differs(name, contents, directory)]
    return work


def _find(name: str, directory: Path) -> Path | None:
    if os.path.lexists(directory / name):
        return directory / name
    wanted = os.path.basename(name)
    found = [Path(parent, wanted) for parent, _, names in os.walk(directory) if wanted in names]
    found = [path for path in found if path.match(name)] or found
    if len(found) > 1:
        raise CutawayError(f"{directory} has {len(found)} files that could be {name}: "
                           + ", ".join(sorted(map(str, found))[:3]))
    return found[0] if found else None


def _contents(path: Path, directory: Path) -> bytes:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(directory)):
        raise CutawayError(f"{path} is a link that leads out of {directory}")
    if not path.is_file():
        raise CutawayError(f"{path} is not a file")
    if path.stat().st_size > LARGEST_FILE:
        raise CutawayError(f"{path} is larger than {LARGEST_FILE >> 20} MB")
    return as_saved_on_linux(path.read_bytes())


def _differs(name: str, contents: bytes, directory: Path) -> bool:
    try:
        return _contents(directory / name, directory) != contents
    except (CutawayError, OSError):
        return False
