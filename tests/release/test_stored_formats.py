"""What users stored with a release opens in this one. stored/ has a sample of each version of each
format, made by the release that brought it in. The samples are never changed."""

import json
import shutil
from pathlib import Path

import pytest

from cutaway.base.paths import ROOT
from cutaway.toolchain import catalog
from linux import harness
from support import cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

STORED = Path(__file__).parent / "stored"


def fields(value, path=""):
    """The path and type of everything in a JSON value that is not null."""
    inside = (value.items() if isinstance(value, dict) else
              [("[]", item) for item in value] if isinstance(value, list) else [])
    own = set() if value is None else {(path, type(value))}
    return own.union(*(fields(item, f"{path}/{key}") for key, item in inside))


def test_a_script_for_the_json_of_run_finds_all_that_it_did(tmp_path):
    stored = json.loads((STORED / "run-1.json").read_text())
    shutil.copy(ROOT / "docs" / "insert.c", ".")
    report = run_with_json(tmp_path, "insert.c").report
    assert fields(stored) <= fields(report) and stored.keys() <= report.keys()
    for key in "version", "outcome", "exit_code", "signal":
        assert report[key] == stored[key]
    for key in "cause", "address", "access", "function", "file", "line", "source":
        assert report["fault"][key] == stored["fault"][key]


def test_a_trace_gives_the_json_of_lab_that_it_did():
    stored = json.loads((STORED / "lab-1.json").read_text())
    shutil.copy(STORED / "trace-1.rep", ".")
    assert cutaway("lab", "--json", "lab.json", "--heap", "pool", "trace-1.rep").returncode == 0
    report = json.loads(Path("lab.json").read_text())
    assert fields(stored) <= fields(report) and report["version"] == stored["version"]
    [result], [earlier] = report["results"], stored["results"]
    assert result["valid"] and result["utilisation"] == pytest.approx(earlier["utilisation"], 0.01)


def test_lesson_text(monkeypatch):
    monkeypatch.setattr(catalog, "TEXT", STORED)
    [lesson] = catalog.lessons.__wrapped__()
    assert (lesson.name, lesson.chapter, lesson.intro) == ("layout", "The address space", True)
    stored = " ".join((STORED / "lessons-1.ini").read_text().split())
    for prose in lesson.title, lesson.idea, lesson.predict, lesson.exercise, lesson.answer:
        assert prose and f"= {prose} " in stored + " "
    assert lesson.gdb and all(step.command in stored for step in lesson.gdb)


def test_a_boot_archive():
    """Its /init prints a file that it reaches through a symbolic link."""
    console = harness.boot(harness.cutaway(), (STORED / "boot-1.cpio").read_bytes())
    assert console.endswith("\nstored text\ncutaway: exit 0\n")
