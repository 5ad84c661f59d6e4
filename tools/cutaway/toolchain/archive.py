"""Writes the newc cpio archive that becomes the machine's file system."""

import os
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from cutaway.base.errors import CutawayError
from cutaway.base.outputs import writing

ALWAYS_THERE = ("/home", "/bin")
BUSYBOX = "/bin/busybox"  # each other name for the same file becomes a link to this one


def contents_size(files: Mapping[str, Path | bytes]) -> int:
    return sum(len(each) if isinstance(each, bytes) else each.stat().st_size
               for guest, each in files.items() if not _is_utility(guest, files))


def _is_utility(guest: str, files: Mapping[str, Path | bytes]) -> bool:
    return guest != BUSYBOX and files[guest] == files.get(BUSYBOX)


def write_archive(path: Path, files: Mapping[str, Path | bytes]) -> None:
    """FILES maps the machine's absolute paths to a host's file or directory, or to contents."""
    directories = {str(parent) for guest in files for parent in PurePosixPath(guest).parents}
    directories |= {guest for guest, each in files.items()
                    if isinstance(each, Path) and each.is_dir()}
    with writing(path) as archive:
        for guest in sorted({*ALWAYS_THERE, *directories, *files} - {"/"}):
            source = files.get(guest)
            if source is None or (isinstance(source, Path) and source.is_dir()):
                _write_header(archive, guest, stat.S_IFDIR | 0o755, 0)
            elif guest in directories:
                raise CutawayError(f"{guest} cannot be both a file and a directory")
            elif _is_utility(guest, files):
                _write_header(archive, guest, stat.S_IFLNK | 0o777, len(BUSYBOX))
                archive.write(BUSYBOX.encode())
            elif isinstance(source, bytes):
                _write_header(archive, guest, stat.S_IFREG | 0o644, len(source))
                archive.write(source)
            else:
                _write_file(archive, guest, source)
        _write_header(archive, "TRAILER!!!", 0, 0)


def _write_file(archive: BinaryIO, guest: str, source: Path) -> None:
    if not os.access(source, os.R_OK):
        raise CutawayError(f"{source}: no permission to read it")
    with source.open("rb") as file:
        facts = os.fstat(file.fileno())
        # A download or a shared folder often loses the execute bit.
        runs = facts.st_mode & stat.S_IXUSR or file.read(4) == b"\x7fELF"
        _write_header(archive, guest, stat.S_IFREG | (0o755 if runs else 0o644), facts.st_size,
                      int(facts.st_mtime))
        file.seek(0)
        shutil.copyfileobj(file, archive)


def _write_header(archive: BinaryIO, guest: str, mode: int, size: int, modified: int = 0) -> None:
    name = os.fsencode(guest.lstrip("/")) + b"\0"
    archive.write(bytes(-archive.tell() % 4))
    number, owner, links = archive.tell(), 1000, 1
    fields = (number, mode, owner, owner, links, modified % 2**32, size, 0, 0, 0, 0, len(name), 0)
    archive.write(b"070701" + b"".join(b"%08x" % field for field in fields) + name)
    archive.write(bytes(-archive.tell() % 4))
