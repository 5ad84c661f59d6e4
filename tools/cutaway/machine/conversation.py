"""What the host and the kernel say to each other during a run, whichever emulator carries it."""

import json
import math
import os
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.toolchain.program import Program
from .link import Message, Sender, Wish

MOST_WAITING = 20.0  # seconds on the wall. A sound kernel answers at once
SECONDS_BETWEEN_LOOKS = 0.25

Facts = dict[str, Any]  # kernel/explain/facts.c


@dataclass(frozen=True)
class Verdict:
    kind: Literal["status", "error", "panic", "stuck", "silence"]
    detail: str  # for "status", the number that wait would give


class Conversation(ABC):
    """session.py holds one with QEMU, and browser/session.py with v86."""

    link: Sender
    wants_colour: bool  # in reports

    def __init__(self, program: Program, options: Options, wishes: Wish) -> None:
        self.program = program
        self.options = options
        self.wishes = wishes
        self.verdict: Verdict | None = None
        self.missing_calls: list[str] = []
        self.has_timed_out = self.was_interrupted = self.examining_was_too_slow = False
        self.left_line_open = False  # the last output that shares standard error's screen
        # This sees each message from the kernel, and the input, before anything is done with it.
        self.on_message: Callable[[Message, bytes], None] = lambda kind, data: None
        self.on_stub_bytes: Callable[[bytes], None] = lambda data: None
        self._endings: deque[Facts] = deque()
        self._ending_so_far = bytearray()

    @abstractmethod
    def serve_once(self, seconds: float = math.inf) -> None:
        """Obeys what the kernel has sent. It waits for at most SECONDS, and may return sooner."""

    @abstractmethod
    def limiting_work(self, seconds: float,
                      give_up: Callable[[], None]) -> AbstractContextManager[None]:
        """Calls GIVE_UP if the block does more work than a usual PC would in SECONDS."""

    def restore_terminal(self) -> None:
        """Undoes the program's changes to it."""

    @property
    def has_news(self) -> bool:
        return bool(self._endings or self.verdict)

    def arrived_endings(self) -> Iterator[Facts]:
        """What the kernel has said so far of each crash and of the exit. A process that the wishes
        keep can be examined until the next is asked for."""
        while self._endings:
            facts = self._endings.popleft()
            if self.wishes & (Wish.EXAMINE_CRASHES if "cause" in facts else Wish.EXAMINE_EXIT):
                with self._examining():
                    yield facts
            else:
                yield facts

    @contextmanager
    def talking_to_stub(self) -> Iterator[tuple[Callable[[bytes], None], Callable[[], bytes]]]:
        """Gives a function that sends to the kernel's stub, and one that waits for its bytes."""
        def receive() -> bytes:
            deadline = time.monotonic() + MOST_WAITING
            while not arrived and not self.verdict and time.monotonic() < deadline:
                self.serve_once(SECONDS_BETWEEN_LOOKS)
            if not arrived:
                raise CutawayError("the kernel did not answer")
            return arrived.popleft()

        arrived: deque[bytes] = deque()
        usual, self.on_stub_bytes = self.on_stub_bytes, arrived.append
        try:
            yield partial(self.link.send, Message.GDB), receive
        finally:
            self.on_stub_bytes = usual

    @contextmanager
    def _examining(self) -> Iterator[None]:
        yield
        self.link.send(Message.EXAMINED)

    def _obey(self, kind: Message, payload: bytes) -> None:
        """Each emulator's session adds what it does with the program's streams."""
        self.on_message(kind, payload)
        match kind:
            case Message.ENDING:
                self._ending_so_far += payload
                if payload.endswith(b"\n"):
                    self._endings.append(json.loads(os.fsdecode(bytes(self._ending_so_far))))
                    self._ending_so_far.clear()
            case Message.VERDICT:
                word: Any
                word, detail = payload.decode(errors="replace").split(" ", 1)
                self.verdict = Verdict(word, detail)
            case Message.MISSING_CALL:
                self.missing_calls.append(payload.decode().strip())
            case Message.GDB:
                self.on_stub_bytes(payload)
