"""The layers that `make lint` holds, and the reading order of docs/architecture.md."""

import re
import subprocess
import sys

import check_layers
import pytest

from cutaway.base.paths import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
SECTION = PAGE.split("## From boot to a page fault")[1].split("\n## ")[0]
NAMED = re.findall(r"`((?:boot|kernel|lib|mm)/[\w/.*]+)`",
                   "\n".join(re.findall(r"^\|.*", SECTION, re.MULTILINE)))
READING_ORDER = [file for name in NAMED for file in sorted(ROOT.glob(name))]
DEFINITION = re.compile(r"^(.*)\n(?:\w[^\n(;]*?)(\w+)\([^;{]*\)\n\{", re.MULTILINE)


def lint(directory, file, text):
    for name in "kernel/gdb/stub.h", "kernel/process/process.h", "mm/frame.h", file:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text if name == file else "")
    return subprocess.run([sys.executable, check_layers.__file__, file], cwd=directory,
                          capture_output=True, text=True)


@pytest.mark.parametrize("file, line", [
    ("mm/fault.c", '#include "kernel/process/process.h"'),
    ("kernel/process/thread.c", '#include "../gdb/stub.h"'),
    ("kernel/trap/trap.c", " # include <kernel/gdb/stub.h>"),
    ("kernel/main.c", '#include "gdb/stub.h"'),
    ("lib/list.h", '#include "mm/frame.h"'),
])
def test_an_include_that_points_upward_is_refused(tmp_path, file, line):
    result = lint(tmp_path, file, f"/* A file. */\n{line}\n")
    assert result.returncode == 1 and result.stderr.startswith(f"{file}:2: ")


def test_includes_that_point_downward_pass(tmp_path):
    text = '#include "mm/frame.h"\n#include "process.h"\n#include <linux/errno.h>\n'
    assert lint(tmp_path, "kernel/process/thread.c", text).returncode == 0


def test_a_new_folder_must_be_given_a_layer(tmp_path):
    assert "is in no layer" in lint(tmp_path, "kernel/network/socket.c", "").stderr


def test_the_manual_lists_the_layers_in_their_order():
    table = PAGE.split("## The layers")[1].split("\n## ")[0]
    listed = re.findall(r"^\| `([\w/.]+?)/?` ", table, re.MULTILINE)
    assert listed == check_layers.LAYERS


def test_the_reading_order_is_short():
    assert all(list(ROOT.glob(name)) for name in NAMED)
    comment = {".asm": r";[^\n]*"}
    code = [re.sub(comment.get(file.suffix, r"/\*.*?\*/"), "", file.read_text(), flags=re.DOTALL)
            for file in READING_ORDER]
    assert 1000 < sum(bool(line.strip()) for text in code for line in text.splitlines()) <= 2500


def test_the_reading_order_has_every_memory_header_that_it_uses():
    used = {ROOT / name for file in READING_ORDER
            for name in re.findall(r'#include "(mm/.*)"', file.read_text())}
    assert used - set(READING_ORDER) == set()


def test_each_function_of_the_reading_order_has_a_comment():
    """The comment is above its definition, or above its declaration in a header."""
    headers = "".join(file.read_text() for folder in ("boot", "kernel", "lib", "mm")
                      for file in (ROOT / folder).rglob("*.h"))
    groups = re.findall(r"\*/\n((?:\w.*\n|  +.*\n)+)", headers)
    explained = set(re.findall(r"(\w+)\(", "".join(groups)))
    defined = [(above, name) for file in READING_ORDER
               for above, name in DEFINITION.findall(file.read_text())]
    assert len(defined) > 100
    assert [name for above, name in defined
            if not above.endswith("*/") and name not in explained] == []
