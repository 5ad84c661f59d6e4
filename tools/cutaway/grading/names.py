"""A file name for each submission, for its page of feedback and its collected files."""

import os
from collections.abc import Sequence
from pathlib import Path

from cutaway.base.languages import language_of

LONGEST = 200  # bytes


def file_names(submissions: Sequence[str]) -> list[str]:
    """Each is made of what tells it from the others: class/ada/main.c gives ada-main."""
    paths = [Path(os.path.abspath(name)) for name in submissions]
    shared = len(os.path.commonprefix([path.parent.parts for path in paths]))
    names: dict[str, str] = {}  # by their form on a disk that ignores capitals
    for path in paths:
        if not path.is_dir() and (language_of(path.name) or path.suffix.lower() == ".zip"):
            path = path.with_suffix("")
        stem = "".join(c if c.isprintable() else "_" for c in "-".join(path.parts[shared:]))
        stem = stem.encode()[:LONGEST].decode(errors="ignore").lstrip(".-") or "submission"
        name, count = stem, 1
        while name.casefold() in names:
            name = f"{stem}-{(count := count + 1)}"
        names[name.casefold()] = name
    return list(names.values())
