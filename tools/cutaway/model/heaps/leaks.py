"""The blocks that a program under the page heap has not freed when it exits."""

from typing import TYPE_CHECKING

from ..heap_data import CallSite, Leak, LeakCheck
from . import page_reader
from .page import PageReader
from .reader import variable

if TYPE_CHECKING:
    from ..snapshot import Snapshot


def check_leaks(snapshot: "Snapshot") -> LeakCheck:
    reader = page_reader(snapshot)
    if reader is None:  # the program has replaced itself by a static one
        return LeakCheck(None, None)
    return LeakCheck(_by_line(reader) if variable("leaks_are_final") else None, reader.passed_limit)


def _by_line(reader: PageReader) -> list[Leak]:
    """The largest first."""
    by_line: dict[object, Leak] = {}
    for block in reader.heap().blocks():
        # Blocks with no recorded caller are from the C library's start-up.
        if block.used and block.allocated:
            site = CallSite(block.allocated.places[:1], block.allocated.through)
            leak = by_line.setdefault((*site.places, site.through), Leak(site, 0, 0))
            leak.blocks += 1
            leak.bytes += block.size
    return sorted(by_line.values(), key=lambda leak: -leak.bytes)
