"""`cutaway lab`, with allocators that are the starter with one thing changed."""

import json

import pytest
from cutaway.lab import patterns
from cutaway.lab.allocators import NAMES, STARTER
from support import cutaway

# Line 5 is the first operation.
TRACE = "0\n3\n7\n1\na 0 100\na 1 40\nr 0 300\nf 1\na 2 1000\nf 0\nf 2\n"
PEAK_LIVE = 1300
IN_FREE = "(void)block; /* yours to write */"
IN_MALLOC = "header_of(block)->size = size;"


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "t.rep").write_text(TRACE)

    def run(*words):
        result = cutaway("lab", "--json", "out.json", *words, cwd=tmp_path)
        result.json = json.loads((tmp_path / "out.json").read_text())
        result.results = result.json["results"]
        return result
    return run


@pytest.fixture
def changed(tmp_path):
    def write(old, new, name="mine.c"):
        text = STARTER.read_text()
        assert text.count(old) == 1
        (tmp_path / name).write_text(text.replace(old, new))
        return name
    return write


def line_of(text):
    return STARTER.read_text().partition(text)[0].count("\n") + 1


def test_every_heap_is_valid_and_measured(lab):
    result = lab(*(f"--heap={name}" for name in NAMES), "t.rep")
    assert (result.returncode, result.stderr, result.json["version"]) == (0, "", 1)
    assert [each["heap"] for each in result.results] == list(NAMES)
    for each in result.results:
        assert each["trace"] == "t.rep" and each["valid"] is True
        assert 0 < each["utilisation"] < 1 and each["instructions_per_op"] > 20
        assert f"{each['instructions_per_op']:,.1f}" in result.stdout


def test_utilisation_counts_the_break_mappings_and_static_data(lab, changed, tmp_path):
    (tmp_path / "starter.c").write_text(cutaway("lab", "--starter").stdout)
    static = changed("#define ALIGNMENT 16", "#define ALIGNMENT 16\nchar table[5000];", "static.c")
    mapping = changed("#define ALIGNMENT 16", """#define ALIGNMENT 16
        #include <sys/mman.h>
        __attribute__((constructor)) static void early(void) {
            mmap(NULL, 3 * 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        }""", "mapping.c")
    result = lab("--heap", "starter.c", "--heap", static, "--heap", mapping, "t.rep")
    plain, with_static, with_mapping = (PEAK_LIVE / each["utilisation"] for each in result.results)
    assert 0 < plain - (100 + 40 + 300 + 1000) <= 4 * 20
    assert with_static == pytest.approx(plain + 5000)
    assert with_mapping == pytest.approx(plain + 3 * 4096 + 4)  # and the constructor's address


def test_instructions_are_counted_exactly(lab, changed):
    slow = changed(IN_FREE, IN_FREE + '__asm__ volatile(".rept 700; nop; .endr");', "slow.c")
    slower = changed(IN_FREE, IN_FREE + '__asm__ volatile(".rept 707; nop; .endr");', "slower.c")
    first, second = lab("--heap", slow, "--heap", slower, "t.rep").results
    frees = 4  # one is realloc's
    assert second["instructions_per_op"] - first["instructions_per_op"] == pytest.approx(frees)


@pytest.mark.parametrize("small, large", [(64, 448), (256, 448), (600, 1000)])
def test_composite_keeps_alternating_sizes_apart(lab, tmp_path, small, large):
    [trace] = patterns.write({"pairs": patterns.alternating(small, large, 800)}, tmp_path)
    [entry] = lab("--heap", "composite", trace).results
    assert entry["utilisation"] >= 0.85


def test_figures_are_the_same_on_every_run(lab):
    first, second = lab("--heap", "free-list", "random-skewed", "random-skewed").results
    assert first == second and first["valid"]


@pytest.mark.parametrize("old, new, operation, words", [
    ("#define ALIGNMENT 16", "#define ALIGNMENT 8", None, "not a multiple of 16"),
    ("sbrk(offset + size)", "sbrk(offset + size / 2)", 1, "not all in memory that came from"),
    (IN_MALLOC, IN_MALLOC + "if (size == 40) return (char *)block - 16;", 2, "overlap block 0"),
    (IN_MALLOC, IN_MALLOC + "if (size == 1000) return NULL;", 5, "returned NULL"),
    ("memcpy(moved, block, old_size)", "memcpy(moved, block, old_size - 1)", 3, "byte 99 of"),
    (IN_MALLOC, IN_MALLOC + "if (size == 1000) end[-1] ^= 1;", 6, "byte 299 of block 0"),
    (IN_FREE, "if (header_of(block)->size == 300) sbrk(-100);", 7, "given back"),
    (IN_FREE, IN_FREE + "exit(0);", 3, "ended the program"),
])
def test_wrong_allocator_is_caught_at_the_operation(lab, changed, old, new, operation, words):
    result = lab("--heap", changed(old, new), "t.rep")
    [entry] = result.results
    failure = entry["failure"]
    assert result.returncode == 1 and entry["valid"] is False and entry["utilisation"] is None
    assert failure["message"] in result.stderr and " NO " in result.stdout
    assert words in failure["message"] and operation in (None, failure["operation"])
    assert f"t.rep:{failure['operation'] + 4}, operation {failure['operation']} " in result.stderr


@pytest.mark.parametrize("code, cause", [
    ("*(volatile int *)4 = 1;", "null-pointer"),
    ("abort();", "abort"),
    ('for (;;) __asm__ volatile(".rept 50; nop; .endr");', "timeout"),
])
def test_crash_gets_the_usual_report_and_the_operation(lab, changed, code, cause):
    name = changed(IN_FREE, "if (header_of(block)->size == 40) " + code, "my heap é.c")
    result = lab("--heap", name, "--heap", "pool", "t.rep")
    failed, after = result.results
    failure, line = failed["failure"], line_of(IN_FREE)
    assert result.returncode == 1 and after["valid"]
    assert (failure["operation"], failure["line"], failure["text"]) == (4, 8, "f 1")
    assert [failure["fault"][key] for key in ("cause", "function", "file", "line")] == [
        cause, "free", name, line]
    assert "t.rep:8, operation 4 (`f 1`" in result.stderr and f"{name}:{line}  " in result.stderr
    assert "--heap page" not in result.stderr and "heap block" not in result.stderr


def test_memory_running_out_fails_only_that_replay(lab, tmp_path):
    steps = "".join("a 0 4000000\nf 0\n" for _ in range(20))
    (tmp_path / "big.rep").write_text("0\n1\n40\n1\n" + steps)
    big, small = lab("--mem", "24", "--heap", STARTER, "big.rep", "t.rep").results
    assert big["failure"]["fault"]["cause"] == "out-of-memory"
    assert big["failure"]["text"] == "a 0 4000000" and small["valid"]


@pytest.mark.parametrize("code", [
    "for (;;) pause();", "sleep(1000000);",
    "sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, NULL); pause();"])
def test_an_allocator_that_waits_is_stopped(lab, changed, tmp_path, code):
    name = changed(IN_FREE, IN_FREE + code)
    [entry] = lab("--cflags=-include signal.h", "--heap", name, "t.rep").results
    fault = entry["failure"]["fault"]
    assert (fault["cause"], fault["line"]) == ("timeout", line_of(IN_FREE))
    assert entry["failure"]["operation"] == 3


def test_so_is_one_whose_constructor_waits(lab, changed):
    name = changed("#define ALIGNMENT 16", "#define ALIGNMENT 16\n"
                   "__attribute__((constructor)) static void early(void) { for (;;) pause(); }")
    [entry] = lab("--heap", name, "t.rep").results
    assert entry["failure"]["fault"]["function"] == "early"


def test_timeout_ends_a_replay_that_is_only_slow(lab, changed):
    name = changed(IN_MALLOC, IN_MALLOC + "for (volatile int i = 0; i < 9000000; i++) continue;")
    [entry] = lab("--timeout", "1", "--heap", name, "random-uniform").results
    assert "raise --timeout" in entry["failure"]["fault"]["advice"]


def test_allocator_may_print_and_have_a_main(lab, changed):
    name = changed("#define ALIGNMENT 16", """#define ALIGNMENT 16
        #include <stdio.h>
        int reject = 1;
        int main(void) { return 1; }
        __attribute__((constructor)) static void greet(void) { printf("valid %d 1 1", reject); }""")
    result = lab(name, "t.rep")
    assert result.returncode == 0 and result.stderr == "valid 1 1 1\n"
    assert result.results[0]["utilisation"] < 1


@pytest.mark.parametrize("words, message", [
    (["--heap", "slab"], "--heap takes a FILE.c or one of free-list"),
    (["--heap", "none.c"], "none.c: no such file"),
    (["--heap", "partial.c"], "but has no realloc"),
    (["--heap", "broken.c"], "broken.c did not compile"),
    (["--heap", "unlinked.c"], "unlinked.c did not link"),
    (["t.rep", "bad.rep"], "bad.rep:8: block 2 is not allocated"),
])
def test_bad_input_is_refused_before_any_replay(lab, changed, tmp_path, words, message):
    changed("void *realloc(", "void *resize(", "partial.c")
    changed(IN_FREE, "oops", "broken.c")
    changed(IN_FREE, "void mem_sbrk(void *); mem_sbrk(block);", "unlinked.c")
    (tmp_path / "bad.rep").write_text(TRACE.replace("f 1", "f 2"))
    result = lab(*words)
    assert (result.returncode, result.stdout, result.results) == (125, "", [])
    assert message in result.stderr.splitlines()[-1] and message in result.json["message"]


def test_json_never_overwrites_a_trace(tmp_path):
    (tmp_path / "t.rep").write_text(TRACE)
    assert cutaway("lab", "--json", "t.rep", "t.rep", cwd=tmp_path).returncode == 125
    assert (tmp_path / "t.rep").read_text() == TRACE
