"""The model's targets on the host: a stopped process through the kernel's stub, and the whole
machine through QEMU's. Both speak GDB's remote protocol."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from cutaway.model.errors import Unknown, Unreadable
from cutaway.model.target import Target
from .packets import Splitter, packet

# Where each register lies in the answer to `g`, and its size: see kernel/gdb/state.c. QEMU's
# answer is the same as far as gs.
GENERAL = "eax ecx edx ebx esp ebp esi edi eip eflags cs ss ds es fs gs".split()
REGISTERS = {**{name: (4 * index, 4) for index, name in enumerate(GENERAL)},
             **{f"st{index}": (64 + 10 * index, 10) for index in range(8)},
             **{f"xmm{index}": (176 + 16 * index, 16) for index in range(8)}, "orig_eax": (308, 4)}
LARGEST_READ, LARGEST_READ_FROM_QEMU = 8192, 1024


class StubTarget(Target):
    def __init__(self, send: Callable[[bytes], None], receive: Callable[[], bytes],
                 files: Mapping[str, Path], is_qemu: bool = False) -> None:
        """RECEIVE waits for some bytes. FILES are the host's copies of the machine's."""
        self._send, self._receive = send, receive
        self._files, self._is_qemu = files, is_qemu
        self._contents: dict[str, bytes | None] = {}
        self._splitter = Splitter()
        self._replies: list[bytes] = []

    def register(self, name: str) -> int:
        if self._is_qemu and name not in GENERAL:
            raise Unknown
        offset, size = REGISTERS[name]
        return int.from_bytes(self._registers[offset:offset + size], "little")

    def read(self, address: int, size: int) -> bytes:
        most, pieces = LARGEST_READ_FROM_QEMU if self._is_qemu else LARGEST_READ, []
        for start in range(address, address + size, most):
            count = min(most, address + size - start)
            reply = self._request(b"m%x,%x" % (start, count))
            if len(reply) != 2 * count:
                raise Unreadable(start)
            pieces.append(bytes.fromhex(reply.decode()))
        return b"".join(pieces)

    def ask(self, request: str) -> Any:
        reply, output = self._request(b"qRcmd," + request.encode().hex().encode()), []
        while reply != b"OK":
            output.append(bytes.fromhex(reply.removeprefix(b"O").decode()))
            reply = self._next_reply()
        return json.loads(os.fsdecode(b"".join(output)))

    def file(self, path: str) -> bytes | None:
        if path not in self._contents:
            host = self._files.get(path)
            self._contents[path] = host.read_bytes() if host and host.is_file() else None
        return self._contents[path]

    @cached_property
    def _registers(self) -> bytes:
        return bytes.fromhex(self._request(b"g").decode())

    def _request(self, text: bytes) -> bytes:
        self._send(packet(text))
        return self._next_reply()

    def _next_reply(self) -> bytes:
        """Passes over the news that the program has stopped or ended, which is meant for a GDB."""
        while not self._replies:
            self._replies = [piece[1:-3] for piece in self._splitter.feed(self._receive())
                             if piece.startswith(b"$") and piece[1:2] not in b"STWX"]
        return self._replies.pop(0)
