"""All that the model needs from a stopped machine."""

from abc import ABC, abstractmethod
from typing import Any

from .binary.image import Image


class Target(ABC):
    kernel: Image | None = None  # only while the kernel itself is examined

    @abstractmethod
    def register(self, name: str) -> int:
        """The bits of a register such as eax, st0 or xmm1, as an unsigned number."""

    @abstractmethod
    def read(self, address: int, size: int) -> bytes:
        """Raises Unreadable unless all of the bytes are mapped."""

    @abstractmethod
    def ask(self, request: str) -> Any:
        """The kernel's answer to one of the `monitor` commands of kernel/gdb/queries.c."""

    @abstractmethod
    def file(self, path: str) -> bytes | None:
        """The contents of one of the machine's files, if they can be had."""

    def selected_tid(self) -> int | None:
        """A debugger may be looking at another thread than the one that has stopped."""
        return None

    def thread_numbers(self) -> dict[int, int]:
        """By tid. A debugger has numbers of its own."""
        return {}

    def inlined_calls_shown(self) -> int | None:
        """At the first instruction of an inlined call, a debugger may not have entered it yet."""
        return None

    def before_debuggers_call(self, return_address: int) -> dict[str, int] | None:
        """The program's registers, if this is where a call that a debugger made will return."""
        return None
