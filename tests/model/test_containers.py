"""C++ values are shown as a student thinks of them."""

import re
from pathlib import Path

import pytest

from debug.driving import debug, line_of
from support import run_with_json

SOURCE = Path(__file__).parent / "programs/containers.cpp"
EXPECTED = dict(re.findall(r"^    \S.*?[ >](\w+)(?:[({].*| = .*)?; // (.*)$", SOURCE.read_text(),
                           re.MULTILINE))


def test_frames_shows_each_container():
    *_, drawing = debug(SOURCE, f"until {line_of(SOURCE, 'return *one')}", "frames 1")
    shown = dict(re.findall(r"^  0x\w+ +\S+ +(\w+) +(.*)$", drawing, re.MULTILINE))
    assert len(EXPECTED) == 20 and "_M_" not in drawing
    assert {name: shown[name][:len(text[:40])] for name, text in EXPECTED.items()} == {
        name: text[:40] for name, text in EXPECTED.items()}
    assert "a heap block" in shown["one"] and "of a heap block" in shown["shared"]


def test_the_report_looks_through_them(tmp_path):
    result = run_with_json(tmp_path, SOURCE)
    values = {each["name"]: each["value"] for each in result.report["fault"]["values"]}
    assert (values["shared->marks"], values["shared->marks[0]"], values["nobody"]) == (
        "{5}", "5", "NULL")
    assert "_M_" not in result.stderr


@pytest.mark.parametrize("byte", [0, 0x21, 0xFF, "&v"])
def test_damaged_containers_are_survived(byte):
    """With &v, every link leads in a circle."""
    word = "(int)&v" if byte == "&v" else byte * 0x01010101
    spoil = (f"python w = int(gdb.parse_and_eval('{word}')) % 2**32; "
             "low, high = (int(gdb.parse_and_eval(r)) % 2**32 for r in ('$esp', '$ebp')); "
             "gdb.selected_inferior().write_memory(low, w.to_bytes(4, 'little') * "
             "((high - low) // 4 - 8))")
    *_, drawing = debug(SOURCE, f"until {line_of(SOURCE, 'return *one')}", spoil, "frames 1")
    assert set(EXPECTED) <= set(re.findall(r"^  0x\w+ +\S+ +(\w+)", drawing, re.MULTILINE))


def test_an_index_is_compared_with_a_vectors_size(tmp_path):
    (tmp_path / "v.cpp").write_text("#include <vector>\nint main() {\n"
                                    "std::vector<int> v{1, 2, 3}; int i = 90000000;\nv[i] = 1; }\n")
    fault = run_with_json(tmp_path, tmp_path / "v.cpp").report["fault"]
    assert fault["evidence"][0] == "The access is v[i], but v has 3 elements."
    assert {"name": "v", "value": "{1, 2, 3}"} in fault["values"]
