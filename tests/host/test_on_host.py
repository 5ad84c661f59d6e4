"""mm/ and lib/ on the host, under the sanitizers. Each C file here says what it checks."""

import subprocess
from pathlib import Path

import pytest

from cutaway.base.paths import ROOT

HERE = Path(__file__).parent
PROGRAMS = {"regions": 6, "many_regions": 1, "kernel_heap": 3, "stack": 5, "formatting": 1,
            "strings": 1, "swapping": 24, "replacement": 2}  # and how many seeds
STANDARD_NAMES = "memcpy memmove memset memcmp strlen strnlen strcspn strcmp".split()
# The kernel's addresses are 32-bit numbers, and the host's pointers may be wider.
GCC = ["gcc", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-Wno-int-to-pointer-cast",
       "-Wno-pointer-to-int-cast", "-Wno-format-truncation", "-fno-strict-aliasing",
       "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
       f"-I{HERE / 'simulated'}", f"-I{ROOT}"]
WRAPPED = "-Wl,--wrap=frame_alloc,--wrap=frame_alloc_zeroed,--wrap=kmalloc,--wrap=kmalloc_zeroed"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    directory = tmp_path_factory.mktemp("host")
    sources = [*ROOT.glob("mm/**/*.c"), ROOT / "lib/tree.c", ROOT / "lib/format.c",
               HERE / "machine.c", HERE / "panic.c"]
    renamed = [f"-D{name}=our_{name}" for name in STANDARD_NAMES]
    subprocess.run([*GCC, "-c", *sources], cwd=directory, check=True)
    subprocess.run([*GCC, "-c", *renamed, ROOT / "lib/string.c"], cwd=directory, check=True)
    for name in PROGRAMS:
        subprocess.run([*GCC, WRAPPED, "-o", name, HERE / f"{name}.c", *directory.glob("*.o")],
                       cwd=directory, check=True)
    return directory


@pytest.mark.parametrize("name, seed", [(name, seed) for name, seeds in PROGRAMS.items()
                                        for seed in range(1, seeds + 1)])
def test_program_finds_nothing_wrong(built, name, seed):
    result = subprocess.run([built / name, str(seed)], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
