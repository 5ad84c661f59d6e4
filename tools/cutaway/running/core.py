"""Writes an ELF core file. GDB's own gcore would read every page that the program has reserved;
this reads only those that may hold more than zeros, and leaves the rest as holes."""

import os
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from cutaway.machine.session import Facts
from cutaway.model.data import KERNEL_BASE, PAGE_SIZE, WORD, Region
from cutaway.model.errors import Unreadable
from cutaway.model.snapshot import Snapshot

HEADER, SEGMENT = struct.Struct("<16sHHIIIIIHHHHHH"), struct.Struct("<8I")
ET_CORE, EM_386, PT_LOAD, PT_NOTE = 4, 3, 1, 4
NT_PRSTATUS, NT_PRPSINFO, NT_AUXV = 1, 3, 6
REGISTERS = ("ebx", "ecx", "edx", "esi", "edi", "ebp", "eax", "ds", "es", "fs", "gs", "orig_eax",
             "eip", "cs", "eflags", "esp", "ss")
PIECE = 256 * PAGE_SIZE


@dataclass
class _Segment:
    address: int
    size: int
    flags: int
    runs: list[tuple[int, int]] = field(default_factory=list)  # to be read from the process


def _note(kind: int, contents: bytes) -> bytes:
    padding = bytes(-len(contents) % WORD)
    return struct.pack("<III8s", len(b"CORE\0"), len(contents), kind, b"CORE") + contents + padding


def _auxiliary_vector(snapshot: Snapshot) -> bytes:
    """It follows argc, and argv and the environment with their null pointers."""
    address, nulls = snapshot.map.stack_start + WORD, 0
    while nulls < 2 and address < KERNEL_BASE - WORD:
        nulls += snapshot.memory.word(address) == 0
        address += WORD
    end = address
    while end < KERNEL_BASE - 2 * WORD and snapshot.memory.word(end):
        end += 2 * WORD
    return snapshot.memory.read(address, end - address) + bytes(2 * WORD)


def _notes(snapshot: Snapshot, facts: Facts) -> bytes:
    number, pid = facts["signal"], facts["pid"]
    name = os.fsencode(facts["executable"])
    own = {register: snapshot.target.register(register) for register in REGISTERS}
    threads = [(facts["memory"]["tid"], own),  # GDB takes the first for the one that crashed
               *((each.tid, own | each.registers) for each in snapshot.map.threads
                 if each.tid != snapshot.map.tid)]
    statuses = b"".join(
        _note(NT_PRSTATUS, struct.pack("<i8xh10xi44x17I4x", number, number, tid, *values.values()))
        for tid, values in threads)
    process = struct.pack("<12xi12x15sx79sx", pid, os.path.basename(name), name)
    return statuses + _note(NT_PRPSINFO, process) + _note(NT_AUXV, _auxiliary_vector(snapshot))


def _segment(region: Region, nonzero: list[tuple[int, int]]) -> _Segment:
    flags = sum(bit for bit, letter in zip((4, 2, 1), region.permissions) if letter != "-")
    segment = _Segment(region.start, region.end - region.start, flags)
    while nonzero and nonzero[-1][0] < region.end:
        start, end = nonzero.pop()
        segment.runs.append((max(start, region.start), min(end, region.end)))
        if end > region.end:
            nonzero.append((region.end, end))
    return segment


def _host_names(snapshot: Snapshot, files: Mapping[str, Path]) -> tuple[bytes, dict[int, int]]:
    """GDB opens libraries by the names in ld.so's list, which are the machine's. Returns the
    host's names, to lie at KERNEL_BASE, and where to point the list at them."""
    names, patches = b"", {}
    with suppress(Unreadable):  # a static program has no list, and a crashed one may damage it
        entry = snapshot.memory.word((snapshot.files.address_of("_r_debug") or 0) + WORD)
        while entry and entry + WORD not in patches:
            pointer = patches[entry + WORD] = snapshot.memory.word(entry + WORD)
            guest = os.fsdecode(snapshot.memory.string(pointer, PAGE_SIZE))
            host = files.get(os.path.normpath(os.path.join("/home", guest)))
            if host and guest:
                patches[entry + WORD] = KERNEL_BASE + len(names)
                names += os.fsencode(host.absolute()) + b"\0"
            entry = snapshot.memory.word(entry + 3 * WORD)
    return names + bytes(PAGE_SIZE - len(names) % PAGE_SIZE), patches


def write_core(snapshot: Snapshot, facts: Facts, files: Mapping[str, Path],
               core: IO[bytes]) -> None:
    """FILES are the host's copies of the machine's."""
    nonzero = snapshot.target.ask("nonzero")[::-1]
    segments = []
    for region in snapshot.map.regions:
        segment = _segment(region, nonzero)
        # GDB has the code in the executable and the libraries.
        if region.kind == "mapping" or not (region.name and region.permissions == "r-x"):
            segments.append(segment)
    names, patches = _host_names(snapshot, files)
    segments.append(_Segment(KERNEL_BASE, len(names), 4))

    notes = _notes(snapshot, facts)
    notes_offset = HEADER.size + (len(segments) + 1) * SEGMENT.size
    offset = -(-(notes_offset + len(notes)) // PAGE_SIZE) * PAGE_SIZE
    table = [SEGMENT.pack(PT_NOTE, notes_offset, 0, 0, len(notes), 0, 0, WORD)]
    for segment in segments:
        table.append(SEGMENT.pack(PT_LOAD, offset, segment.address, 0, segment.size,
                                  segment.size, segment.flags, PAGE_SIZE))
        for start, end in segment.runs:
            core.seek(offset + start - segment.address)
            for piece in range(start, end, PIECE):
                core.write(snapshot.target.read(piece, min(PIECE, end - piece)))
        for address, value in patches.items():
            if 0 <= address - segment.address < segment.size:
                core.seek(offset + address - segment.address)
                core.write(struct.pack("<I", value))
        offset += segment.size
    core.seek(offset - len(names))
    core.write(names)
    core.seek(0)
    core.write(HEADER.pack(b"\x7fELF\1\1\1", ET_CORE, EM_386, 1, 0, HEADER.size, 0, 0,
                           HEADER.size, SEGMENT.size, len(table), 0, 0, 0))
    core.write(b"".join(table) + notes)
