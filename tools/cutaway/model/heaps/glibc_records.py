"""Finds glibc's own records of its main heap: the arena and the tcache. The library has no symbols
for them, and they have changed, so each is recognised by what it holds.

| glibc        | Arena          | The tcache                                               |
| 2.35 to 2.41 | has fast bins  | 64 lists; made at the first malloc, so usually first     |
| 2.42         | has fast bins  | 76 lists                                                 |
| 2.43         | has none       | 76 lists; made when first needed, anywhere in the heap   |
"""

import itertools
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..data import WORD
from ..state import State

# In struct malloc_state: the offset of `top` with and without fast bins, and others from there.
FAST_BINS, TOP_OFFSETS = 12, (56, 8)
TOP_TO_LAST_BIN, TOP_TO_NEXT, TOP_TO_THREADS, TOP_TO_SYSTEM_MEM = 1016, 1040, 1048, 1052

# struct tcache_perthread_struct has a 2-byte count for each list, and then the lists.
LISTS_BY_CHUNK_SIZE = {0x190: 64, 0x1D0: 76}
LARGEST_USUAL_COUNT = 64
THREAD_VARIABLES_WITHIN = 1 << 20  # of the thread pointer
MALLOCS_THREAD_VARIABLES_WITHIN = 256  # of each other

_seen_before: set[int] = set()  # places found at earlier stops; each is checked again


@dataclass
class Arena:
    address: int
    top_field: int

    @property
    def fast_bins(self) -> range:
        return range(self.address + FAST_BINS, self.top_field, WORD)

    @property
    def system_mem_field(self) -> int:
        return self.top_field + TOP_TO_SYSTEM_MEM


@dataclass
class Tcache:
    address: int
    lists: range | None  # where their heads are; None if the layout is not a known one


def _search(candidates: range, is_wanted: Callable[[int], bool]) -> int | None:
    likely = [address for address in _seen_before if address in candidates]
    found = next(filter(is_wanted, itertools.chain(likely, candidates)), None)
    _seen_before.update([found] if found else [])
    return found


def find_arena(state: State) -> Arena | None:
    """The main arena's `next` points at the arena itself, which also tells its size."""
    word = state.memory.word

    def is_arenas_next(field: int) -> bool:
        top = field - TOP_TO_NEXT
        if top - word(field) not in TOP_OFFSETS or not state.region_at(top):
            return False
        # Other data may point the same way by chance. The last bin is never used: it is a list
        # that leads back to itself, or zeros until malloc has been called.
        last_bin = top + TOP_TO_LAST_BIN
        is_new = not word(top) and not word(last_bin) and word(top + TOP_TO_THREADS) == 1
        return is_new or word(last_bin) == word(last_bin + WORD) == last_bin - 2 * WORD

    writable = [region for region in state.map.regions if "w" in region.permissions]
    for region in ([region for region in writable if "/libc.so" in region.name]
                   or [region for region in writable if region.kind == "data"]):
        fields = range(region.start, region.end, WORD)
        if found := _search(fields, is_arenas_next):
            return Arena(word(found), found - TOP_TO_NEXT)
    return None


def find_tcache(state: State, arena: Arena,
                is_chunk: Callable[[int], bool]) -> Tcache | None:
    """None if glibc has not made one yet."""
    unknown = None
    for address in filter(is_chunk, _mallocs_thread_variables(state, arena)):
        size = state.memory.word(address - WORD) & ~7
        if count := LISTS_BY_CHUNK_SIZE.get(size):
            return Tcache(address, range(address + 2 * count, address + (2 + WORD) * count, WORD))
        if size > min(LISTS_BY_CHUNK_SIZE) and _starts_with_counts(state, address):
            unknown = Tcache(address, None)
    return unknown


def _starts_with_counts(state: State, address: int) -> bool:
    counts = struct.unpack("<32H", state.memory.read(address, 64))
    return all(count <= LARGEST_USUAL_COUNT for count in counts)


def _mallocs_thread_variables(state: State, arena: Arena) -> Iterator[int]:
    """One of them points at the arena, and another, which lies near it, at the tcache."""
    end = state.map.thread_pointer
    region = state.region_at(end - WORD)
    if not region:
        return
    start = max(region.start, end - THREAD_VARIABLES_WITHIN)
    anchor = _search(range(end - WORD, start - WORD, -WORD),
                     lambda at: state.memory.word(at) == arena.address)
    if anchor:
        near = range(max(start, anchor - MALLOCS_THREAD_VARIABLES_WITHIN),
                     min(end, anchor + MALLOCS_THREAD_VARIABLES_WITHIN), WORD)
        yield from map(state.memory.word, sorted(near, key=lambda at: abs(at - (anchor or 0))))
