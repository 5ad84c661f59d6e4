"""Links an allocator with the replayer."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from .. import heaps
from ..errors import CutawayError

COMPILER = "i686-linux-gnu-gcc"
NAMES = (*heaps.NAMES, "glibc", "glibc-tuned")
REQUIRED = ("malloc", "free", "realloc")
REPLAYER = sorted((Path(__file__).parent / "replayer").glob("*.c"))
WRAPPED = (*REQUIRED, "calloc", "brk", "__brk", "mmap", "__mmap", "mmap64", "__mmap64", "munmap",
           "__munmap", "mremap", "__mremap")
