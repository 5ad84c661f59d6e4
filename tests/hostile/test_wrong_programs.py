"""No wrong program harms the kernel: it stays up, and every frame comes back."""

from functools import cache
from pathlib import Path

import pytest

from linux import harness

HERE = Path(__file__).parent
SOURCES = sorted((HERE / "cases").glob("*.c"))
JOBS = {
    f"{source.stem}.{name}": [f"/bin/{source.stem}", name]
    for source in SOURCES
    for name in harness.case_names(source)
}


@cache
def archive():
    programs = harness.HERE / "programs"
    files = {f"/bin/{source.stem}": harness.build_cases(source) for source in SOURCES}
    files["/bin/bare"] = harness.build(programs / "bare.S", flags=("-static", "-nostdlib"))
    files["/bin/pie"] = harness.build(programs / "layout.c", flags=("-fPIE", "-pie"))
    files["/bin/left"] = harness.build(HERE / "allocations_left.c", flags=())
    files["/bin/script"] = b"#!/bin/left\n"
    return harness.initramfs(files | harness.libraries(), JOBS)


def assert_harmless(job, **machine):
    result = harness.run_on_cutaway(archive(), [job], options="failalloc", **machine)[job]
    harness.assert_sound(result)
    assert result.frames_lost == 0


@pytest.mark.parametrize("job", JOBS)
def test_case(job):
    assert_harmless(job, memory=32 if job.startswith("exhaustion.") else 128)


@pytest.mark.parametrize("job", ["exhaustion.fork_until_refused", "exhaustion.fork_bomb"])
def test_endless_forking_with_memory_to_spare(job):
    assert_harmless(job, memory=512)
