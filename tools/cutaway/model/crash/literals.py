"""The string literal that an address lies in."""

import re

from ..data import WORD
from ..facts import Fact
from ..snapshot import Snapshot
from .data import Evidence, Examination

LONGEST = 400
MOST_SEARCHED = 1 << 20  # bytes of each region of code or data


def literal_at(snapshot: Snapshot, address: int, seen: Examination) -> Fact | None:
    region = snapshot.region_at(address)
    if not region or "x" in region.permissions or region.kind not in ("rodata", "library"):
        return None
    lowest = max(region.start, address - LONGEST)
    before = snapshot.memory.read(lowest, address - lowest).rpartition(b"\0")[2]
    start = _start(snapshot, range(address - len(before), address + 1), seen)
    text = snapshot.memory.string(start or address, LONGEST).decode(errors="replace")
    is_text = text.strip() and re.sub(r"\s", " ", text).isprintable() and "\ufffd" not in text
    return Fact(Evidence.LITERAL if start else Evidence.IN_LITERAL, text=text) if is_text else None


def _start(snapshot: Snapshot, candidates: range, seen: Examination) -> int | None:
    """Nothing marks a literal's start: the bytes before it may be the end of any constant, and
    may look like text. But the program holds its address, in its code or in a variable."""
    if len(candidates) == 1:
        return candidates[0]
    values = [*seen.values, *(slot.value for slot in (seen.frame.slots if seen.frame else []))]
    pointers = {value.pointer for value in values if value}
    program = b"".join(
        snapshot.memory.read(region.start, min(region.end - region.start, MOST_SEARCHED))
        for region in snapshot.map.regions if region.kind in ("code", "data"))
    named = [start for start in candidates if start.to_bytes(WORD, "little") in program]
    if len(named) == 1:
        return named[0]
    # Position-independent code holds no address; or the constant before is named too.
    return next((start for start in named or candidates[:1] if start in pointers), None)
