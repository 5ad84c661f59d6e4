"""A report names the thread, and says who waits for whom."""

import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from debug.driving import line_of, on_pipes

from cutaway.base.paths import ROOT
from cutaway.running.gdb_launch import gdb_name
from support import CUTAWAY, cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

MISTAKES = Path(__file__).parent / "programs/mistakes.c"
TRANSFER = MISTAKES.with_name("transfer.cpp")


def line(mark, source=MISTAKES):
    return line_of(source, f"/* {mark} */")


def run(which, *options):
    return run_with_json(".", *options, MISTAKES, "--", which)


def waits(result):
    return {wait["message"]: wait["line"] for wait in result.report["fault"]["waits"]}


@pytest.mark.parametrize("options", [[], ["--cflags=-static"], ["--check"]], ids=str)
def test_a_crash_names_its_thread_and_where_that_was_created(options):
    result = run("null", *options)
    fault = result.report["fault"]
    assert (fault["cause"], fault["line"]) == ("null-pointer", line("NULL"))
    assert (fault["thread"]["number"], fault["thread"]["created"]["line"]) == (3, line("CREATE"))
    assert [site["function"] for site in result.report["backtrace"]] == ["store"]
    assert result.report["backtrace_is_complete"]
    assert " in thread 3: store " in result.stderr
    assert "main's answer, in the main thread" in result.stderr


@pytest.mark.parametrize("which, words", [("recursion", "in the guard page"),
                                          ("large", "beyond the guard page")])
def test_a_threads_stack_overflows(which, words):
    fault = run(which).report["fault"]
    assert fault["cause"] == "stack-overflow"
    assert words in fault["evidence"][0] and "256 KB" in fault["evidence"][0]
    assert "pthread_attr_setstacksize" in fault["advice"]


def test_a_child_keeps_the_stack_of_the_thread_that_forked():
    (child,) = run("fork").report["children"]
    assert child["fault"]["cause"] == "stack-overflow" and child["backtrace_is_complete"]


CIRCLE = {"thread 3 waits for the mutex right, which thread 4 holds": line("FORWARD"),
          "thread 4 waits for the mutex left, which thread 3 holds": line("BACKWARD")}
DEADLOCKS = {
    "circle": CIRCLE | {"the main thread waits for thread 4 to end": line("JOIN")},
    "twice": {"the main thread waits for the mutex left, which it holds itself": line("LEFT")},
    "abandoned": {"the main thread waits for the mutex left, whose holder has ended, or is in "
                  "another process": line("LEFT")},
    "condition": {"the main thread waits for thread 10 to end": line("JOIN"),
                  "threads 3, 4, 5, 6 and 4 more wait for a signal on the condition variable "
                  "ready": line("CONDITION")},
    "rwlock": {"the main thread waits for a post to the semaphore items": line("SEMAPHORE"),
               "thread 3 waits for the read-write lock table, which the main thread holds for "
               "writing": line("READ")},
}


@pytest.mark.parametrize("which", DEADLOCKS)
def test_check_ends_a_deadlock_at_once(which):
    result = run(which, "--check")
    assert (result.returncode, result.report["outcome"]) == (134, "signal")
    assert result.report["fault"]["cause"] == "deadlock"
    assert waits(result) == DEADLOCKS[which]
    assert result.report["fault"]["line"] in set(DEADLOCKS[which].values()) - {line("JOIN")}


def test_a_wait_that_a_handler_ends_is_no_deadlock():
    assert run("handler", "--check").returncode == 0


@pytest.mark.parametrize("which, expected", [("circle", DEADLOCKS["circle"]), ("partial", CIRCLE)])
def test_a_timeout_tells_of_a_deadlock(which, expected):
    result = run(which, "--timeout", "2")
    assert (result.returncode, result.report["outcome"]) == (124, "timeout")
    assert result.report["fault"]["cause"] == "deadlock" and waits(result) == expected


def test_a_timeout_blames_the_thread_that_runs():
    fault = run("spin", "--timeout", "2").report["fault"]
    assert (fault["cause"], fault["function"], fault["thread"]["number"]) == ("timeout", "spin", 3)


def test_ctrl_c_tells_of_a_deadlock():
    with on_pipes(CUTAWAY, "run", MISTAKES, "--", "circle") as dialogue:
        dialogue.expect("waiting\n")
        time.sleep(1)  # nothing shows that the last thread has begun to wait
        dialogue.process.send_signal(signal.SIGINT)
        dialogue.expect("the mutex right, which thread 4 holds")
        assert dialogue.process.wait() == 130


def test_the_manuals_report_is_real():
    page = (ROOT / "docs/threads.md").read_text()
    command, shown = re.search(r"(?s)\$ \./cutaway (run --check .*?)\n(.*?)```", page).groups()
    assert cutaway(*command.split(), cwd=ROOT).stderr == shown


def test_threads_of_cxx():
    result = run_with_json(".", "--timeout", "2", TRANSFER)
    assert result.report["fault"]["thread"]["created"]["line"] == line("CREATE", TRANSFER)
    assert waits(result)["thread 2 waits for the mutex accounts[1].lock, which thread 3 holds"] == (
        line("SECOND", TRANSFER))


def test_a_core_has_every_thread():
    cutaway("run", "--core", "core", MISTAKES, "--", "null")
    listing = subprocess.run(
        [gdb_name(), "-batch", "-ex", "thread apply all backtrace", "core.mistakes", "core"],
        capture_output=True, text=True).stdout
    assert re.search(r"#0 .* store ", listing) and re.search(r"#\d+ .* main ", listing)
