"""The source that a student starts from, and the tree that holds it."""

import fnmatch
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

from cutaway.base.errors import CutawayError
from cutaway.base.outputs import naming_errors
from cutaway.base.paths import ROOT
from . import edits
from .catalog import FOLDER, Assignment
from .edits import Source

# All that the kernel and the stages are built from.
FOR_GRADING = ["Makefile", "boot", "kernel", "lib", "mm", "user/user.mk", "packaging/packaging.mk",
               "tools/cutaway/__init__.py", f"{FOLDER}/stage.h"]
# What else a student needs. The project's tests stay behind, since they have models of the kernel.
FOR_WORKING = ["cutaway", "LICENSE", "docs", "iso", "tools", "user", f"{FOLDER}/index.ini",
               ".gitignore", ".clang-format", "compile_flags.txt", ".vscode"]
LEFT_BEHIND = ["__pycache__", ".*", "#*", "*~", "*.orig", "*.rej", "*.bak", "*.o", "*.egg-info"]
HANDOUT = "ASSIGNMENT.md"
# In a student's tree, this keeps the starter, which is all that the tree knows of the real source.
KEPT_STARTER = "starter.zip"


def source_of(assignment: Assignment) -> Source:
    kept = assignment.folder / KEPT_STARTER
    if not kept.exists():
        source = _read([*FOR_GRADING, assignment.program])
        edits.apply(assignment.folder / "starter.edits", source)
        return source
    try:
        with zipfile.ZipFile(kept) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile:
        raise CutawayError(f"{kept} is damaged; copy it from a newly started tree") from None


def solution_of(assignment: Assignment) -> Source:
    """The student's files as the real kernel has them."""
    return _read(assignment.files)


def start(assignment: Assignment, tree: Path, with_solution: bool) -> None:
    """The tree appears whole or not at all."""
    if (assignment.folder / KEPT_STARTER).exists():
        raise CutawayError("this is the tree of an assignment, which cannot start another; use the "
                           "Cutaway that it came from")
    if os.path.lexists(tree) and (not tree.is_dir() or any(tree.iterdir())):
        raise CutawayError(f"{tree} already exists and is not an empty directory, so it is left "
                           "alone; choose another name")
    source = source_of(assignment)
    with naming_errors(tree):
        place = tree.resolve()
        place.parent.mkdir(parents=True, exist_ok=True)
        beside = place if place.is_dir() else place.parent
        with tempfile.TemporaryDirectory(prefix=".cutaway-", dir=beside) as temporary:
            new = Path(temporary, "tree")
            _fill(new, assignment, source)
            if with_solution:
                write(solution_of(assignment), new)
            if place.is_dir():  # it stays, since it may be a shell's current directory
                for part in list(new.iterdir()):
                    part.rename(place / part.name)
            else:
                new.rename(place)


def _fill(tree: Path, assignment: Assignment, source: Source) -> None:
    for name in _files_in(FOR_WORKING):
        write({name: (ROOT / name).read_bytes()}, tree)
        if os.access(ROOT / name, os.X_OK):
            (tree / name).chmod((tree / name).stat().st_mode | 0o111)
    write(source, tree)
    (tree / HANDOUT).write_text(_handout(assignment), encoding="utf-8")
    with zipfile.ZipFile(tree / FOLDER / assignment.name / KEPT_STARTER, "w") as archive:
        for name, contents in sorted(source.items()):
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)


def _handout(assignment: Assignment) -> str:
    own, common = (path.read_text(encoding="utf-8") for path in
                   (assignment.folder / "handout.md", ROOT / FOLDER / "working.md"))
    files = ", ".join(f"`{name}`" for name in assignment.files)
    return f"{own}\n{Template(common).substitute(name=assignment.name, files=files)}"


def write(source: Source, tree: Path) -> None:
    for name, contents in source.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(contents)


def _read(parts: Iterable[str]) -> Source:
    return {name: (ROOT / name).read_bytes() for name in _files_in(parts)}


def _files_in(parts: Iterable[str]) -> Iterator[str]:
    """An editor's copy of a file could hold the solution."""
    for part in parts:
        if (ROOT / part).is_file():
            yield part
        elif (ROOT / part).is_dir():
            yield from _files_in(f"{part}/{name}" for name in sorted(os.listdir(ROOT / part))
                                 if not any(fnmatch.fnmatch(name, each) for each in LEFT_BEHIND))
