"""A line on the terminal that counts the steps, and keeps out of the program's way."""

import os
import signal
import time

from cutaway.machine.session import Session

ERASE_LINE = b"\r\x1b[K"
INTERVAL = 0.1  # seconds between drawings
PATIENCE = 0.7  # without a step, the program may be waiting for someone to type


class Silence:
    """For a recording that has no terminal of its own."""

    def show(self, step: int) -> None:
        pass

    def erase(self) -> None:
        pass


class Progress(Silence):
    def __init__(self, session: Session, most_steps: int) -> None:
        self._session = session
        self._most_steps = most_steps
        self._is_wanted = os.isatty(session.streams.stderr) and os.environ.get("TERM") != "dumb"
        self._is_shown = False
        self._next_time = 0.0
        signal.signal(signal.SIGALRM, lambda *_: self.erase())

    def show(self, step: int) -> None:
        if not self._is_wanted or self._session.left_line_open:
            return
        if time.monotonic() >= self._next_time:
            self._next_time = time.monotonic() + INTERVAL
            text = f"cutaway: recording step {step:,} (at most {self._most_steps:,})"
            self._is_shown = True
            os.write(self._session.streams.stderr, ERASE_LINE + text.encode())
            signal.setitimer(signal.ITIMER_REAL, PATIENCE)

    def erase(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        if self._is_shown:
            self._is_shown = False
            os.write(self._session.streams.stderr, ERASE_LINE)
