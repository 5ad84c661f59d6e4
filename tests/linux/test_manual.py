"""docs/system-calls.md lists the calls and the limits that the kernel has."""

import re

import pytest

from cutaway.base.paths import ROOT

LIMITS = {
    "RAM that is used": ("mm/layout.h", "DIRECT_MAP_SIZE"),
    "Archives from the boot loader": ("boot/multiboot.h", "ARCHIVE_LIMIT"),
    "Regions in a process": ("mm/region.h", "REGION_LIMIT"),
    "Processes": ("kernel/process/process.h", "PROCESS_LIMIT"),
    "Descriptors in a process": ("kernel/process/resources.h", "DESCRIPTOR_LIMIT"),
    "Threads, in all processes together": ("kernel/process/family.h", "THREAD_LIMIT"),
    "Real-time signals waiting for a process, or for one thread":
        ("kernel/process/signal.h", "REALTIME_QUEUE_LIMIT"),
    "Pages in a pipe": ("kernel/files/pipe.c", "PIPE_PAGES"),
    "Symbolic links in a path": ("kernel/files/path.c", "LINK_LIMIT"),
    "Bytes in a line of typing": ("kernel/terminal/line_editor.h", "LINE_EDITOR_CAPACITY"),
}


def second_column(heading):
    """Returns {first cell: second cell} for the table under HEADING."""
    section = (ROOT / "docs/system-calls.md").read_text().split(f"## {heading}\n")[1]
    return dict(re.findall(r"^\| (.*?) \| (.*?) \|", section.split("\n## ")[0], re.MULTILINE))


def test_each_call_is_listed_once():
    listed = re.findall(r"`(\w+)`", " ".join(second_column("The calls").values()))
    source = (ROOT / "kernel/syscall/calls.h").read_text()
    assert sorted(listed) == sorted(re.findall(r"^CALL\((\w+),", source, re.MULTILINE))


@pytest.mark.parametrize("what", LIMITS)
def test_limit(what):
    path, macro = LIMITS[what]
    defined = re.search(rf"#define {macro} \(?(\d+)", (ROOT / path).read_text())[1]
    assert second_column("Limits")[what].split()[0] == f"{int(defined):,}"
