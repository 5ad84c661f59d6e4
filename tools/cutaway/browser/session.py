"""One run of a program in v86. The worker itself passes its output and the keys."""

import io
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cutaway.base.options import Options
from cutaway.machine.conversation import Conversation, Facts
from cutaway.machine.link import MAX_PAYLOAD, Message, Wish
from cutaway.toolchain.program import Program
from .v86 import V86

SLOWNESS = 6  # of Python in a browser, beside a usual PC


class BrowserSession(Conversation):
    link: V86
    wants_colour = True

    def __init__(self, machine: V86, program: Program, options: Options, wishes: Wish,
                 input: bytes | None = None) -> None:
        super().__init__(program, options, wishes)
        self.link = machine
        self.program_has_ended = False  # its children may end before it
        self._input = None if input is None else io.BytesIO(input)
        self._check_time: Callable[[], None] = lambda: None

    def endings(self) -> Iterator[Facts | None]:
        """Gives None whenever the worker should have its turn, in which the machine runs."""
        while True:
            self.serve_once(0)
            for facts in self.arrived_endings():
                self.program_has_ended |= facts["is_first"]
                yield facts
            if self.verdict:
                return
            yield None

    def serve_once(self, seconds: float = math.inf) -> None:
        self._check_time()
        for kind, payload in self.link.receive(seconds):
            self._obey(kind, payload)

    @contextmanager
    def limiting_work(self, seconds: float, give_up: Callable[[], None]) -> Iterator[None]:
        """A browser has no signals, so the time is checked whenever the machine is read."""
        deadline = time.monotonic() + seconds * SLOWNESS
        self._check_time = lambda: give_up() if time.monotonic() > deadline else None
        try:
            yield
        finally:
            self._check_time = lambda: None

    def _obey(self, kind: Message, payload: bytes) -> None:
        super()._obey(kind, payload)
        if kind in (Message.STDOUT, Message.STDERR):
            self.left_line_open = not payload.endswith(b"\n")
        elif kind == Message.WANT_INPUT and self._input is not None:
            data = self._input.read(MAX_PAYLOAD)
            self.on_message(Message.INPUT, data)
            self.link.send(Message.INPUT, data)
