"""What `cutaway run` says of mistakes with the heap."""

import os
from pathlib import Path

import pytest
from support import run_with_json

HERE = Path(__file__).parent
MISTAKES = os.path.relpath(HERE / "mistakes.c")


def marked(mark, source=MISTAKES):
    lines = Path(source).read_text().splitlines()
    return next((n for n, line in enumerate(lines, 1) if f"/* {mark} */" in line), None)


def lines_of(call):
    return [call["line"], *(caller["line"] for caller in call["callers"])]


@pytest.fixture
def make(tmp_path):
    def run(mistake, *options, heap="page"):
        return run_with_json(tmp_path, "--heap", heap, "--cflags", "-w", *options, MISTAKES,
                             "--", mistake)
    return run


@pytest.mark.parametrize("mistake, options, status, cause, size", [
    ("read_after_free", [], 139, "use-after-free", 6),
    ("read_after_free", ["--static"], 139, "use-after-free", 6),
    ("write_after_realloc", [], 139, "use-after-free", 16),
    ("use_long_after_free", [], 139, "use-after-free", 4),
    ("overrun", [], 139, "heap-overflow", 16),
    ("underrun", [], 139, "heap-overflow", 4096),
    ("off_by_one", [], 134, "heap-overflow", 5),
    ("off_by_one_kept", [], 134, "heap-overflow", 5),
    ("free_twice", [], 134, "double-free", 24),
    ("free_twice", ["--static"], 134, "double-free", 24),
    ("free_inside", [], 134, "invalid-free", 60),
])
def test_page_heap_names_the_block_and_its_lines(make, mistake, options, status, cause, size):
    result = make(mistake, *options)
    fault, block = result.report["fault"], result.report["fault"]["block"]
    assert (result.returncode, fault["cause"], block["size"]) == (status, cause, size)
    assert fault["line"] == marked(f"{mistake} stops")
    assert f"{size:,} bytes" in result.stderr and "--heap page" not in result.stderr

    allocated, freed = marked(f"{mistake} allocated"), marked(f"{mistake} freed")
    assert (block["allocated"]["file"], block["allocated"]["line"]) == (MISTAKES, allocated)
    assert freed in lines_of(block["freed"])[:2] if freed else block["freed"] is None
    assert all(f"mistakes.c:{line}" in result.stderr for line in filter(None, [allocated, freed]))


def test_freed_bytes_are_not_shown(make):
    result = make("free_twice")
    assert "name = 0x" in result.stderr and '""' not in result.stderr


def test_freeing_a_local_names_it(make):
    fault = make("free_local").report["fault"]
    assert (fault["cause"], fault["line"]) == ("invalid-free", marked("free_local stops"))
    assert "free_local's buffer[1]" in fault["evidence"][0]


@pytest.mark.parametrize("heap", ["free-list", "bitmap", "pool", "composite"])
@pytest.mark.parametrize("mistake, cause", [("free_twice", "double-free"),
                                            ("free_inside", "invalid-free")])
def test_other_heaps_stop_a_wrong_free(make, heap, mistake, cause):
    result = make(mistake, heap=heap)
    fault = result.report["fault"]
    assert (result.returncode, fault["cause"]) == (134, cause)
    assert fault["line"] == marked(f"{mistake} stops")
    assert fault["message"].startswith("free, called by") and "--heap page" in fault["advice"]


def test_free_list_finds_its_records_overwritten(make):
    assert make("overrun", heap="free-list").report["fault"]["cause"] == "heap-corruption"


def test_cxx_block_is_traced_through_its_container(tmp_path):
    source = HERE / "containers.cpp"
    result = run_with_json(tmp_path, "--heap", "page", source, "--", "stale")
    fault, block = result.report["fault"], result.report["fault"]["block"]
    assert [fault["line"], block["allocated"]["line"], block["freed"]["line"]] == [
        marked(f"stale {what}", source) for what in ("stops", "allocated", "freed")]
    assert "freed by std::vector::push_back: main" in result.stderr


@pytest.mark.parametrize("options", [[], ["--static"]])
def test_leaks_are_listed_by_line(make, options):
    result = make("leak", *options)
    assert (result.returncode, result.stdout) == (0, "lost\n" * 3 + "1\n")
    assert [(leak["bytes"], leak["blocks"], leak["line"]) for leak in result.report["leaks"]] == [
        (100, 1, marked("leak block")), (15, 3, marked("leak copies"))]
    assert (f"15 bytes in 3 blocks, allocated by strdup in leak, mistakes.c:{marked('leak copies')}"
            in result.stderr)


@pytest.mark.parametrize("options", [[], ["--static"]])
def test_the_c_librarys_own_blocks_are_no_leaks(make, options):
    result = make("tidy", *options)
    assert (result.stdout, result.stderr, result.report["leaks"]) == ("tidy\n", "", [])


def test_leaks_are_unknown_after_underscore_exit(make):
    result = make("leave_abruptly")
    assert (result.stdout, result.stderr, result.report["leaks"]) == ("", "", None)


def test_more_blocks_than_can_be_guarded(make):
    result = make("hoard", "--mem", "24")
    limit = result.report["passed_guard_limit"]
    assert (result.returncode, result.stdout) == (0, f"{sum(range(9000))}\n")
    assert result.stderr.count(f"can guard {limit} live blocks, and this program has more") == 1
