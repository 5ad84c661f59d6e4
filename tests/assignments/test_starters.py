"""Each starter builds, runs programs, can be debugged, and holds no trace of its solution."""

import re
import subprocess
import zipfile
from itertools import accumulate
from pathlib import Path

import pytest

from cutaway.assignments import building, catalog, edits, starter
from cutaway.base.errors import CutawayError
from cutaway.base.paths import ROOT
from release.copies import succeed
from support import PATIENCE, skip_if_gdb_lacks_xml_for

EVERYDAY = Path(__file__).parent / "everyday.c"
KERNELS = ["kernel", "kernel-checked"]


@pytest.fixture(scope="module", params=catalog.assignments(), ids=lambda each: each.name)
def assignment(request):
    return request.param


@pytest.fixture(scope="module")
def tree(assignment, tmp_path_factory):
    tree = tmp_path_factory.mktemp("started") / "my work"
    starter.start(assignment, tree, with_solution=False)
    return tree


@pytest.fixture(scope="module")
def built(assignment, tmp_path_factory):
    """Another tree, in which make has compiled all that differs from the real kernel."""
    tree = tmp_path_factory.mktemp("built") / "my work"
    starter.start(assignment, tree, with_solution=False)
    for kernel in KERNELS:
        building.reuse_objects(tree, starter.source_of(assignment), kernel)
    said = succeed("make", *(f"--old-file=build/{each}/command" for each in KERNELS),
                   *(f"build/{each}.elf" for each in KERNELS), cwd=tree)
    assert "warning" not in said and f"compile {assignment.files[-1]}" in said
    return tree


def cutaway_in(tree, *words):
    return subprocess.run(["./cutaway", *words], cwd=tree, stdin=subprocess.DEVNULL, text=True,
                          capture_output=True, timeout=PATIENCE)


def test_it_has_all_that_make_needs(tree, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # other tests want the tree as it was made
    assert "initrd.cpio" in succeed("make", "--dry-run", cwd=tree)


def test_it_runs_programs_and_shows_their_faults(built):
    result = cutaway_in(built, "run", "--check-kernel", "--faults", "--syscalls", EVERYDAY)
    assert (result.returncode, result.stdout) == (0, "child\nthread\n"), result.stderr[-2000:]
    assert "exit_group(0)" in result.stderr


def test_gdb_shows_its_regions_and_page_tables(built):
    skip_if_gdb_lacks_xml_for("--kernel")
    commands = ["break greet", "continue", "vmmap", "pagewalk $pc"]
    result = cutaway_in(built, "debug", "--kernel", "--batch",
                        *(f"--ex={each}" for each in commands), EVERYDAY)
    assert re.search(r"greet \(word=.*\bstack\b.*present", result.stdout, re.DOTALL), result


def statements(contents):
    """Each line without its comment and white space. Very short ones tell nothing."""
    text = re.sub(r"/\*.*?\*/", "", contents.decode(errors="replace"), flags=re.DOTALL)
    return [line for each in text.splitlines() if len(line := "".join(each.split())) > 12]


def test_it_holds_no_trace_of_the_solution(assignment, tree):
    """No run of removed lines is anywhere in it, unless it is as short as a common idiom."""
    traces = set()
    for name, solved in starter.solution_of(assignment).items():
        kept = statements((tree / name).read_bytes())
        removed = [line for line in statements(solved) if line not in kept]
        for start in range(len(removed)):
            traces.update([run for run in accumulate(removed[start:]) if len(run) > 75][:1])
    assert traces

    files = {path.relative_to(tree): path.read_bytes() for path in tree.rglob("*")
             if path.is_file()}
    with zipfile.ZipFile(tree / "assignments" / assignment.name / starter.KEPT_STARTER) as kept:
        assert all(kept.read(name) == files[Path(name)] for name in kept.namelist())
    texts = {name: "".join(statements(contents)) for name, contents in files.items()}
    assert [(name, each) for name, text in texts.items() for each in traces if each in text] == []
    assert not [name for name in files if name.suffix in (".o", ".elf", ".pyc", ".edits")
                or name.parts[0] in (".git", "build", "tests")]


def test_the_handout_is_short_and_names_only_what_is_there(assignment, tree):
    handout = (tree / "ASSIGNMENT.md").read_text()
    assert re.findall("^## (.*)", handout, re.MULTILINE)[:5] == [
        "Read", "Steps", "Hints", "Questions", "Challenge"]
    assert len(handout.split()) < 1000
    quoted = set(re.findall("`([^`]+)`", handout))
    assert {stage.name for stage in assignment.stages} | set(assignment.files) <= quoted
    assert [each for each in quoted if re.fullmatch(r"\w+/[\w/-]+\.\w+", each)
            and not (tree / each).exists()] == []
    code = "".join(path.read_text() for path in tree.rglob("*.[ch]"))
    before_challenge = set(re.findall("`([^`]+)`", handout.split("## Challenge")[0]))
    assert [each for each in before_challenge if re.fullmatch(r"[a-z]+(_[a-z]+)+", each)
            and each not in code] == []


def test_the_instructors_page_has_it(assignment):
    assert f"[`{assignment.name}`](../assignments/{assignment.name}/handout.md)" in (
        ROOT / "docs/assignments.md").read_text()


@pytest.mark.parametrize("edit", ["body gone", "definition gone", "line return", "change absent",
                                  "unknown one"])
def test_an_edit_that_no_longer_fits_is_an_error(edit, tmp_path):
    source = {"a.c": b"int one(void)\n{\n    return 1;\n}\n\nint two(void)\n{\n    return 2;\n}\n"}
    (tmp_path / "edits").write_text(f"@ a.c {edit}\n")
    with pytest.raises(CutawayError, match=f"`{edit}` should match one place in a.c"):
        edits.apply(tmp_path / "edits", source)
