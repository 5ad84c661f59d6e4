"""No command loses a user's file, and no earlier result passes for a new one."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cutaway.base.paths import ROOT
from cutaway.lab.allocators import STARTER
from support import CUTAWAY, PATIENCE, c_program, cutaway, run_with_json, wait_until

CRASH = "*(volatile int *)0 = 1;"
TRACE = "0\n1\n2\n1\na 0 8\nf 0\n"


@pytest.fixture(autouse=True)
def users_files(in_own_directory):
    c_program(CRASH, "c.c")
    c_program(CRASH, "txt.c")
    Path("uses.c").write_text('int main(void) { return\n#include "answer.txt"\n; }\n')
    Path("broken.c").write_text('int x =\n#include "answer.txt"\n')
    Path("uses.asm").write_text('global main\nmain: ret\nincbin "answer.txt"\n')
    Path("uses.s").write_text('.globl main\nmain: ret\n.incbin "answer.txt"\n')
    Path("answer.txt").write_text("42\n")
    Path("page.html").write_text("<p>mine</p>\n")
    Path("t.rep").write_text(TRACE)
    Path("OTHER.CPP").write_text("int other;\n")
    Path("data").mkdir()
    Path("data/scores.json").write_text('{"mine": 1}\n')
    Path("link").symlink_to("c.c")
    os.link("answer.txt", "second-name")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("words, victim", [
    ("run --core c c.c", "c.c"),
    ("run --core answer txt.c", "answer.txt"),
    ("run --json link txt.c", "link"),
    ("run --json OTHER.CPP c.c", "OTHER.CPP"),
    ("run --serial-log second-name --file answer.txt:a c.c", "second-name"),
    ("run --json data/scores.json --file data c.c", "scores.json"),
    ("run --serial-log answer.txt uses.c", "answer.txt"),
    ("run --serial-log answer.txt uses.asm", "answer.txt"),
    ("run --serial-log answer.txt uses.s", "answer.txt"),
    ("run --json answer.txt broken.c", "broken.c"),
    ("run --core t.rep --cflags -Wl,-T,t.rep c.c", "t.rep"),
    ("run --serial-log new --core ./new c.c", "would both write"),
    ("debug --batch -o OTHER.CPP c.c", "OTHER.CPP"),
    ("debug --batch -o answer.txt --file answer.txt c.c", "answer.txt"),
    ("trace -o page.html --file page.html c.c", "page.html"),
    ("trace -o new.html --serial-log new.html c.c", "would both write"),
    ("iso -o answer.txt --file answer.txt:/a c.c", "answer.txt"),
    ("iso -o data/scores.json --file data c.c", "scores.json"),
    ("lab --json t.rep --heap pool t.rep", "t.rep"),
])
def test_no_output_replaces_the_users_work(words, victim):
    before = contents()
    result = cutaway(*words.split())
    assert result.returncode == 125 and victim in result.stderr.splitlines()[-1]
    assert contents() == before


@pytest.mark.parametrize("option", ["--json", "--core", "--serial-log"])
def test_standard_input_is_an_input(option):
    with open("answer.txt") as file:
        result = subprocess.run([CUTAWAY, "run", option, "answer.txt", "c.c"], stdin=file,
                                capture_output=True, text=True)
    assert result.returncode == 125 and "it is an input" in result.stderr
    assert Path("answer.txt").read_text() == "42\n"


def test_a_redirection_in_gdb_follows_the_rule():
    before = contents()
    result = cutaway("debug", "--batch", "--ex", "run > c.c", "--ex",
                     "run < answer.txt > second-name", "c.c")
    assert result.stderr.count("would be overwritten by >") == 2 and contents() == before


@pytest.mark.parametrize("words", ["recorder c.c /bin/true", "recorder t.rep /bin/cat t.rep",
                                   "patterns data"])
def test_the_labs_helpers_follow_the_rule(words):
    Path("data/merging.rep").write_text("my notes\n")
    before, (module, *arguments) = contents(), words.split()
    result = subprocess.run([sys.executable, "-m", f"cutaway.lab.{module}", *arguments], text=True,
                            env={**os.environ, "PYTHONPATH": ROOT / "tools"}, capture_output=True)
    assert result.returncode == 1 and "would be overwritten" in result.stderr
    assert contents() == before


@pytest.mark.parametrize("words, status", [
    ("run --json r.json --serial-log log --core core --file . c.c", 139),
    ("trace -o p.html --file . c.c", 139),
    ("trace -o p.svg --file . c.c", 139),
    ("debug --batch -o kept --file . c.c", 0),
    ("run --json page.html --serial-log answer.txt c.c", 139),
])
def test_a_command_may_replace_what_it_wrote_or_what_it_does_not_read(words, status):
    assert [cutaway(*words.split()).returncode for _ in range(2)] == [status, status]


def test_a_result_that_goes_to_standard_output_follows_the_programs_own():
    with open("out", "w") as out:
        subprocess.run([CUTAWAY, "run", "--json", "/dev/stdout", c_program('puts("mine");')],
                       stdout=out, check=True)
    first, rest = Path("out").read_text().split("\n", 1)
    assert first == "mine" and json.loads(rest)["outcome"] == "exit"


@pytest.fixture
def earlier_results():
    words = ["--json", "r.json", "--serial-log", "log", "--core", "core"]
    assert cutaway("run", *words, "c.c").returncode == 139 and Path("core").exists()
    return words


def assert_all_cleared(message):
    report = json.loads(Path("r.json").read_text())
    assert report["outcome"] == "error" and message in report["message"]
    assert "SIGSEGV" not in Path("log").read_text() and not Path("core").exists()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_a_killed_run_leaves_no_earlier_result(earlier_results, number):
    source = c_program('puts("up"); fflush(stdout); pause();')
    with subprocess.Popen([CUTAWAY, "run", *earlier_results, source],
                          stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.send_signal(number)
    assert_all_cleared("stopped before it had a result")
    wait_until(lambda: not os.listdir("tmp"))


@pytest.mark.parametrize("words, variables, message", [
    ("run c.c", {"TMPDIR": "/absent"}, "/absent"),
    ("run --mem lots c.c", {}, "--mem"),
    ("run", {}, "PROGRAM"),
    ("debug", {}, "name a program"),
    ("trace -o x.png c.c", {}, "must end in"),
])
def test_an_early_failure_leaves_no_earlier_result(earlier_results, words, variables, message):
    result = cutaway(*words.split(), *earlier_results, env=os.environ | variables)
    assert result.returncode == 125
    assert_all_cleared(message)


@pytest.mark.parametrize("words, variables", [("--mem lots", {}), ("", {"TMPDIR": "/absent"})])
def test_nor_does_one_of_the_lab(words, variables):
    command = ["lab", "--json", "r.json", "--heap", STARTER, "t.rep"]
    assert cutaway(*command).returncode == 0
    assert cutaway(*command, *words.split(), env=os.environ | variables).returncode == 125
    assert json.loads(Path("r.json").read_text())["results"] == []


@pytest.mark.parametrize("body, status", [("int idle; return 3;", 3), (CRASH, 139), ("?", 125)])
def test_a_full_standard_error_does_not_change_the_result(earlier_results, body, status):
    with open("/dev/full", "w") as full:
        run = subprocess.run([CUTAWAY, "run", "--json", "r.json", c_program(body)], stderr=full,
                             timeout=PATIENCE)
    report = json.loads(Path("r.json").read_text())
    assert run.returncode == report["exit_code"] == status
    assert (report["fault"] or {}).get("file") != "c.c"


@pytest.mark.parametrize("words", ["run --json", "run --serial-log", "run --core", "trace -o",
                                   "debug --batch -o", "iso -o"])
def test_a_failed_write_names_its_file(words):
    Path("full.html").symlink_to("/dev/full")
    result = cutaway(*words.split(), "full.html", "c.c")
    assert "cannot write full.html: No space left on device" in result.stderr
    assert "core file is written" not in result.stderr


def test_a_full_standard_output_is_named():
    with open("/dev/full", "w") as full:
        result = subprocess.run([CUTAWAY, "lesson"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        125, "cutaway: cannot write to standard output: No space left on device\n")


def test_a_run_that_does_not_crash_keeps_a_file_that_is_no_core(tmp_path):
    assert run_with_json(tmp_path, "--core", "answer.txt", c_program("")).returncode == 0
    assert Path("answer.txt").read_text() == "42\n"
