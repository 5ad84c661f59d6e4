"""Finds glibc's own records of its heap: the arenas, and each thread's tcache. The library has no
symbols for them, and they have changed, so each is recognised by what it holds.

| glibc        | Arena          | The tcache                                               |
| 2.35 to 2.41 | has fast bins  | 64 lists; made at the first malloc, so usually first     |
| 2.42         | has fast bins  | 76 lists                                                 |
| 2.43         | has none       | 76 lists; made when first needed, anywhere in the heap   |
"""

import itertools
import struct
from collections.abc import Callable
from dataclasses import dataclass

from ..data import WORD
from ..errors import Unreadable
from ..state import State

# In struct malloc_state: the offset of `top` with and without fast bins, and others from there.
FAST_BINS, TOP_OFFSETS = 12, (56, 8)
TOP_TO_LAST_BIN, TOP_TO_NEXT, TOP_TO_THREADS, TOP_TO_SYSTEM_MEM = 1016, 1040, 1048, 1052
TOP_TO_END = 1060

# The memory of any arena but the main one is a list of mappings, each at a multiple of this size.
# A mapping begins with a struct heap_info, and in the first of them the arena comes next.
MAPPING_ALIGNMENT = 1 << 20
MAPPINGS_ARENA, MAPPINGS_PREVIOUS, MAPPINGS_SIZE = 0, 4, 8
LARGEST_HEAP_INFO = 64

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


def mapping_of(address: int) -> int:
    return address - address % MAPPING_ALIGNMENT


def _arenas_after(state: State, next_field: int) -> list[Arena] | None:
    """The arenas are a ring. Gives all of them, if NEXT_FIELD is the main arena's link."""
    word, top = state.memory.word, next_field - TOP_TO_NEXT
    for offset in TOP_OFFSETS:
        ring, address = [top - offset], word(next_field)
        while address not in ring and address % MAPPING_ALIGNMENT <= LARGEST_HEAP_INFO and (
                state.region_at(address)):
            try:
                if word(mapping_of(address) + MAPPINGS_ARENA) != address:
                    break
                ring.append(address)
                address = word(address + offset + TOP_TO_NEXT)
            except Unreadable:
                break
        if address == ring[0]:
            return [Arena(each, each + offset) for each in ring]
    return None


def find_arenas(state: State) -> list[Arena]:
    """The main one comes first. Where the ring closes also tells the size of an arena."""
    word = state.memory.word

    def is_main_arenas_next(field: int) -> bool:
        top, link = field - TOP_TO_NEXT, word(field)
        may_be_link = top - link in TOP_OFFSETS or (
            link > MAPPING_ALIGNMENT and link % MAPPING_ALIGNMENT <= LARGEST_HEAP_INFO)
        if not may_be_link or not state.region_at(top) or not _arenas_after(state, field):
            return False
        # Other data may point the same way by chance. The last bin is never used: it is a list
        # that leads back to itself, or zeros until malloc has been called.
        last_bin = top + TOP_TO_LAST_BIN
        is_new = not word(top) and not word(last_bin) and word(top + TOP_TO_THREADS) == 1
        return is_new or word(last_bin) == word(last_bin + WORD) == last_bin - 2 * WORD

    writable = [region for region in state.map.regions if "w" in region.permissions]
    for region in ([region for region in writable if "/libc.so" in region.name]
                   or [region for region in writable if region.kind == "data"]):
        if found := _search(range(region.start, region.end, WORD), is_main_arenas_next):
            return _arenas_after(state, found) or []
    return []


def find_tcaches(state: State, arenas: list[Arena],
                 is_chunk: Callable[[int], bool]) -> list[Tcache]:
    """One for each thread for which glibc has made one."""
    pointers = [thread.thread_pointer for thread in state.map.threads] or [state.map.thread_pointer]
    # A variable has the same offset in every thread, and the oldest has always called malloc.
    candidates = (_mallocs_offsets(state, arenas, each) for each in pointers)
    offsets: list[int] = next((each for each in candidates if each), [])
    found = (_tcache_among(state, [pointer + offset for offset in offsets], is_chunk)
             for pointer in pointers)
    return list(filter(None, found))


def _tcache_among(state: State, variables: list[int],
                  is_chunk: Callable[[int], bool]) -> Tcache | None:
    unknown = None
    for address in filter(is_chunk, map(state.memory.word, filter(state.region_at, variables))):
        size = state.memory.word(address - WORD) & ~7
        if count := LISTS_BY_CHUNK_SIZE.get(size):
            return Tcache(address, range(address + 2 * count, address + (2 + WORD) * count, WORD))
        if size > min(LISTS_BY_CHUNK_SIZE) and _starts_with_counts(state, address):
            unknown = Tcache(address, None)
    return unknown


def _starts_with_counts(state: State, address: int) -> bool:
    counts = struct.unpack("<32H", state.memory.read(address, 64))
    return all(count <= LARGEST_USUAL_COUNT for count in counts)


def _mallocs_offsets(state: State, arenas: list[Arena], thread_pointer: int) -> list[int]:
    """One of malloc's thread-local variables points at an arena, and another, which lies near it,
    at the tcache. Gives where that may be, the likeliest first."""
    region = state.region_at(thread_pointer - WORD)
    if not region:
        return []
    start = max(region.start, thread_pointer - THREAD_VARIABLES_WITHIN)
    addresses = {arena.address for arena in arenas}
    anchor = _search(range(thread_pointer - WORD, start - WORD, -WORD),
                     lambda at: state.memory.word(at) in addresses)
    if not anchor:
        return []
    near = range(max(start, anchor - MALLOCS_THREAD_VARIABLES_WITHIN),
                 min(thread_pointer, anchor + MALLOCS_THREAD_VARIABLES_WITHIN), WORD)
    return [at - thread_pointer for at in sorted(near, key=lambda at: abs(at - (anchor or 0)))]
