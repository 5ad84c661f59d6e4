"""Reading traces: what is accepted, and how the rest is refused."""

import pytest

from cutaway.base.errors import CutawayError
from cutaway.lab import patterns, trace_file

GOOD = "20000\n2\n4\n1\na 0 512\na 1 0\nr 0 640\nf 0\n"


def load(tmp_path, contents):
    path = tmp_path / "t.rep"
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return trace_file.load(str(path))


@pytest.mark.parametrize("saved", [
    GOOD, GOOD.replace("\n", "\r\n"), "\ufeff" + GOOD, GOOD.replace("\n", "\n\n"), GOOD.rstrip(),
    GOOD.replace(" ", " \t").replace("\n", "  \n"),
])
def test_a_trace_reads_the_same_however_it_was_saved(tmp_path, saved):
    operations = load(tmp_path, saved).operations
    assert list(map(str, operations)) == ["a 0 512", "a 1 0", "r 0 640", "f 0"]


@pytest.mark.parametrize("old, new, line, words", [
    ("20000", "big", 1, "heap size hint"),
    ("\n4\n", "\n5\n", 3, "only 4 follow"),
    ("\n4\n", "\n3\n", 8, "only 3 operations"),
    ("\n4\n", "\n99999999999\n", 3, "2,000,000"),
    ("\n2\n", "\n99999999999\n", 2, "2,000,000"),
    ("a 1 0", "\n\nx 1 0", 8, "'x 1 0'"),
    ("a 1 0", "a 1", 6, "a ID SIZE"),
    ("a 1 0", "a 1 -4", 6, "a ID SIZE"),
    ("a 1 0", "a 1 4294967296", 6, "at most"),
    ("a 1 0", "a 2 0", 6, "number of ids"),
    ("a 1 0", "a 0 8", 6, "already allocated"),
    ("a 1 0", "f 1", 6, "not allocated"),
    ("a 1 0", "r 1 8", 6, "not allocated"),
    ("f 0", "f 0 512", 8, "f ID"),
    ("f 0", "f " + "0" * 10_000, 8, "too long"),
])
def test_a_bad_line_is_refused_with_its_number(tmp_path, old, new, line, words):
    with pytest.raises(CutawayError) as refusal:
        load(tmp_path, GOOD.replace(old, new, 1))
    assert f"t.rep:{line}: " in str(refusal.value) and words in str(refusal.value)


@pytest.mark.parametrize("contents", [b"", b"1\n2\n", bytes(range(256))])
def test_what_is_no_trace_is_refused(tmp_path, contents):
    with pytest.raises(CutawayError, match="t.rep"):
        load(tmp_path, contents)


def test_an_unknown_name_lists_the_shipped_traces():
    with pytest.raises(CutawayError, match="sqlite"):
        trace_file.load("sqlight")


def test_the_shipped_patterns_are_what_the_generator_writes():
    for name, pattern in patterns.shipped().items():
        assert (trace_file.SHIPPED / f"{name}.rep").read_text() == trace_file.text_of(list(pattern))
