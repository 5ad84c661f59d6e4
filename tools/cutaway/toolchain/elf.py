"""Checks an ELF file, and reads what it needs in order to run. This is on the path of every run,
where importing pyelftools would cost more than booting the kernel."""

import os
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path

from cutaway.base.errors import CutawayError

MAGIC = b"\x7fELF"
HEADER = struct.Struct("<16sHHIIIIIHHHHHH")
SEGMENT = struct.Struct("<8I")
ET_EXEC, ET_DYN, EM_386 = 2, 3, 3
PT_LOAD, PT_DYNAMIC, PT_INTERP = 1, 2, 3
DT_NEEDED, DT_STRTAB, DT_RPATH, DT_RUNPATH = 1, 5, 15, 29
LIBRARY_NAME = re.compile(rb"lib[\w+-]{1,60}\.so(?:\.\d+)*(?=\0)")


@dataclass
class Needs:
    interpreter: str | None = None
    libraries: list[str] = field(default_factory=list)
    search_path: list[str] = field(default_factory=list)
    mentioned: list[str] = field(default_factory=list)  # libraries that it may dlopen


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_needs(path: Path) -> Needs:
    """Raises CutawayError unless PATH is a whole i386 executable or shared library."""
    image = path.read_bytes()
    try:
        return _needs(image, _segments(image, path))
    except (struct.error, ValueError, StopIteration):
        raise CutawayError(f"{path} is a truncated or damaged ELF file") from None


def _segments(image: bytes, path: Path) -> list[tuple[int, ...]]:
    """Each is (type, offset, address, physical address, size in the file, ...)."""
    identity, kind, machine, _, _, table, _, _, _, _, count, *_ = HEADER.unpack_from(image)
    if identity[4] == 2:
        raise CutawayError(f"{path} is a 64-bit program; give Cutaway its source, or build it "
                           "with i686-linux-gnu-gcc")
    if machine != EM_386:
        raise CutawayError(f"{path} is an ELF file for a CPU other than the i386")
    if kind not in (ET_EXEC, ET_DYN):
        raise CutawayError(f"{path} is an ELF file, but not an executable")
    segments = [SEGMENT.unpack_from(image, table + i * SEGMENT.size) for i in range(count)]
    if any(s[0] == PT_LOAD and s[4] and s[1] + s[4] > len(image) for s in segments):
        raise ValueError
    return segments


def _needs(image: bytes, segments: list[tuple[int, ...]]) -> Needs:
    def text_at(offset: int) -> str:
        return os.fsdecode(image[offset:image.index(b"\0", offset)])

    needs = Needs()
    for kind, offset, _, _, size, *_ in segments:
        if kind == PT_INTERP:
            needs.interpreter = text_at(offset)
        if kind != PT_DYNAMIC:
            continue
        entries = list(struct.iter_unpack("<II", image[offset:offset + size]))
        address = next(value for tag, value in entries if tag == DT_STRTAB)
        strings = next(s[1] + address - s[2] for s in segments
                       if s[0] == PT_LOAD and 0 <= address - s[2] < s[4])
        for tag, value in entries:
            if tag == DT_NEEDED:
                needs.libraries.append(text_at(strings + value))
            elif tag in (DT_RPATH, DT_RUNPATH):
                needs.search_path += text_at(strings + value).split(":")
    is_libc = "libc.so.6" not in needs.libraries
    if not is_libc and b"dlopen\0" in image:
        needs.mentioned = ["libm.so.6", *map(os.fsdecode, LIBRARY_NAME.findall(image))]
    if not is_libc and re.search(rb"\0(backtrace|pthread_exit|pthread_cancel|thrd_exit)\0", image):
        needs.mentioned.append("libgcc_s.so.1")  # glibc itself opens it to unwind
    return needs
