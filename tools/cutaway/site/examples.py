"""The programs that the page offers to open."""

import shlex
from pathlib import Path
from typing import Any

from cutaway.base.errors import CutawayError
from cutaway.base.languages import Language, encoding_problem, language_of
from cutaway.base.paths import ROOT
from cutaway.browser import building
from .places import SOURCE

OUR_OWN = [SOURCE / "examples" / "hello.c", ROOT / "docs" / "list.c", ROOT / "docs" / "scores.c",
           SOURCE / "examples" / "factorial.asm"]


def source_file(path: Path) -> dict[str, str]:
    return {"name": path.name, "text": _text_of(path)}


def described(directory: Path | None) -> list[dict[str, Any]]:
    """As `Example` in site/src/engine/site.ts. In DIRECTORY, each source file is an example, and
    so is each folder. NAME.args and NAME.in beside it hold its arguments and its input."""
    paths = []
    if directory:
        if not directory.is_dir():
            raise CutawayError(f"EXAMPLES must name a directory, and {directory} is none")
        paths = [path for path in _visible(directory) if path.is_dir()
                 or language_of(path.name) not in (None, Language.HEADER, Language.COMPILED)]
        if not paths:
            raise CutawayError(f"{directory} has no source files, and no folders of them")
    theirs = {path.name for path in paths}
    return list(map(_example, paths + [path for path in OUR_OWN if path.name not in theirs]))


def _visible(directory: Path) -> list[Path]:
    return sorted(path for path in directory.iterdir() if not path.name.startswith("."))


def _example(path: Path) -> dict[str, Any]:
    def beside(suffix: str) -> str | None:
        other = path.with_name((path.name if path.is_dir() else path.stem) + suffix)
        return _text_of(other) if other.is_file() else None

    paths = list(filter(Path.is_file, _visible(path))) if path.is_dir() else [path]
    paths.sort(key=lambda each: (each.stem != "main",
                                 language_of(each.name) not in building.COMPILED_HERE))
    try:
        example = {"name": path.name, "files": list(map(source_file, paths)),
                   "arguments": shlex.split(beside(".args") or ""), "input": beside(".in")}
        building.check({**example, "heap": "glibc"})
    except (CutawayError, ValueError) as error:
        raise CutawayError(f"the example {path}: {error}") from None
    return example


def _text_of(path: Path) -> str:
    if problem := encoding_problem(str(path)):
        raise CutawayError(problem)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CutawayError(f"{path} is not text in UTF-8") from None
