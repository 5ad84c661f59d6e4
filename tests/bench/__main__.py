"""Measures Cutaway beside Linux 6.1 i686 in the same QEMU, and prints a table for each part."""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bench import allocators, checking, grading, kernel, memory, pages, site, startup, streams
from cutaway.base.paths import ROOT
from linux import harness

PAGE = ROOT / "docs" / "performance.md"


def machine():
    def version(tool):
        text = subprocess.run([tool, "--version"], capture_output=True, text=True).stdout
        return re.search(r"\d+\.\d+", text)[0]

    named = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores; "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']};\n"
            f"QEMU {version('qemu-system-i386')} without KVM, "
            f"gcc {version('i686-linux-gnu-gcc')}, Python {platform.python_version()}; "
            f"Linux {harness.linux().image.name.removeprefix('vmlinuz-')} as the guest.")


PARTS = {
    "machine": machine,
    "instructions": kernel.instructions,
    "wall-time": kernel.wall_time,
    "boot": startup.boot,
    "run": startup.run,
    "reports": startup.reports,
    "check": checking.check,
    "memory": memory.memory,
    "streams": streams.streams,
    "allocators": allocators.allocators,
    "trace": pages.trace,
    "grade": grading.grade,
    "site": site.site,
}


def with_figures(page, part, figures):
    """PAGE with FIGURES between the two comments that mark PART's place."""
    before, opening, rest = page.partition(f"<!-- bench: {part} -->\n")
    _, closing, after = rest.partition("<!-- end -->")
    assert closing, f"{PAGE} has no place for {part}"
    return f"{before}{opening}{figures}\n{closing}{after}"


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--record", action="store_true", help=f"also rewrite {PAGE.name}'s figures")
    args = parser.parse_args()
    for part in set(args.parts) - set(PARTS):
        parser.error(f"there is no part '{part}'; the parts are {', '.join(PARTS)}")

    for part in args.parts or PARTS:
        print(f"== {part}", flush=True)
        figures = PARTS[part]()
        print(figures, end="\n\n", flush=True)
        if args.record:
            PAGE.write_text(with_figures(PAGE.read_text(), part, figures))


if __name__ == "__main__":
    try:
        main()
    except pytest.skip.Exception as reason:
        sys.exit(f"bench: {reason}")
