"""Serves GDB's reads of the files that every machine boots with. GDB keeps a program and its
libraries open from one `run` to the next, and the stub's descriptors end with their machine."""

import os
import re
import stat
import struct
from collections.abc import Mapping
from pathlib import Path

FIRST_DESCRIPTOR = 0x100  # the stub's lie below
REQUEST = re.compile(r"vFile:(open|pread|fstat|close):([0-9a-f,]+)")
SPECIAL = re.compile(rb"[#$}*]")


def _with_data(data: bytes) -> bytes:
    return b"F%x;" % len(data) + SPECIAL.sub(lambda byte: b"}%c" % (byte[0][0] ^ 0x20), data)


class BootFiles:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._names = [name for name, path in files.items() if path.is_file()]
        self._files = files

    def answer(self, text: bytes) -> bytes | None:
        """The reply to the packet TEXT, if it is about one of these files."""
        request = REQUEST.fullmatch(text.decode("latin1"))
        if not request:
            return None
        operation, (first, *rest) = request[1], request[2].split(",")
        if operation == "open":
            name = os.fsdecode(bytes.fromhex(first))
            is_known = name in self._names
            return b"F%x" % (FIRST_DESCRIPTOR + self._names.index(name)) if is_known else None
        index = int(first, 16) - FIRST_DESCRIPTOR
        if not 0 <= index < len(self._names):
            return None
        path = self._files[self._names[index]]
        if operation == "fstat":  # of the protocol's struct stat, GDB needs the mode and the size
            return _with_data(struct.pack(">8xI16xQ28x", stat.S_IFREG, path.stat().st_size))
        if operation == "pread":
            with path.open("rb") as file:
                return _with_data(os.pread(file.fileno(), int(rest[0], 16), int(rest[1], 16)))
        return b"F0"
