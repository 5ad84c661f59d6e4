"""The program's bytes. Each request to the machine is slow, so whole chunks are kept."""

import gdb

from .data import WORD

CHUNK = 1024  # divides a page, so a chunk is readable either wholly or not at all


class Memory:
    """Valid for one stop. Reading what is not mapped raises gdb.MemoryError."""

    def __init__(self) -> None:
        self._chunks: dict[int, bytes] = {}

    def read(self, address: int, size: int) -> bytes:
        skip = address % CHUNK
        if 0 < size <= CHUNK - skip:
            return self._chunk(address - skip)[skip:skip + size]
        starts = range(address - skip, address + size, CHUNK)
        return b"".join(map(self._chunk, starts))[skip:skip + size]

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, WORD), "little")

    def string(self, address: int, limit: int) -> bytes:
        """Returns at most LIMIT bytes: those before a zero or the end of readable memory."""
        text = b""
        while len(text) < limit and 0 not in text and self.is_readable(address + len(text)):
            at = address + len(text)
            text += self.read(at, CHUNK - at % CHUNK)
        return text.partition(b"\0")[0][:limit]

    def is_readable(self, address: int) -> bool:
        try:
            self.read(address, 1)
        except gdb.MemoryError:
            return False
        return True

    def _chunk(self, start: int) -> bytes:
        if start not in self._chunks:
            if not 0 <= start < 1 << 32:
                raise gdb.MemoryError(f"Cannot access memory at address {start:#x}")
            self._chunks[start] = bytes(gdb.selected_inferior().read_memory(start, CHUNK))
        return self._chunks[start]
