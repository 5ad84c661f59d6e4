"""GDB's stopped program, as a target for the model."""

import functools
import json
import os
import re
import tempfile
from typing import Any

import gdb

from cutaway.model.binary.image import Image, image_of
from cutaway.model.binary.instructions import REGISTERS
from cutaway.model.errors import Unknown, Unreadable
from cutaway.model.kernel.structures import Kernel
from cutaway.model.snapshot import Snapshot
from cutaway.model.target import Target

REMOTE = "target:"  # GDB's mark on the name of a file that it reads through the stub
PIE_BASE = 0x00400000  # as in mm/layout.h
# Under an IDE, newer GDBs wrap an answer in their machine interface, unless the console asks.
# But GDB 12 cannot capture what `interpreter-exec` prints.
GDB_VERSION = int(re.findall(r"\d+", gdb.VERSION)[0])
MONITOR = 'interpreter-exec console "monitor {}"' if GDB_VERSION > 12 else "monitor {}"


def as_bytes(path: str) -> bytes:
    """GDB's commands take names in UTF-8, but in the C locale its Python may open only ASCII."""
    return path.encode("utf-8", "surrogateescape")


def quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def output_of(command: str) -> str:
    """What a GDB command prints, even with a file's name in it that is not UTF-8."""
    try:
        return str(gdb.execute(command, to_string=True))
    except UnicodeDecodeError as refusal:
        return os.fsdecode(refusal.object)


@functools.cache
def contents_of(name: str) -> bytes | None:
    """NAME is GDB's for a file. Through the stub, this is slow."""
    try:
        if not name.startswith(REMOTE):
            with open(as_bytes(name), "rb") as file:
                return file.read()
        with tempfile.NamedTemporaryFile() as copy:
            output_of(f"remote get {quoted(name.removeprefix(REMOTE))} {quoted(copy.name)}")
            return copy.read()
    except (OSError, gdb.error):
        return None


def image_named(name: str) -> Image | None:
    """An executable that GDB has loaded."""
    contents = contents_of(name)
    return image_of(contents, name, PIE_BASE) if contents else None


def _number(frame: gdb.Frame, name: str) -> int:
    value = frame.read_register(name)
    if name.startswith("xmm"):
        halves = value["v2_int64"]
        return int(halves[0]) % 2**64 | int(halves[1]) % 2**64 << 64
    if name.startswith("st"):  # GDB's Python has no other way to its bits
        return int(value.format_string(format="z"), 16) % 2**80
    return int(value) % 2**32


def _tid(thread: gdb.InferiorThread) -> int:
    _, lightweight, number = thread.ptid  # GDB's versions differ in which one they fill in
    return int(lightweight or number)


class Inferior(Target):
    kernels_files: str | None = None  # while the kernel is debugged: the copies of the machine's

    def register(self, name: str) -> int:
        try:
            return _number(gdb.newest_frame(), name)
        except (gdb.error, ValueError) as error:
            raise Unknown(str(error)) from None

    def read(self, address: int, size: int) -> bytes:
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size))
        except gdb.MemoryError:
            raise Unreadable(address) from None

    def ask(self, request: str) -> Any:
        return json.loads(output_of(MONITOR.format(request)))

    def file(self, path: str) -> bytes | None:
        if self.kernels_files is not None:
            return contents_of(self.kernels_files + path)
        return contents_of(str(gdb.parameter("sysroot")) + path) or contents_of(REMOTE + path)

    def selected_tid(self) -> int | None:
        return _tid(gdb.selected_thread())

    def thread_numbers(self) -> dict[int, int]:
        return {_tid(thread): thread.num for thread in gdb.selected_inferior().threads()}

    def inlined_calls_shown(self) -> int:
        frame, count = gdb.newest_frame(), 0
        while frame and frame.type() == gdb.INLINE_FRAME:
            frame, count = frame.older(), count + 1
        return count

    def before_debuggers_call(self, return_address: int) -> dict[str, int] | None:
        try:
            frame = gdb.newest_frame()
            while frame and frame.pc() != return_address:
                frame = frame.older()
            before = frame.older() if frame and frame.type() == gdb.DUMMY_FRAME else None
            return before and {name: _number(before, name) for name in (*REGISTERS, "eip")}
        except gdb.error:
            return None


def kernel() -> Kernel:
    image = image_named(gdb.objfiles()[0].filename)
    if not image:
        raise gdb.GdbError("The kernel's file cannot be read.")
    return Kernel(Inferior(), image)


def snapshot() -> Snapshot:
    return Snapshot(Inferior() if Inferior.kernels_files is None else kernel())


def register() -> None:
    """A file may change between two runs. The kernel that is running does not."""
    def forget(_: object) -> None:
        if Inferior.kernels_files is None:
            contents_of.cache_clear()

    gdb.events.new_objfile.connect(forget)
