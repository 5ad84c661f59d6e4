"""glibc's buffers for the standard streams."""

import gdb

from ...model import symbols
from ...model.snapshot import Snapshot

WRITE_BASE, WRITE_POINTER, BUFFER_BASE = 16, 20, 28  # offsets in struct _IO_FILE
MOST_UNFLUSHED = 8192


@symbols.per_program
def _stream(name: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(f"(unsigned long) &_IO_2_1_{name}_"))
    except gdb.error:
        return None


def buffers(snapshot: Snapshot) -> dict[int, str]:
    """These are heap blocks that the program never asked for."""
    return {snapshot.memory.word(stream + BUFFER_BASE): f"{name} buffer"
            for name in ("stdin", "stdout") if (stream := _stream(name))}


def unflushed(snapshot: Snapshot) -> bytes:
    if not (stream := _stream("stdout")):
        return b""
    start, end = (snapshot.memory.word(stream + field) for field in (WRITE_BASE, WRITE_POINTER))
    try:
        return snapshot.memory.read(start, min(end - start, MOST_UNFLUSHED)) if start < end else b""
    except gdb.MemoryError:
        return b""
