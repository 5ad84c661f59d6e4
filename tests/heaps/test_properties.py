"""Every heap against a model, on the host, under the sanitizers."""

import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
NAMES = ("free-list", "bitmap", "pool", "composite", "page")
LEFT_OUT = {"malloc.c", "leaks.c"}


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    program = tmp_path_factory.mktemp("heaps") / "property"
    sources = [path for path in (ROOT / "lib/heap").glob("*.c") if path.name not in LEFT_OUT]
    subprocess.run(
        ["cc", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-fno-strict-aliasing", f"-I{ROOT}",
         "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
         "-Wl,--wrap=sbrk,--wrap=mmap,--wrap=mremap",
         HERE / "property.c", HERE / "invariants.c", *sources, "-o", program],
        check=True)
    return program


@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("name", NAMES)
def test_heap_agrees_with_the_model(checker, name, seed):
    result = subprocess.run([checker, name, str(seed)], capture_output=True, text=True,
                            env={"ASAN_OPTIONS": "detect_leaks=0"}, timeout=120)
    assert result.returncode == 0, result.stderr
