"""Keeps what `make` has built in step with the source, for students who change Cutaway itself."""

import fcntl
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.paths import BUILD, ROOT
from cutaway.base.terminal import say
from cutaway.base.workspace import child_process

SOURCE_SUFFIXES = (".c", ".h", ".asm", ".ld", ".mk")

settled: set[Path] = set()  # not looked at again, so that a whole class meets the same files


def kernel(is_checking: bool = False) -> Path:
    """The kernel's ELF file, made from the source as it is now."""
    if not (BUILD / "kernel.elf").exists():
        raise CutawayError(f"the kernel is not built yet: run `make` in {ROOT}")
    name = "kernel-checked" if is_checking else "kernel"
    folders: list[str | Path] = ["boot", "mm", "mm/swap", "lib", "kernel",
                                 *ROOT.glob("kernel/*/")]
    return _fresh(BUILD / f"{name}.elf", folders, BUILD / name / "sources")


def heap(file_name: str) -> Path:
    return _fresh(BUILD / "heap" / file_name, ["lib/heap"])


def checker(file_name: str) -> Path:
    return _fresh(BUILD / "check" / file_name, ["lib/check"])


def _sources_in(folders: list[str | Path]) -> Iterator[str]:
    for folder in filter(os.path.isdir, (ROOT / each for each in folders)):
        yield from (entry.path for entry in os.scandir(folder)
                    if entry.name.endswith(SOURCE_SUFFIXES) and not entry.name.startswith("."))


def _is_stale(product: Path, folders: list[str | Path], list_of_sources: Path | None) -> bool:
    """Asking make would add a quarter to the time of every run."""
    try:
        built_at, sources = product.stat().st_mtime_ns, set(_sources_in(folders))
        if any(os.stat(source).st_mtime_ns > built_at for source in sources):
            return True
        return list_of_sources is not None and set(list_of_sources.read_text().split()) != {
            os.path.relpath(source, ROOT) for source in sources if source.endswith((".c", ".asm"))}
    except FileNotFoundError:
        return True


def _fresh(product: Path, folders: list[str | Path], list_of_sources: Path | None = None) -> Path:
    if (product in settled or (ROOT / ".installed").exists()
            or not _is_stale(product, folders, list_of_sources)):
        return product
    target = str(product.relative_to(ROOT))
    if not os.access(BUILD, os.W_OK):
        raise CutawayError(f"{target} is older than its source: its owner must run `make` in "
                           f"{ROOT}")
    lock = os.open(BUILD, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another run may be building it
        if _is_stale(product, folders, list_of_sources):
            _make(target)
            product.touch()  # make leaves it alone if the new file is a header that nothing uses
    finally:
        os.close(lock)
    return product


def _make(target: str) -> None:
    say(f"cutaway: the source has changed, so {target} is being rebuilt")
    with child_process(["make", f"-j{os.cpu_count() or 1}", target], cwd=ROOT,
                       env={**os.environ, "MAKEFLAGS": "", "PWD": str(ROOT)},
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as make:
        if make.wait():
            raise CutawayError(f"{target} could not be rebuilt: fix the error above, in {ROOT}")
