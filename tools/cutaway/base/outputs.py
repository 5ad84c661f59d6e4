"""The one rule for every file that a command writes: it never replaces the user's own work."""

import enum
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .errors import CutawayError
from .languages import language_of

RECOGNISED_WITHIN = 64 * 1024
STANDARD_OUTPUTS = (1, 2)

Identity = tuple[int, int]  # a device and an inode, which are the same under every name


class Kind(enum.Enum):
    """Each value matches the start of such a file, as Cutaway writes it."""

    JSON = rb'\{\s*"version": \d+,\s*"(outcome|results|submissions|assignment)"'
    GRADE_BOOK = rb'"?name"?,"?passed"?,"?total"?,'
    GRADESCOPE = rb'\{\s*"score": \d+,\s*"output": "Tests passed: '
    FEEDBACK = rb"Cutaway's feedback on "
    SERIAL_LOG = rb"\s*cutaway: "
    CORE = rb"\x7fELF.{12}\x04"
    EXECUTABLE = rb"\x7fELF.{12}[\x02\x03]"
    DRAWING = rb"(<!DOCTYPE html>|<svg ).*The look of every drawing"
    PLOT = rb"<svg .*A plot of page faults"
    IMAGE = rb".{32769}CD001"
    TRACE = rb"(\d+\n){4}[arf] "
    STREAM = rb"(?!)"  # what a program prints could be anything


@dataclass(frozen=True)
class Output:
    path: Path
    kind: Kind
    option: str  # that asks for it
    is_named_by_user: bool = True

    def starts_with(self, pattern: bytes) -> bool:
        if not _identity(self.path) or _standard_output(self.path):
            return False
        with suppress(OSError), self.path.open("rb") as file:
            return bool(re.match(pattern, file.read(RECOGNISED_WITHIN), re.DOTALL))
        return False

    @property
    def holds_earlier_output(self) -> bool:
        return self.starts_with(self.kind.value)


class Inputs:
    """What a command reads. Standard input is always among them."""

    def __init__(self, names: Iterable[str | Path] = ()) -> None:
        self._files = {_identity(0)}
        self._directories: list[str | Path] = []
        self.add(names)

    def add(self, names: Iterable[str | Path]) -> None:
        for name in names:
            self._files.add(_identity(name))
            self._directories += [name] if os.path.isdir(name) else []

    def check(self, outputs: Iterable[Output]) -> None:
        """Refuses now what would lose work, or would otherwise be found out after the run."""
        taken: dict[object, Output] = {}
        for output in outputs:
            path = output.path
            if _standard_output(path):
                continue
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise CutawayError(f"cannot write {path}")
            if reason := self._reason_to_keep(output):
                raise CutawayError(f"{path} would be overwritten by {output.option}, but {reason}")
            if path.is_file() or not path.exists():
                other = taken.setdefault(_identity(path) or os.path.realpath(path), output)
                if other is not output:
                    raise CutawayError(f"{other.option} and {output.option} would both "
                                       f"write {path}")

    def _reason_to_keep(self, output: Output) -> str | None:
        identity = _identity(output.path)
        if not identity:
            return None
        if identity in self._files:
            return "it is an input of this command"
        if output.holds_earlier_output:
            return None
        if language_of(output.path.name) or language_of(os.path.realpath(output.path)):
            return "it is a source file"
        if not output.path.stat().st_size:
            return None
        if not output.is_named_by_user:
            return "it holds something else"
        if output.kind != Kind.STREAM and identity in self._files_in_directories():
            return "it is an input of this command"
        return None

    def _files_in_directories(self) -> Iterator[Identity | None]:
        for directory in self._directories:
            for parent, _, names in os.walk(directory):
                yield from (_identity(os.path.join(parent, name)) for name in names)


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """The system's error for a failed write does not say which file it was."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CutawayError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Opens PATH to be written from its start; or, if it is one of our own streams, from where
    that stream has come to."""
    with naming_errors(path):
        stream = _standard_output(path)
        with open(os.dup(stream) if stream else path, "wb") as file:
            yield file


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())


def write_executable(path: Path, original: Path) -> None:
    with writing(path) as file:
        file.write(original.read_bytes())
        if _identity(path):
            shutil.copymode(original, path)


def _identity(file: str | Path | int) -> Identity | None:
    """Only a regular file has one, since only such a file has contents to lose."""
    try:
        facts = os.stat(file)
    except (OSError, ValueError):
        return None
    return (facts.st_dev, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None


def _standard_output(path: Path) -> int | None:
    identity = _identity(path)
    return next((each for each in STANDARD_OUTPUTS if identity and _identity(each) == identity),
                None)
