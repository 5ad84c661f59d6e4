"""Copies a submission into a folder of its own. Only regular files are copied, so that nothing in
the copy leads anywhere else."""

import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from cutaway.base.errors import CutawayError
from cutaway.toolchain import project

MOST_BYTES, MOST_FILES, MOST_DEPTH = 50 << 20, 2000, 30
UTF8_NAMES, ENCRYPTED = 0x800, 0x1  # flags of a member of a zip file
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@dataclass
class Member:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]


def unpack(name: str, folder: Path, tests: Path) -> list[str]:
    """Returns a remark for each file that it has left out. TESTS may lie inside a directory."""
    path, remarks = Path(name), list[str]()
    if path.is_symlink():
        raise CutawayError("the submission is a symbolic link, which could lead to anyone's files")
    try:
        with ExitStack() as resources:
            if path.is_dir():
                members = _in_directory(path.resolve(), tests, remarks)
            elif not path.is_file():
                raise CutawayError("the submission is neither a file nor a directory")
            elif path.suffix.lower() == ".zip":
                _check_size(path.stat().st_size)
                members = _in_zip(resources.enter_context(zipfile.ZipFile(path)), remarks)
            else:
                members = iter([_of_file((path.name.lstrip("."),), path)])
            _copy(_within_limits(members), folder)
    except DAMAGE as error:
        raise CutawayError(f"the zip file is damaged: {error or 'it ends too soon'}") from None
    return remarks


def _of_file(parts: tuple[str, ...], path: Path) -> Member:
    return Member(parts, path.stat().st_size, lambda: path.open("rb"))


def _in_directory(top: Path, tests: Path, remarks: list[str],
                  above: tuple[str, ...] = ()) -> Iterator[Member]:
    for path in sorted(top.joinpath(*above).iterdir()):
        parts = (*above, path.name)
        real = Path(os.path.realpath(path))
        if project.is_ignored(path.name) or top in tests.parents and real.is_relative_to(tests):
            continue
        _check_depth(parts)
        if path.is_dir() and not path.is_symlink():
            yield from _in_directory(top, tests, remarks, parts)
        elif os.path.isfile(path) and real.is_relative_to(top):
            yield _of_file(parts, path)
        else:
            remarks.append(f"{'/'.join(parts)} was left out: it is a link or a special file, and "
                           "not a file of this submission.")


def _in_zip(archive: zipfile.ZipFile, remarks: list[str]) -> Iterator[Member]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & UTF8_NAMES:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/")  # which some tools on Windows write
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if name.startswith("/") and parts or ".." in parts:
            remarks.append(f"{name} was left out: its path leads out of the submission.")
        elif not parts or name.endswith("/") or any(map(project.is_ignored, parts)):
            continue
        elif stat.S_ISLNK(info.external_attr >> 16):
            remarks.append(f"{name} was left out: it is a link.")
        elif info.flag_bits & ENCRYPTED:
            raise CutawayError("the zip file needs a password")
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on the size.
            raise CutawayError("the zip file is compressed by an unusual method; use Deflate")
        else:
            _check_depth(parts)
            yield Member(parts, info.file_size, partial(archive.open, info))


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise CutawayError(f"the submission is larger than {MOST_BYTES >> 20} MB")


def _check_depth(parts: tuple[str, ...]) -> None:
    if len(parts) > MOST_DEPTH:
        raise CutawayError(f"the submission's folders are nested more than {MOST_DEPTH} deep")


def _within_limits(members: Iterator[Member]) -> list[Member]:
    accepted, size = [], 0
    for member in members:
        accepted.append(member)
        _check_size(size := size + member.size)
        if len(accepted) > MOST_FILES:
            raise CutawayError(f"the submission has more than {MOST_FILES:,} files")
    return accepted


def _copy(members: list[Member], folder: Path) -> None:
    """Folders that only wrap all the rest are left out."""
    wrapping = len(os.path.commonprefix([member.parts[:-1] for member in members]))
    folder.mkdir()
    for member in members:
        path = folder.joinpath(*member.parts[wrapping:])
        path.parent.mkdir(parents=True, exist_ok=True)
        with member.open() as original:
            path.write_bytes(original.read(member.size + 1))  # no more than it has declared
