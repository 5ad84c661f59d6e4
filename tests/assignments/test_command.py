"""`cutaway assignment`, as a student and an instructor use it."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from cutaway.assignments import building, catalog, starter
from cutaway.assignments.grader import Grader
from cutaway.base.paths import ROOT
from support import PATIENCE, cutaway, need_sandbox

pytestmark = pytest.mark.usefixtures("in_own_directory")

NAMES = "system-call page-walk brk demand-paging stack-growth mmap copy-on-write replacement futex"
STACK = (ROOT / "mm/stack.c").read_text()
GROWING = "        region_resize("  # which only a stack that grows comes to


def grade(text, *words):
    """Grades TEXT as the one file of stack-growth, handed in alone."""
    Path("upload").mkdir(exist_ok=True)
    Path("upload/stack.c").write_bytes(text.encode() if isinstance(text, str) else text)
    result = cutaway("assignment", "grade", "--assignment", "stack-growth", "--json", "out.json",
                     *words, "upload")
    assert result.returncode == 0, result.stderr
    result.report = json.loads(Path("out.json").read_text())
    result.verdicts = [test["verdict"] for test in result.report["tests"]]
    return result


def before_growing(statement):
    assert STACK.count(GROWING) == 1
    return STACK.replace(GROWING, f"        ({{ {statement} }}),\n{GROWING}")


def test_the_list_is_in_the_order_of_a_semester():
    lines = cutaway("assignment").stdout.splitlines()
    assert [line.split()[0] for line in lines if line.startswith("  ")] == NAMES.split()


@pytest.mark.parametrize("words, phrase", [
    ("begin", "can start or grade, but not 'begin'"),
    ("start brk", "cutaway assignment start NAME DIR"),
    ("start heap new", "no assignment 'heap' here; this copy of Cutaway has system-call, "),
    ("start --json x.json brk new", "--json is an option of `cutaway assignment grade`"),
    ("start brk mine", "mine already exists"),
    ("start brk mine/notes", "mine/notes already exists"),
    ("start brk mine/notes/new", "cannot write mine/notes/new"),
    ("grade absent", "absent is not a directory"),
    ("grade mine", "say which assignment it holds with --assignment"),
    ("grade --assignment brk mine", "has none of the files of the assignment brk: mm/brk.c"),
    ("grade --assignment brk --json mine/notes mine", "mine/notes would be overwritten"),
    ("grade --assignment brk twice", "has 2 files that could be mm/brk.c"),
    ("grade --assignment brk linked", "is a link that leads out of linked"),
])
def test_bad_input_is_named_and_nothing_is_lost(words, phrase):
    for name in "mine/notes", "twice/a/brk.c", "twice/b/brk.c":
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("my work")
    Path("linked").mkdir()
    Path("linked/brk.c").symlink_to(ROOT / "mm/brk.c")
    before = set(Path().rglob("*"))
    result = cutaway("assignment", *words.split())
    assert result.returncode == 125 and phrase in result.stderr
    assert set(Path().rglob("*")) == before and Path("mine/notes").read_text() == "my work"


def test_a_student_grades_in_their_own_tree_and_only_their_files_count():
    tree = Path("моя работа").absolute()
    tree.mkdir()
    assert cutaway("assignment", "start", "brk", ".", cwd=tree).returncode == 0
    building.reuse_objects(tree, starter.source_of(catalog.named("brk")), "kernel-checked")
    shutil.copy(ROOT / "mm/brk.c", tree / "mm")
    (tree / "mm/stack.c").write_text("#error this file is not the assignment's\n")
    (tree / "assignments/brk/stages.c").write_text(
        (tree / "assignments/brk/stages.c").read_text().replace("expect(", "expect(0 && "))

    def own(*words):
        return subprocess.run(["./cutaway", "assignment", *words], cwd=tree, text=True,
                              capture_output=True, timeout=PATIENCE)

    said = own("grade", ".").stdout
    assert "brk: 7 of 7 stages passed." in said
    assert "Your changes to assignments/brk/stages.c, mm/stack.c were not used" in said
    assert "cannot start another" in own("start", "--solution", "brk", "../solved").stderr


def test_a_file_saved_on_windows_passes_and_both_forms_say_so():
    result = grade(("\ufeff" + STACK.replace("\n", "\r\n")).encode("utf-16-le"),
                   "--gradescope", "results.json")
    report, form = result.report, json.loads(Path("results.json").read_text())
    assert list(report)[:5] == ["version", "assignment", "passed", "total", "tests"]
    assert list(report.values())[:4] == [1, "stack-growth", 6, 6]
    assert form["score"] == 6 and form["output"].startswith("Tests passed: 6 of 6.")
    assert [test["status"] for test in form["tests"]] == ["passed"] * 6
    assert cutaway("assignment", "grade", "--json", "out.json", "absent").returncode == 125
    assert not Path("out.json").exists()  # an earlier result must not pass for this one


def test_a_student_who_uploads_the_wrong_files_is_told_so():
    Path("upload").mkdir()
    cutaway("assignment", "grade", "--assignment", "brk", "--gradescope", "results.json", "upload")
    form = json.loads(Path("results.json").read_text())
    assert form["score"] == 0 and "none of the files of the assignment brk" in form["output"]


def test_a_compile_error_is_shown_and_the_compiler_cannot_reach_the_solution():
    need_sandbox()
    result = grade(f'#include "{ROOT}/mm/stack.c"\n')
    assert result.verdicts == ["compile-error"] * 6 and result.report["is_sandboxed"]
    assert "mm/stack.c:1:10: fatal error" in result.stdout and "No such file" in result.stdout


def test_a_panic_shows_the_students_line_and_later_stages_still_run():
    result = grade(before_growing("if (address < 0x20000) *(int *)0 = 1234;"))
    assert result.verdicts == ["pass", "pass", "crash", "pass", "pass", "pass"]
    assert "The kernel panicked while the program wrote below a second stack" in result.stdout
    assert "*(int *)0 = 1234" in result.stdout and "called from fault_resolve" in result.stdout
    assert "./cutaway run --check-kernel --mem 32 assignments/stack-growth/stages.c -- others" in (
        result.stdout)


def test_a_kernel_that_hangs_is_stopped_once():
    result = grade(before_growing("for (;;) continue;"))
    assert result.verdicts == ["timeout"] + ["error"] * 5
    assert "The kernel stopped answering while the program wrote" in result.stdout
    assert "for (;;)" in result.stdout and "--mem 32 --timeout 5 assignments/" in result.stdout


def test_a_kernel_in_which_no_program_starts_is_tried_once():
    assignment = catalog.named("demand-paging")
    files = starter.source_of(assignment) | starter.solution_of(assignment)
    handler = b"    return fault_supply_page(space, region, page_round_down(address), access);"
    assert files["mm/fault.c"].count(handler) == 1
    files["mm/fault.c"] = files["mm/fault.c"].replace(handler, (
        b"if (address >= 0x40001000 && address < 0x40010000) return FAULT_RESOLVED;" + handler))
    first, *others = Grader(assignment, files, Path.cwd()).marks()
    assert (first.verdict, first.step) == ("timeout", None)
    assert {mark.verdict for mark in others} == {"error"}


def test_stopping_the_machine_with_success_is_no_pass():
    result = grade('#include "kernel/devices/log.h"\n'
                   + before_growing('log_line("passed"); stop_machine("status", "0");'))
    assert result.verdicts == ["wrong-status"] * 6
