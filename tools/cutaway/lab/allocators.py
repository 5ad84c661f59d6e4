"""Links an allocator with the replayer."""

from pathlib import Path

from .. import heaps

NAMES = (*heaps.NAMES, "glibc", "glibc-tuned")
REQUIRED = ("malloc", "free", "realloc")
WRAPPED = (*REQUIRED, "calloc", "brk", "__brk", "mmap", "__mmap", "mmap64", "__mmap64", "munmap",
           "__munmap", "mremap", "__mremap")

CROSS = "i686-linux-gnu-"
COMPILER = f"{CROSS}gcc"
REPLAYER = sorted((Path(__file__).parent / "replayer").glob("*.c"))
