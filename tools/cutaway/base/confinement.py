"""Which of the host's files this process may read for a program. Usually that is all of them.

A process that works on a submission is confined, for a source file can name any path: in #include,
in #line, or as a library. The compiler's sandbox shows only the same places."""

import os
from collections.abc import Iterable
from pathlib import Path

places: list[Path] = []  # empty unless this process is confined


def confine_to(allowed: Iterable[Path]) -> None:
    places[:] = allowed


def may_read(path: str | Path) -> bool:
    """Whether PATH is a regular file, and lies where this process may read."""
    if not os.path.isfile(path):
        return False
    real = Path(os.path.realpath(path))
    return not places or any(real.is_relative_to(os.path.realpath(each)) for each in places)
