"""Builds a student's kernel in a fresh tree. Only what differs from our own source is compiled."""

import functools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from cutaway.base import confinement
from cutaway.base.errors import CompileError
from cutaway.base.paths import BUILD, ROOT
from cutaway.toolchain import sandbox
from cutaway.toolchain.build_tools import BuildTools
from .edits import Source

CHECKING_KERNEL = "kernel-checked"
MOST_SECONDS = 45
MOST_MESSAGES = 8 * 1024  # characters


def enter(tree: Path) -> None:
    """From here on this process, and each tool that it starts, sees no source but that of TREE."""
    os.chdir(tree)
    confinement.confine_to([*sandbox.places_of_tools(), tree])


def build_kernel(tree: Path, source: Source) -> str:
    """TREE holds SOURCE, and has been entered. Gives the compiler's warnings."""
    reuse_objects(tree, source, CHECKING_KERNEL)
    run = BuildTools(MOST_SECONDS, tree).run([
        "make", "--silent", f"--jobs={len(os.sched_getaffinity(0))}", "PYTHON=true",
        f"--old-file=build/{CHECKING_KERNEL}/command", f"build/{CHECKING_KERNEL}.elf"])
    said = "\n".join(line for line in run.output.splitlines()
                     if not line.startswith(("compile ", "assemble ", "link ", "make: ")))
    said = said[:MOST_MESSAGES] + "\n[The rest is left out.]" * (len(said) > MOST_MESSAGES)
    if run.passed_limit:
        raise CompileError(f"The compiler passed its limit of {run.passed_limit}.", said)
    if run.has_failed:
        raise CompileError("The kernel did not compile.", said or run.output)
    return said


def reuse_objects(tree: Path, source: Source, kernel: str) -> None:
    """The copies are newer than the source in TREE, so make takes them as they are."""
    for path in [*BUILD.glob("kernel/*.h"), *_sound_objects(source, kernel)]:
        (tree / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, tree / path.relative_to(ROOT))


def _sound_objects(source: Source, kernel: str) -> Iterator[Path]:
    is_installed = (ROOT / ".installed").exists()  # which keeps no times, but cannot be stale

    @functools.cache
    def same_since(name: str) -> float:
        """When our own file became what SOURCE has."""
        name = os.path.normpath(name)
        if not (ROOT / name).exists() or (ROOT / name).read_bytes() != source.get(name):
            return float("inf")
        return 0 if is_installed else (ROOT / name).stat().st_mtime

    if same_since("kernel/kernel.mk") == float("inf"):
        return
    for name in source:
        product = BUILD / kernel / f"{name}.o"
        if product.exists() and all(same_since(each) <= product.stat().st_mtime
                                    for each in [name, *_included_by(product)]):
            yield product


def _included_by(product: Path) -> list[str]:
    """gcc has listed each header on a line of its own. Those under build/ are made from Linux's."""
    rules = product.with_suffix(".d")
    lines = rules.read_text().splitlines() if rules.exists() else []
    return [line[:-1] for line in lines if line.endswith(":") and not line.startswith("build/")]
