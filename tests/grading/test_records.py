"""The CSV, Gradescope's file, the pages of feedback, and the manual's example."""

import csv
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cutaway.base.paths import ROOT
from cutaway.grading.names import file_names
from cutaway.grading.texts import first_difference
from grading.classes import grade, page, programs, source, write
from support import PATIENCE, cutaway

pytestmark = pytest.mark.usefixtures("in_own_directory")


def test_names_and_output_stay_text():
    write({"tests/+a.out": "x\n"})
    noisy = source(r'puts("\033[2J\xff"); fputs("\033]0;t\a\n== +a: pass\n", stderr);')
    names = write({'=SUM(1,"2").c': noisy, "a;=b\n\x1b[1m.c": noisy, os.fsdecode(b"\xff.c"): noisy})
    result = grade("--csv", "book.csv", *names)
    assert list(result.verdicts) == names
    with open("book.csv", newline="", encoding="utf-8") as book:
        assert list(csv.reader(book)) == [["name", "passed", "total", "'+a"], *(
            [name, "0", "1", "wrong-output"] for name in ['\'=SUM(1,"2").c', "a;=b ?[1m.c", "?.c"])]
    pages = [path.read_text() for path in Path("pages").iterdir()]
    assert len(pages) == 3 and not re.search("[\0-\t\v-\x1f]", "".join([*pages, result.stdout]))
    assert all(r'"\x1b[2J\xff\n"' in each and "\n== +a: pass" not in each for each in pages)


def test_gradescope():
    write({"tests/a.out": "<b>\n", "tests/b.out": "no\n"})
    grade("--gradescope", "results.json", *programs(one='puts("<b>");'))
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 1 and "Compiled: one.c" in results["output"]
    for each in "output", "test_output", "test_name":
        assert results[f"{each}_format"] == "text"
    assert [[test[key] for key in ("name", "score", "max_score", "status")]
            for test in results["tests"]] == [["a", 1, 1, "passed"], ["b", 0, 1, "failed"]]
    assert '"<b>\\n"' in results["tests"][1]["output"]


def test_earlier_results_never_pass_for_new_ones():
    write({"tests/a.out": ""})
    words = ["--csv", "book.csv", "--gradescope", "results.json", *programs(one="")]
    grade(*words)
    programs(one="return 1;")
    assert grade(*words).verdicts == {"one.c": "wrong-status"} and "wrong-status" in page("one")
    assert cutaway("grade", "--tests", "absent", "--json", "class.json", "--feedback", "pages",
                   *words).returncode == 125
    assert sorted(os.listdir()) == ["one.c", "pages", "tests", "tmp"] and not os.listdir("pages")


def test_each_student_has_a_page_of_their_own():
    assert file_names(["c/ada/main.c", "c/bo/main.c"]) == ["ada-main", "bo-main"]
    assert file_names(["x.c", "X.zip", "x.c", "../" + Path.cwd().name + "/y.c"]) == [
        "x", "X-2", "x-3", "y"]


def test_the_first_difference_is_the_first():
    chance = random.Random(19)
    for _ in range(3000):
        one, other = ("".join(chance.choices("a \n", k=chance.randrange(6))) for _ in range(2))
        found = first_difference(one.encode(), other.encode(), False)
        same = os.path.commonprefix([one, other]).split("\n")
        assert (found and (found.line, found.column)) == (
            None if one == other else (len(same), len(same[-1]) + 1))
        trimmed = {re.sub(r" +$", "", each, flags=re.M).rstrip("\n") for each in (one, other)}
        assert (not first_difference(one.encode(), other.encode(), True)) == (len(trimmed) == 1)


def test_the_manuals_example():
    shutil.copytree(ROOT / "docs/example", "docs/example")
    manual = (ROOT / "docs/grading.md").read_text()
    script, table, feedback = re.findall(r"(?s)```(?:sh|text)\n(.*?)```", manual)[:3]
    result = subprocess.run(["sh", "-c", script], text=True, capture_output=True, timeout=PATIENCE,
                            env={**os.environ, "PATH": f"{ROOT}:{os.environ['PATH']}"})
    assert result.stdout == table, result.stderr
    assert feedback in Path("docs/example/feedback/dara.txt").read_text()
