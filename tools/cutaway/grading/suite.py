"""A directory of tests. A test is the files in it that share a name."""

import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.toolchain.program import HOME
from .texts import as_saved_on_linux

PROGRAM_NAME = "program"  # the same for everyone, so that a file's name changes no result
FILES, DIRECTORIES = (".in", ".args", ".out", ".status"), (".files", ".expected")
LEFT_BY_DESKTOPS = (".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX")


@dataclass
class Test:
    name: str
    input: Path = Path(os.devnull)
    arguments: list[str] = field(default_factory=list)
    output: bytes | None = None  # None if any output will do
    status: int = 0
    files: dict[str, Path] = field(default_factory=dict)  # by their paths in the machine
    expected: dict[str, bytes] = field(default_factory=dict)  # likewise


def load(directory: Path, workspace: Path, is_raw: bool) -> list[Test]:
    """WORKSPACE gets the clean copies of what the machine reads."""
    if not directory.is_dir():
        raise CutawayError(f"{directory} is not a directory of tests")
    clean: Callable[[bytes], bytes] = (lambda data: data) if is_raw else as_saved_on_linux
    tests: dict[str, Test] = {}
    for number, path in enumerate(sorted(directory.iterdir())):
        if path.suffix.lower() in FILES + DIRECTORIES and not path.name.startswith("."):
            _add(tests.setdefault(path.stem, Test(path.stem)), path, workspace / str(number), clean)
    if not tests:
        raise CutawayError(f"{directory} holds no test. A test is the files that share a NAME, "
                           "such as NAME.in and NAME.out")
    return [tests[name] for name in sorted(tests)]


def _add(test: Test, path: Path, copy: Path, clean: Callable[[bytes], bytes]) -> None:
    suffix = path.suffix.lower()
    if not (path.is_dir() if suffix in DIRECTORIES else path.is_file()):
        raise CutawayError(f"{path} must be a {'directory' if suffix in DIRECTORIES else 'file'}"
                           + f"; the expected output is {path.stem}.out" * (suffix == ".expected"))
    if suffix == ".in":
        test.input = copy
        copy.write_bytes(clean(path.read_bytes()))
    elif suffix == ".out":
        test.output = clean(path.read_bytes())
    elif suffix == ".args":
        test.arguments = _arguments(path)
    elif suffix == ".status":
        text = as_saved_on_linux(path.read_bytes()).strip()
        if not text.isdigit() or len(text) > 3 or int(text) > 255:
            raise CutawayError(f"{path} must hold an exit status, from 0 to 255")
        test.status = int(text)
    elif suffix == ".expected":
        test.expected = {guest: clean(file.read_bytes()) for guest, file in _members(path)
                         if file.is_file()}
    else:
        copy.mkdir()
        for number, (guest, file) in enumerate(_members(path)):
            test.files[guest] = copy if file.is_dir() else copy / str(number)
            if not file.is_dir():
                test.files[guest].write_bytes(clean(file.read_bytes()))
                shutil.copymode(file, test.files[guest])


def _arguments(path: Path) -> list[str]:
    text = os.fsdecode(as_saved_on_linux(path.read_bytes()))
    try:
        if "\0" in text:
            raise ValueError("it is not text")
        return shlex.split(text)
    except ValueError as error:
        raise CutawayError(f"{path} cannot be read as arguments: {str(error).lower()}") from None


def _members(directory: Path) -> Iterator[tuple[str, Path]]:
    if (directory / PROGRAM_NAME).exists():
        raise CutawayError(f"{directory / PROGRAM_NAME} has the name under which each submission "
                           "runs; give it another")
    for path in sorted(directory.rglob("*")):
        below = path.relative_to(directory)
        if (path.is_file() or path.is_dir()) and not any(
                part in LEFT_BY_DESKTOPS or part.startswith("._") for part in below.parts):
            yield f"{HOME}/{below}", path
