"""The program's bytes. Each request to the machine is slow, so whole chunks are kept."""

from .data import WORD
from .errors import Unreadable
from .target import Target

CHUNK = 1024  # divides a page, so a chunk is readable either wholly or not at all


class Memory:
    """Valid for one stop. Reading what is not mapped raises Unreadable."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._chunks: dict[int, bytes] = {}

    @property
    def requests(self) -> int:
        """How often the machine has been asked."""
        return len(self._chunks)

    def read(self, address: int, size: int) -> bytes:
        skip = address % CHUNK
        if 0 < size <= CHUNK - skip:
            return self._chunk(address - skip)[skip:skip + size]
        starts = range(address - skip, address + size, CHUNK)
        return b"".join(map(self._chunk, starts))[skip:skip + size]

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, WORD), "little")

    def word_or_zero(self, address: int) -> int:
        try:
            return self.word(address)
        except Unreadable:
            return 0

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
        except Unreadable:
            return False
        return True

    def imagine(self, address: int, contents: bytes) -> None:
        """From now on, reads give CONTENTS at ADDRESS. The machine is not changed."""
        for start in range(address - address % CHUNK, address + len(contents), CHUNK):
            chunk = bytearray(self._chunk(start))
            low, high = max(start, address), min(start + CHUNK, address + len(contents))
            chunk[low - start:high - start] = contents[low - address:high - address]
            self._chunks[start] = bytes(chunk)

    def _chunk(self, start: int) -> bytes:
        if start not in self._chunks:
            if not 0 <= start < 1 << 32:
                raise Unreadable(start)
            self._chunks[start] = self._target.read(start, CHUNK)
        return self._chunks[start]
