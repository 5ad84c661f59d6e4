"""A session for grading, whose time limit is the same on every host."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cutaway.base.options import Options
from cutaway.base.workspace import cpu_seconds
from cutaway.toolchain.program import Program
from . import qemu
from .link import Message, Wish
from .session import Session
from .streams import Streams


@dataclass(frozen=True)
class Limits:
    seconds: float  # the kernel counts an instruction as a nanosecond (kernel/host/time_limit.h)
    cpu_seconds: float  # of QEMU on the host, for what that count misses


class CountedSession(Session):
    def __init__(self, program: Program, arguments: Sequence[str], options: Options,
                 workspace: Path, *, limits: Limits, streams: Streams, wishes: Wish = Wish.NONE,
                 kernel: Path | None = None) -> None:
        file = workspace / "time-limit"
        file.write_bytes(struct.pack("<Q", int(limits.seconds * 1e9)))
        super().__init__(replace(program, files={**program.files, "/.time-limit": file}),
                         arguments, options, workspace, wishes=wishes, streams=streams,
                         qemu_options=qemu.COUNT_INSTRUCTIONS, signals=(), kernel=kernel)
        self._limits = limits

    def serve_until(self, is_done: Callable[[], bool]) -> None:
        def looks_first() -> bool:
            if not self.has_timed_out and cpu_seconds(self.machine.pid) > self._limits.cpu_seconds:
                self.has_timed_out = True
                self.link.send(Message.TIMEOUT)
            return is_done()

        super().serve_until(looks_first)
