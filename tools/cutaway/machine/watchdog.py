"""Notices a kernel that no longer answers, as a changed one may, and makes it say where it is."""

import time

from cutaway.base.workspace import cpu_seconds
from .conversation import MOST_WAITING, SECONDS_BETWEEN_LOOKS
from .link import Message
from .qemu import Machine

# A sound kernel answers at once, unless the host is overloaded.
MOST_WORK = 3.0  # seconds of the machine's CPU time, on a usual PC


class Watchdog:
    """It is asked to look only once the user wants the run to end, by --timeout or Ctrl-C."""

    def __init__(self, machine: Machine, slowness: float) -> None:
        self.has_interrupted_kernel = False
        self._machine = machine
        self._most_work = MOST_WORK * slowness
        self._next_look = 0.0
        self._started: tuple[float, float] | None = None  # by the machine's CPU time, and the wall

    def start_over(self) -> None:
        self._started = None

    def gives_up(self, needs_verdict: bool) -> bool:
        """After a timeout the kernel owes a verdict. A program may survive Ctrl-C, so after that
        it is enough for the kernel to go on reading our messages."""
        now, link = time.monotonic(), self._machine.link
        if now < self._next_look:
            return False
        self._next_look = now + SECONDS_BETWEEN_LOOKS
        if not needs_verdict and not self.has_interrupted_kernel and link.all_was_read():
            link.send(Message.NOTHING)
            self.start_over()
        work = cpu_seconds(self._machine.pid)
        self._started = work_before, start = self._started or (work, now)
        if work - work_before < self._most_work and now - start < MOST_WAITING:
            return False
        if self.has_interrupted_kernel:
            return True
        self.has_interrupted_kernel = True
        self._machine.interrupt_kernel()
        self.start_over()
        return False
