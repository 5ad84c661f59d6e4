"""glibc's buffers for the standard streams."""

from .errors import Unreadable
from .state import State

WRITE_BASE, WRITE_POINTER, BUFFER_BASE = 16, 20, 28  # offsets in struct _IO_FILE
LARGEST_BUFFER = 1 << 20


def buffers(state: State) -> dict[int, str]:
    """The stream of each buffer. These are heap blocks that the program never asked for."""
    return {state.memory.word_or_zero(stream + BUFFER_BASE): name for name in ("stdin", "stdout")
            if (stream := state.files.address_of(f"_IO_2_1_{name}_"))}


def unflushed(state: State, most: int) -> tuple[int, bytes]:
    """How many bytes stdout's buffer holds, and the last MOST of them."""
    if not (stream := state.files.address_of("_IO_2_1_stdout_")):
        return 0, b""
    try:
        start, end = (state.memory.word(stream + field) for field in (WRITE_BASE, WRITE_POINTER))
        if 0 < end - start <= LARGEST_BUFFER:
            return end - start, state.memory.read(max(start, end - most), min(end - start, most))
    except Unreadable:
        pass
    return 0, b""
