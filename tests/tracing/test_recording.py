"""Which steps are recorded, and what they cost."""

import json
import os
import pty
import signal
import subprocess

import pytest
from tracing.browser import PROGRAMS, arrow_from, card_at, slot
from support import CUTAWAY, PATIENCE, c_program, cutaway, processes_in

DEEP = PROGRAMS / "deep.c"


def test_callbacks_are_steps_and_libraries_are_not(trace):
    page = trace(PROGRAMS / "detours.c")
    visits = page.at("comparisons++")
    assert f"{len(visits)} comparisons" in page.result.stdout
    assert all(step["live"] == ["main()", "compare(a, b)"] for step in visits)
    assert [card["title"] for card in visits[0]["cards"]][1] == "qsort, libc.so.6"
    assert {step["file"] for step in page.steps} == {"detours.c"}
    assert page.result.returncode == 3


def test_signals_longjmp_and_exit_handlers_keep_the_tree_true(trace):
    page = trace(PROGRAMS / "detours.c")
    assert page.at('"signal %d')[0]["live"] == ["main()", "on_signal(number=10)"]
    assert len(page.at("longjmp(escape")[0]["live"]) == 4
    assert page.at("return 3")[0]["live"] == ["main()"]
    assert page.at('puts("farewell')[0]["live"] == ["farewell()"]


def test_cpp_skips_the_standard_library_and_follows_an_exception(trace):
    page = trace(PROGRAMS / "shapes.cpp")
    assert {step["file"] for step in page.steps} == {"shapes.cpp"}
    step = page.at("throw side")[0]
    assert step["live"] == ["main()", "Box::area(this)"]
    assert card_at(step, arrow_from(step, slot(step, "this"))["target"])["title"] == "Box"
    assert page.at("delete box")[0]["live"] == ["main()"]
    step = page.at("return 0")[0]
    assert slot(step, "box")["note"] == "dangling"


def test_assembly_steps_by_instruction_and_a_label_is_no_call(trace):
    page = trace(PROGRAMS / "sum.asm")
    assert [step["live"] for step in page.at("add eax")] == [["_start", "sum"]] * 3
    assert page.at("mov ebx")[0]["live"] == ["_start"]
    assert page.result.returncode == 6


def test_pascal_has_access_links_and_pointers(trace):
    page = trace(PROGRAMS / "scopes.pas")
    step = page.at("count := count + 1")[0]
    assert len(step["live"]) == 3
    link = arrow_from(step, slot(step, "access link"))
    assert card_at(step, link["target"])["title"].lower() == "outer(start=4)"
    assert slot(step, "LETTER")["value"].startswith("200")
    step = page.at("writeln")[0]
    target = int(next(s for s in step["slots"] if s["name"].lower() == "cell")["value"], 16)
    assert [s["value"] for s in step["slots"] if s["low"] == target] == [page.result.stdout.strip()]


def test_an_optimised_static_program_is_traced(trace):
    page = trace(PROGRAMS / "dangling.c", "--static", "--cflags", "-O2")
    assert page.at("strdup")[0]["live"] == ["main()"]
    assert page.steps[-1]["ending"] and page.result.returncode > 128


def test_a_child_may_crash_and_the_program_may_exec(trace):
    page = trace(PROGRAMS / "family.c")
    assert "in child process" in page.result.stderr and page.result.returncode == 7
    assert "family.c:" in page.result.stderr
    assert slot(page.steps[-1], "status")["value"] == "11"
    assert "exec" in page.steps[-1]["ending"]


def test_the_recording_stops_at_its_limit_and_says_so(trace):
    page = trace(DEEP, "--max-steps", 30)
    assert len(page.steps) == 30 and page.result.returncode == 0
    assert "limit of 30 steps" in page.steps[-1]["ending"]
    assert page.open().find("#limit").is_displayed()
    assert "--max-steps" in page.result.stderr


def test_deep_stacks_and_large_arrays_are_folded_and_size_is_linear(trace):
    small, large = trace(DEEP, "--max-steps", 30), trace(DEEP, "--max-steps", 300)
    step = large.at("return down(n + 1")[-1]
    n = int(slot(step, "n")["value"])
    assert n > 90 and len(step["live"]) == n + 2
    assert len(step["cards"]) < 16 and len(step["elements"]) < 50
    assert max(each["height"] for each in large.steps) < 720
    total = next(each for each in step["slots"] if each["name"] == "total")
    assert int(total["value"]) == n * (n + 1) // 2
    assert arrow_from(step, slot(step, "total"))["target"] == total["low"]
    assert large.size <= 10 * small.size


def test_unfolding_opens_more_frames(trace):
    page = trace(DEEP, "--max-steps", 30).open("#step=30")
    assert "folded" in page.text("#memory")
    page.find("#unfold").click()
    assert "folded" not in page.text("#memory")


def test_a_recording_starts_at_a_function_amid_a_large_heap(trace):
    page = trace(PROGRAMS / "crowded.c", "--from", "late")
    assert page.steps[0]["live"] == ["main()", "late(list)"]
    freed, reused = page.at("strdup")[0], page.at("free(huge)")[0]
    assert slot(freed, "number")["note"] == "dangling"
    assert card_at(freed, int(slot(freed, "huge")["value"], 16))["title"] == "char[1048576]"
    assert slot(reused, "reused")["value"] == slot(reused, "number")["value"]
    assert slot(reused, "reused")["note"] != "dangling"
    assert page.size < 200_000


def test_each_turn_of_an_empty_loop_is_a_step(tmp_path):
    source = tmp_path / "spin.c"
    source.write_text("int main(void)\n{\n    for (;;) {}\n}\n")
    result = cutaway("trace", source, "-o", tmp_path / "spin.svg", "--step", 5, "--json",
                     tmp_path / "spin.json")
    assert result.returncode == 0
    assert json.loads((tmp_path / "spin.json").read_text())["steps"] == 5


def test_progress_is_shown_on_a_terminal_and_ctrl_c_keeps_the_steps(tmp_path):
    source = tmp_path / "spin.c"
    source.write_text("int main(void)\n{\n    for (;;) {}\n}\n")
    ours, theirs = pty.openpty()
    with subprocess.Popen([CUTAWAY, "trace", source, "-o", tmp_path / "spin.html", "--max-steps",
                           "1000000"], stdin=theirs, stdout=theirs, stderr=theirs,
                          env={**os.environ, "TERM": "xterm", "TMPDIR": str(tmp_path)}) as process:
        os.close(theirs)
        seen = b""
        while seen.count(b"recording step") < 3:
            seen += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    os.close(ours)
    assert "Interrupted" in (tmp_path / "spin.html").read_text()
    assert not processes_in(tmp_path)


@pytest.mark.parametrize("words, message", [
    (["-o", "x.png"], "must end in .html"),
    (["-o", "nowhere/x.html"], "cannot write nowhere/x.html"),
    (["-o", "x.html", "--step", "0"], "'0' is not a number"),
    (["-o", "x.html", "--omit", "map"], "--omit is for pictures"),
    (["-o", "x.svg", "--step", "9", "--max-steps", "5"], "beyond --max-steps"),
    (["-o", "x.svg", "--step", "999"], "there is no step 999: the run has"),
    (["-o", "x.svg", "--from", "mian"], "no function mian; it has add, half, main"),
    (["-o", "x.svg", "--cflags", "-g0"], "compile it with -g"),
])
def test_a_bad_request_is_refused_and_nothing_is_lost(tmp_path, words, message):
    (tmp_path / "x.svg").write_text("earlier")
    result = cutaway("trace", PROGRAMS / "nested.c", *words, cwd=tmp_path)
    assert result.returncode == 125 and message in result.stderr.splitlines()[-1]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_looking_at_a_page_does_not_give_it_a_frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = c_program("""
        int file = open("sparse", O_RDWR | O_CREAT, 0600);
        if (ftruncate(file, 4096)) return 99;
        char *anonymous = mmap(0, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        char *hole = mmap(0, 4096, PROT_READ, MAP_SHARED, file, 0);
        unsigned char in_core[2];
        mincore(anonymous, 4096, in_core), mincore(hole, 4096, in_core + 1);
        return 40 + in_core[0] + 2 * in_core[1];""")
    assert cutaway("trace", "-o", "page.html", source).returncode == 40
