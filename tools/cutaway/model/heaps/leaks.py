"""The blocks that a program under the page heap has not freed when it exits."""

from .data import CallSite, Leak, LeakCheck
from .heaps import Heaps
from .page import PageReader


def check_leaks(heaps: Heaps) -> LeakCheck:
    reader = heaps.page_heap
    if reader is None:  # the program has replaced itself by a static one
        return LeakCheck(None, None)
    is_final = bool(reader.variable("leaks_are_final"))
    return LeakCheck(_by_line(reader) if is_final else None, reader.passed_limit)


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
