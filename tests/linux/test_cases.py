"""Every case in cases/ prints on Cutaway what it prints on Linux, and loses no frame."""

from functools import cache

import pytest

from linux import harness

SOURCES = sorted((harness.HERE / "cases").glob("*.c"))
JOBS = {
    f"{source.stem}.{name}": [f"/bin/{source.stem}", name]
    for source in SOURCES
    for name in harness.case_names(source)
}


@cache
def archive():
    files = {f"/bin/{source.stem}": harness.build_cases(source) for source in SOURCES}
    files["/bin/echo-start"] = harness.build(harness.HERE / "programs/echo_start.c")
    return harness.initramfs(files, JOBS)


@cache
def on_linux():
    return harness.run_on_linux(archive())


@cache
def on_cutaway(subject):
    return harness.run_on_cutaway(archive(), [f"{subject}."])


@pytest.mark.parametrize("job", JOBS)
def test_case(job):
    result = on_cutaway(job.split(".")[0])[job]
    harness.assert_sound(result)  # first, since a system that has no Linux for i386 skips the rest
    harness.assert_same(result, on_linux()[job])
