"""The blocks that a program under the page heap has not freed when it exits."""

from typing import TYPE_CHECKING

from ..heap_data import CallSite, Leak
from . import page_reader
from .reader import variable

if TYPE_CHECKING:
    from ..snapshot import Snapshot


def leaks(snapshot: "Snapshot") -> list[Leak] | None:
    """By line, the largest first. None if they cannot be told from the C library's own blocks."""
    reader = page_reader(snapshot)
    if reader is None or not variable("leaks_are_final"):
        return None
    by_line: dict[object, Leak] = {}
    for block in reader.heap().blocks():
        # Blocks with no recorded caller are from the C library's start-up.
        if block.used and block.allocated:
            site = CallSite(block.allocated.places[:1], block.allocated.through)
            leak = by_line.setdefault((*site.places, site.through), Leak(site, 0, 0))
            leak.blocks += 1
            leak.bytes += block.size
    return sorted(by_line.values(), key=lambda leak: -leak.bytes)
