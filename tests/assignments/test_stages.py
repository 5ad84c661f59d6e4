"""Each solution passes, each starter fails, and each typical mistake is explained."""

import zlib
from pathlib import Path

import pytest

from assignments.mistakes import MISTAKES
from cutaway.assignments import catalog, edits, feedback, starter
from cutaway.assignments.grader import Grader
from linux import harness

ALL = catalog.assignments()
each_assignment = pytest.mark.parametrize("assignment", ALL, ids=lambda each: each.name)


def marks(assignment, files, directory):
    grader = Grader(assignment, starter.source_of(assignment) | files, directory)
    assert not grader.build.problem, grader.build.messages
    return grader.marks()


@each_assignment
def test_the_solution_passes_every_stage(assignment, tmp_path):
    found = {mark.stage.name: feedback.finding(mark)
             for mark in marks(assignment, starter.solution_of(assignment), tmp_path)}
    assert len(found) >= 5 and found == dict.fromkeys(found, "The stage passed.")


@pytest.mark.parametrize("way", sorted(Path(__file__).parent.glob("other_ways/*.edits")),
                         ids=lambda way: way.stem)
def test_another_right_solution_passes_too(way, tmp_path):
    assignment = catalog.named(way.stem)
    files = starter.solution_of(assignment)
    edits.apply(way, files)
    assert {feedback.finding(mark) for mark in marks(assignment, files, tmp_path)} == {
        "The stage passed."}


@each_assignment
def test_the_starter_boots_but_passes_no_stage(assignment, tmp_path):
    for mark in marks(assignment, {}, tmp_path):
        assert mark.verdict != "pass" and mark.step and not mark.kernel_report, mark.stage.name


@pytest.mark.parametrize("name, mistake", [
    pytest.param(name, each, id=f"{name}: {each.name}")
    for name in MISTAKES for each in MISTAKES[name]])
def test_a_mistake_is_caught_and_explained(name, mistake, tmp_path):
    assignment = catalog.named(name)
    files = starter.solution_of(assignment)
    assert files[mistake.file].count(mistake.right.encode()) == 1
    files[mistake.file] = files[mistake.file].replace(mistake.right.encode(),
                                                      mistake.wrong.encode())
    first = next(mark for mark in marks(assignment, files, tmp_path) if mark.verdict != "pass")
    said = feedback.finding(first)
    assert first.stage.name == mistake.stage and mistake.words in said, (first.stage.name, said)
    assert "?." not in said


@each_assignment
def test_three_mistakes_are_tried(assignment):
    assert len(MISTAKES[assignment.name]) >= 3


def on_linux():
    """The stages without their checks of frames and page tables, which Linux does not show."""
    harness.linux()  # which skips the test where there is none, before anything is compiled
    files, jobs = harness.libraries("libgcc_s.so.1"), {}
    for assignment in ALL:
        path = f"/{assignment.name}/stages"
        files[path] = harness.build(assignment.folder / "stages.c", flags=(
            "-O0", "-Werror", "-no-pie", "-DON_LINUX=1", f"-DHEADER={header_digest()}"))
        jobs |= {f"{assignment.name}.{stage.name}": [path, stage.name]
                 for stage in assignment.stages if "--swap" not in stage.flags}
    return harness.run_on_linux(harness.initramfs(files, jobs))


def header_digest():
    """So that a change to the header builds the programs again."""
    return zlib.crc32((ALL[0].folder.parent / "stage.h").read_bytes())


def test_linux_does_what_the_stages_ask_for():
    results = on_linux()
    wrong = {job: result.output[-2:] for job, result in results.items()
             if result.status != 0 or result.output[-1] != f"passed {job.split('.')[1]}"}
    assert len(results) > 50 and wrong == {}
