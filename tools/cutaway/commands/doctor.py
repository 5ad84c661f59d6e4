"""Checks that the tools which Cutaway needs are installed, and says how to get each one that is
not. It then runs a small program, to see that they work together."""

import argparse
import os
import shutil

from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.base.paths import ROOT
from cutaway.base.workspace import workspace
from cutaway.running import gdb_launch
from cutaway.running.runner import run
from cutaway.toolchain import grub, sandbox

PROBE = "int main(void) { return 42; }\n"
OLDEST_PYELFTOOLS = (0, 29)


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def _check_tools() -> list[str]:
    """Prints a line for each tool, and returns the essential packages that are missing."""
    missing = []
    for line in (ROOT / "tools" / "packages.txt").read_text().splitlines():
        package, need, proof, job = line.split(maxsplit=3)
        if need not in ("run", "iso", "no-pc") or need == "no-pc" and gdb_launch.is_pc():
            continue
        if package == "gdb":
            package = proof = gdb_launch.gdb_name()
        advice = f"sudo apt install {package}"
        if package == grub.PACKAGE and not gdb_launch.is_pc():
            proof, advice = str(grub.cached_modules()), "`cutaway iso` will try to fetch it"
        is_there = os.path.exists(proof) if os.path.isabs(proof) else bool(shutil.which(proof))
        state = "ok" if is_there else "MISSING" if need == "run" else "optional"
        print(f"{state:8} {os.path.basename(proof)} {job}" + f": {advice}" * (not is_there))
        missing += [package] if state == "MISSING" else []
    return missing


def _check_pyelftools() -> None:
    import elftools
    if tuple(map(int, elftools.__version__.split(".")[:2])) < OLDEST_PYELFTOOLS:
        raise CutawayError(f"pyelftools {elftools.__version__} is too old to read what gcc writes: "
                           "sudo python3 -m pip install --upgrade pyelftools")


def _check_running() -> None:
    with workspace() as directory:
        source = directory / "probe.c"
        source.write_text(PROBE)
        status = run([str(source)], [], Options(timeout=60)).exit_code
    if status != 42:
        raise CutawayError(f"a program that returns 42 ended with status {status}")


def execute(args: argparse.Namespace) -> int:
    missing = _check_tools()
    if missing:
        print(f"\nOn Debian or Ubuntu: sudo apt install {' '.join(missing)}\n"
              "Elsewhere, install your system's packages of the same tools.")
        return 1
    try:
        _check_running()
        _check_pyelftools()
    except CutawayError as error:
        print(f"{'PROBLEM':8} {error}")
        return 1
    print(f"{'ok':8} a program compiles, and runs on the kernel")
    if problem := sandbox.problem():
        print(f"{'optional':8} `cutaway grade` will compile without a sandbox: {problem}")
    return 0
