"""Runs the compiler's commands in a machine of their own. site/toolbox/toolbox.c is the other end,
and says what passes between the two."""

import io
import os
import struct
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cutaway.base.errors import CompileError
from cutaway.machine.link import MAX_PAYLOAD, Message, Wish, launch_file
from cutaway.toolchain.build_tools import CROSS, OUT_OF_MEMORY, BuildTools, ToolRun
from .v86 import V86

PROJECT, WORKSPACE = Path("/project"), Path("/workspace")  # the same here and in that machine
NUMBER = struct.Struct("<I")
SECONDS_AT_ONCE = 0.01
TOO_LARGE = ("the compiler needed more memory than it has in a browser. The likely cause is a file "
             "that includes itself, a macro that expands without end, or a huge array with an "
             "initial value")


def _string(data: bytes) -> bytes:
    return NUMBER.pack(len(data)) + data


def _strings(strings: Sequence[bytes]) -> bytes:
    return NUMBER.pack(len(strings)) + b"".join(map(_string, strings))


class Toolbox:
    def __init__(self, machine: V86, archive: Any) -> None:
        self.is_busy = False
        self._machine, self._archive = machine, archive
        self._is_up = self._wants_input = False
        self._request = io.BytesIO()
        self._reply = bytearray()

    def begin(self, command: Sequence[str], environment: Mapping[str, str],
              files: Mapping[Path, bytes]) -> None:
        if not self._is_up:
            launch = launch_file(["/bin/toolbox"], [], Wish.NONE, 0, bytes(44))
            self._machine.boot({"/.launch": launch}, self._archive)
            self._is_up, self._wants_input = True, False
        if command[0] == CROSS + "gcc":  # the plugin is only for -flto, and is slow to load
            command = [*command, "-fno-use-linker-plugin"]
        self._request = io.BytesIO(
            _strings([os.fsencode(word) for word in command])
            + _strings([os.fsencode("=".join(pair)) for pair in environment.items()])
            + _strings([part for path in files for part in (bytes(path), files[path])]))
        self._reply.clear()
        self.is_busy = True

    def work(self) -> None:
        """Runs the machine for a moment."""
        if self._wants_input and (piece := self._request.read(MAX_PAYLOAD)):
            self._wants_input = False
            self._machine.send(Message.INPUT, piece)
        for kind, payload in self._machine.receive(SECONDS_AT_ONCE):
            if kind == Message.STDOUT:
                self._reply += payload
            elif kind == Message.WANT_INPUT:
                self._wants_input = True
                self.is_busy = not self._reply
            elif kind == Message.VERDICT:  # the kernel has ended the toolbox, for lack of memory
                self._is_up = self.is_busy = False

    def run(self, command: Sequence[str], environment: Mapping[str, str],
            seconds: float) -> ToolRun:
        """The command sees the files of PROJECT and WORKSPACE, and may change WORKSPACE."""
        while self.is_busy:
            self.work()
        self.begin(command, environment, {path: path.read_bytes() for top in (PROJECT, WORKSPACE)
                                          for path in top.rglob("*") if path.is_file()})
        deadline = time.monotonic() + seconds
        while self.is_busy:
            self.work()
            if time.monotonic() > deadline:
                self._is_up = self.is_busy = False
                return ToolRun("", True, "time")
        if not self._is_up:
            raise CompileError(TOO_LARGE, "")
        return self._take_reply()

    def _take_reply(self) -> ToolRun:
        def number() -> int:
            return int(NUMBER.unpack(reply.read(NUMBER.size))[0])

        reply = io.BytesIO(self._reply)
        status, output = number(), reply.read(number()).decode(errors="replace")
        if status and (OUT_OF_MEMORY.search(output) or "Killed signal terminated" in output
                       or "No space left on device" in output or os.WIFSIGNALED(status)):
            raise CompileError(TOO_LARGE, "")
        while name := reply.read(number()):
            Path(os.fsdecode(name)).write_bytes(reply.read(number()))
        return ToolRun(output, status != 0)


class ToolsInMachine(BuildTools):
    def __init__(self, toolbox: Toolbox, seconds: float, directory: Path) -> None:
        self._toolbox = toolbox
        self._directory = directory
        self._deadline = time.monotonic() + seconds
        self.environment = {"PATH": "/usr/bin", "TMPDIR": str(WORKSPACE), "GCC_URLS": "no",
                            "LC_CTYPE": "C.UTF-8"}

    def run(self, command: Sequence[str | Path]) -> ToolRun:
        for folder in filter(Path.is_dir, [self._directory, *self._directory.iterdir()]):
            (folder / ".folder").touch()  # only files are copied
        return self._toolbox.run(list(map(str, command)), self.environment,
                                 self._deadline - time.monotonic())
