"""The blocks that a program has not freed when it exits, under the page heap or --check."""

from collections.abc import Iterable

from .check.data import Proof
from .facts import Fact
from .heaps.checked import REACHES, CheckedReader
from .heaps.data import CallSite, Leak, LeakCheck
from .heaps.page import PageReader
from .heaps.reader import variable
from .snapshot import Snapshot


def check_leaks(snapshot: Snapshot) -> LeakCheck:
    for reader in snapshot.heaps.readers:
        if isinstance(reader, CheckedReader):
            leaks = reader.leaks()
            return LeakCheck(None if leaks is None else _by_line(leaks), None, _warning(snapshot))
        if isinstance(reader, PageReader):
            # Blocks with no recorded caller are from the C library's start-up.
            each = (Leak(block.allocated, 1, block.size) for block in reader.heap().blocks()
                    if block.used and block.allocated)
            is_final = bool(reader.variable("leaks_are_final"))
            return LeakCheck(_by_line(each) if is_final else None, reader.passed_limit)
    return LeakCheck(None, None)  # it has no C library, or has replaced itself by a static program


def _by_line(leaks: Iterable[Leak]) -> list[Leak]:
    """The lost ones first, and then the largest."""
    by_line: dict[object, Leak] = {}
    for each in leaks:
        site = CallSite(each.site.places[:1], each.site.through)
        leak = by_line.setdefault((*site.places, site.through, each.reach),
                                  Leak(site, 0, 0, each.reach))
        leak.blocks += each.blocks
        leak.bytes += each.bytes
    return sorted(by_line.values(), key=lambda leak: (REACHES.index(leak.reach or "lost"),
                                                      -leak.bytes))


def _warning(snapshot: Snapshot) -> Fact | None:
    pc = int(variable(snapshot, "misaligned_call") or 0)
    line = snapshot.files.line_at(pc)
    return Fact(Proof.MISALIGNED_CALL, function=snapshot.files.function_name(pc),
                file=line.file.name, line=line.number) if line else None
