"""The same archive, booted on Linux, must print the same: every address, size and count."""

import pytest
from course.evidence import NAMES, binary, output, serial_log, steady
from linux import harness

NEEDS_PAGEWALK = "/proc/self/pagewalk, which only Cutaway has: No such file or directory\n"


def test_every_lesson_goes_as_intended():
    """Whether the Pascal lesson is on the image is left to its own tests."""
    left_out = not binary("pascal").exists()
    count, remark = len(NAMES) - left_out, "; 1 left out of this image" * left_out
    assert serial_log().endswith(f"{count} of {count} went as intended{remark}.\n"
                                 "cutaway: exit 0\n")


@pytest.mark.parametrize("name", NAMES)
def test_linux_prints_the_same(name):
    on_cutaway, on_linux = steady(output(name)), steady(output(name, harness.linux()))
    if name == "swapping":
        assert on_linux == NEEDS_PAGEWALK.replace("self/pagewalk", "swap")
    elif name in ("paging", "libraries", "copy-on-write"):
        assert on_linux.endswith(NEEDS_PAGEWALK)
        assert on_cutaway.startswith(on_linux.removesuffix(NEEDS_PAGEWALK))
    else:
        assert on_cutaway == on_linux


def test_every_line_fits_the_screen():
    lines = serial_log().splitlines()
    assert [line for line in lines if len(line) > 80 or not line.isascii()] == []
