"""What tests of the cutaway command share."""

import functools
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from cutaway.base.errors import CutawayError
from cutaway.base.paths import ROOT
from cutaway.running.gdb_launch import gdb_name
from cutaway.toolchain import free_pascal, grub, i386_packages, sandbox

CUTAWAY = ROOT / "cutaway"
PATIENCE = 300  # seconds; only a hang comes near it
HEADERS = """assert errno fcntl math signal stdio stdlib string termios unistd sys/mman sys/resource
             sys/syscall sys/wait"""


def cutaway(*words, input=b"", timeout=PATIENCE, **settings):
    """Runs the command. Its streams come back as text, unless text=False."""
    as_text = settings.pop("text", True)
    result = subprocess.run(
        [CUTAWAY, *map(str, words)], input=input.encode() if isinstance(input, str) else input,
        capture_output=True, timeout=timeout, **settings)
    if as_text:
        result.stdout = result.stdout.decode(errors="replace")
    result.stderr = result.stderr.decode(errors="replace")
    return result


def run_with_json(directory, *words, **settings):
    """`cutaway run --json`; the result's .report is that JSON."""
    path = Path(directory) / "report.json"
    result = cutaway("run", "--json", path, *words, **settings)
    result.report = json.loads(path.read_text())
    return result


@functools.cache
def _problem_with(find):
    try:
        find()
    except CutawayError as error:
        return error


def need_pascal():
    """Only a compiler that cannot be had is a reason to skip. One that cannot start is a fault."""
    if isinstance(problem := _problem_with(free_pascal.pascal_compiler),
                  i386_packages.PackagesUnavailable):
        pytest.skip(str(problem))


def need_grub():
    """Returns the directory of its modules."""
    if problem := _problem_with(grub.modules):
        pytest.skip(str(problem))
    return grub.modules()


def need_sandbox():
    """A container or a chroot may forbid the namespaces that bubblewrap needs."""
    if problem := sandbox.problem():
        pytest.skip(problem)


@functools.cache
def _gdb_configuration():
    return subprocess.check_output([gdb_name(), "-batch", "-ex", "show configuration"], text=True)


def skip_if_gdb_lacks_xml_for(*words):
    """QEMU's registers and the names of system calls are described in XML."""
    needs_xml = any(str(word).startswith(("--kernel", "catch syscall")) for word in words)
    if needs_xml and "--without-expat" in _gdb_configuration():
        pytest.skip("this GDB is built without XML support")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def processes_in(directory):
    """The ids of the processes at work under DIRECTORY, as a run's QEMU is under its TMPDIR."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(entry / "cwd").startswith(f"{directory}/"):
                found.append(int(entry.name))
        except OSError:
            pass
    return found


def c_program(body, name="program.c", before=""):
    """Writes a file whose main has BODY, on line 2 if nothing comes BEFORE; returns NAME."""
    Path("all.h").write_text("#define _GNU_SOURCE\n" + "".join(
        f"#include <{header}.h>\n" for header in HEADERS.split()))
    Path(name).write_text(f'#include "all.h"\n{before}'
                          f"int main(int argc, char **argv) {{ (void)argc, (void)argv; {body} }}\n")
    return name
