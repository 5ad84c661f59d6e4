"""Waits for descriptors and signals. asyncio would do, but takes too long to import."""

import os
import select
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A signal that comes just before a wait begins does not end it, and Python acts on it only after.
LONGEST_WAIT = 1.0


class EventLoop:
    def __init__(self) -> None:
        self._readers: dict[int, Callable[[], None]] = {}

    def watch(self, descriptor: int, on_readable: Callable[[], None]) -> None:
        self._readers[descriptor] = on_readable

    def forget(self, descriptor: int) -> None:
        self._readers.pop(descriptor, None)

    def run_once(self, seconds: float = LONGEST_WAIT) -> None:
        poller = select.poll()
        for descriptor in self._readers:
            poller.register(descriptor, select.POLLIN)
        for descriptor, _ in poller.poll(1000 * min(max(seconds, 0), LONGEST_WAIT)):
            if descriptor in self._readers:
                self._readers[descriptor]()

    @contextmanager
    def catching(self, numbers: list[int], on_signal: Callable[[int], None],
                 at_once: Callable[[int], None]) -> Iterator[None]:
        """Calls ON_SIGNAL from the loop, where it is safe to do anything, and AT_ONCE from the
        signal's handler."""
        reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)

        def handle(number: int, _frame: object) -> None:
            at_once(number)
            os.write(writer, bytes([number]))

        previous = {number: signal.signal(number, handle) for number in numbers}
        self.watch(reader, lambda: on_signal(os.read(reader, 1)[0]))
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
            self.forget(reader)
            os.close(reader)
            os.close(writer)
