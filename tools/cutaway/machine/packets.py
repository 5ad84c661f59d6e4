"""The framing of GDB's remote protocol (appendix E of its manual): $TEXT#CHECKSUM."""

import re

# Between packets come single bytes: acknowledgements, and Ctrl-C.
PIECE = re.compile(rb"\$[^#]*#..|[^$]", re.DOTALL)


def packet(text: bytes) -> bytes:
    return b"$%s#%02x" % (text, sum(text) % 256)


class Splitter:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The packets and single bytes that DATA completes."""
        data, pieces, start = self._unfinished + data, [], 0
        while match := PIECE.match(data, start):
            pieces.append(match[0])
            start = match.end()
        self._unfinished = data[start:]
        return pieces
