"""The host's side of the program's standard streams, and the serial log."""

import fcntl
import os
import termios
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from cutaway.base.outputs import naming_errors, writing

WINDOW_SIZE = 8  # struct winsize
SETTINGS_SIZE = 36  # Linux's own struct termios, which is the same on the host


@dataclass(frozen=True)
class Streams:
    """The host's descriptors that stand for the program's."""

    stdin: int = 0
    stdout: int = 1
    stderr: int = 2


class HostTerminal:
    """The program's changes to its terminal are made to the host's, and undone at the end."""

    def __init__(self, streams: Streams) -> None:
        descriptors = (streams.stdin, streams.stdout, streams.stderr)
        self.mask = sum(os.isatty(each) << number for number, each in enumerate(descriptors))
        self._descriptor = next(filter(os.isatty, descriptors), None)
        self.original_settings = self._ask(termios.TCGETS, SETTINGS_SIZE)
        self._is_changed = False

    def window(self) -> bytes:
        return self._ask(termios.TIOCGWINSZ, WINDOW_SIZE)

    def apply(self, settings: bytes) -> None:
        if self._descriptor is not None:
            self._is_changed = True
            with suppress(OSError):  # the terminal may have hung up
                fcntl.ioctl(self._descriptor, termios.TCSETSW, settings)

    def restore(self) -> None:
        if self._is_changed:
            self.apply(self.original_settings)

    def _ask(self, request: int, size: int) -> bytes:
        if self._descriptor is None:
            return bytes(size)
        return fcntl.ioctl(self._descriptor, request, bytes(size))


class SerialLog:
    """What the serial port would have carried, had it been the console."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._unwritten = bytearray()
        self._line_is_fresh = True
        self._closing = ExitStack()

    def __enter__(self) -> "SerialLog":
        if self._path:
            self._file = self._closing.enter_context(writing(self._path))
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def add_output(self, data: bytes) -> None:
        if self._path and data:
            self._unwritten += data.replace(b"\n", b"\r\n")
            self._line_is_fresh = data.endswith(b"\n")

    def add_kernel_line(self, line: bytes) -> None:
        self.add_output(line if self._line_is_fresh else b"\n" + line)

    def flush(self) -> None:
        if self._path:
            with naming_errors(self._path):
                self._file.write(self._unwritten)
                self._file.flush()
            self._unwritten.clear()
