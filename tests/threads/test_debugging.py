"""GDB, and Cutaway's commands in it, with several threads."""

import re
from pathlib import Path

import pytest
from debug.driving import debug, line_of, on_terminal
from dialogue import PROMPT

from support import CUTAWAY

MISTAKES = Path(__file__).parent / "programs/mistakes.c"
RACE = MISTAKES.with_name("race.c")
STEPS_THROUGH_CLONE = 36
CLONE3 = 435


def answers(source, *commands, **settings):
    return dict(zip(commands, debug(source, *commands, **settings)[1:]))


def test_each_thread_has_its_frames_and_its_stack():
    said = answers(MISTAKES, "continue", "info threads", "frames", "vmmap", "whereis mine",
                   "whereis &nowhere", "set $local = &nowhere", "thread 1", "frames 9",
                   "whereis $local", "thread apply all backtrace", arguments=["null"])
    assert "Thread 2 received signal SIGSEGV" in said["continue"]
    assert len(re.findall(r"^[* ] \d ", said["info threads"], re.MULTILINE)) == 2
    assert said["frames"].startswith("On the stack of thread 2:\n#0  store(")
    assert re.search(r"256 KB  rw-.*the stack of thread 2\n.*---.*guard page below the stack of "
                     "thread 2", said["vmmap"])
    assert "main's answer, in the main thread" in said["whereis mine"]
    assert "on the stack of thread 2" in said["whereis &nowhere"]
    assert "stack of the main thread" in said["frames 9"] and "  main(argc" in said["frames 9"]
    assert "store's nowhere, in thread 2" in said["whereis $local"]
    assert re.search(r"(?s)store \(.*main \(", said["thread apply all backtrace"])


@pytest.mark.parametrize("options", [[], ["--cflags=-static"]], ids=str)
def test_both_threads_are_unwound_at_each_instruction_of_clone(options):
    """glibc has no call-frame information there, and a turn often ends there."""
    steps = ["stepi", "backtrace", "frames 9"] * STEPS_THROUGH_CLONE
    said = debug(RACE, "break clone", "continue", "continue", "set scheduler-locking on", *steps,
                 options=options, arguments=["2000000000"])[5:]
    assert " clone (" in said[0] and " clone (" not in said[-3]
    assert all("main (" in each for each in said[1::3])
    assert all("  main(argc" in each for each in said[2::3])

    said = debug(RACE, "break clone", "continue", "set scheduler-locking on", "finish", "thread 2",
                 *["frames", "stepi"] * STEPS_THROUGH_CLONE, options=options)[6::2]
    in_clone = [each for each in said if "#0  clone" in each]
    assert in_clone and not any("return address" in each for each in in_clone)
    assert "return address" in said[-1]


def test_clone3_is_unwound_though_no_symbol_says_where_it_starts():
    said = answers(RACE, f"catch syscall {CLONE3}", "continue", "frames 9")
    assert "call to syscall" in said["continue"]
    assert "  pthread_create" in said["frames 9"] and "  main(argc" in said["frames 9"]


@pytest.mark.parametrize("options", [[], ["--cflags=-static"]], ids=str)
def test_thread_local_variables(options):
    said = answers(RACE, f"break {line_of(RACE, 'done %d')}", "continue", "print mine", "thread 1",
                   "print mine + 0", "delete", "print (int)getpid()", "cont", options=options)
    assert said["print mine"].endswith("= 1000\n") and said["print mine + 0"].endswith("= 0\n")
    assert said["print (int)getpid()"].endswith("= 2\n")
    assert "exited normally" in said["cont"]


def test_next_goes_over_creating_and_joining():
    last = debug(RACE, "next 15", "print counter > 0", "continue")
    assert "= 1" in last[2] and "exited normally" in last[3]


def test_one_thread_runs_alone_under_scheduler_locking():
    said = answers(RACE, "tbreak add", "continue", "set scheduler-locking on",
                   "set $before = counter", f"until {line_of(RACE, 'done %d')}",
                   "print counter - $before", "set scheduler-locking off", "cont",
                   arguments=["3000000"])
    assert said["print counter - $before"].endswith("= 3000000\n")
    assert "exited normally" in said["cont"]


def test_ctrl_c_stops_threads_that_all_wait(tmp_path):
    with on_terminal(tmp_path, CUTAWAY, "debug", MISTAKES, "--", "circle") as gdb:
        gdb.expect(PROMPT)
        gdb.ask("continue", until="waiting\n")
        gdb.type("\x03")
        gdb.expect("SIGINT")
        gdb.expect(PROMPT)
        assert "main (" in gdb.ask("thread apply all backtrace")
