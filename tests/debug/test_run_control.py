"""GDB's own commands work on the kernel's stub as they do on a local program."""

import json
import re
import subprocess

import pytest

from debug.driving import BEHAVIOURS, LIST, PROGRAMS, debug, line_of

EVENTS = PROGRAMS / "events.c"
LINKINGS = {"dynamic": [], "static": ["--static"], "pie": ["--cflags=-fPIE -pie"]}


@pytest.mark.parametrize("linking", LINKINGS)
def test_everyday_commands(linking):
    script = {
        "print untouched[3000]": r"= 0\n",
        "next": r"^30\t +push\(&list, 3\);",
        "step": r"^push \(list=0x\w+, value=3\) at .*list.c:13",
        "s": r"^14\t +node->value = value;",  # over malloc, which calls brk and touches pages
        "set var value = 30": r"^$",
        "backtrace": r"#0  push .*value=30.*\n#1 .* in main \(\) at .*list.c:30\n$",
        "up": r"#1 .* in main",
        "print list": r"= \(struct node \*\) 0x0\n",
        "down": r"#0  push",
        "finish": r"main \(\) at .*list.c:30",
        "break total": r"Breakpoint 2 at",
        "continue": r"Breakpoint 2, total \(list=0x",
        "delete": r"^$",
        "print total(list->next)": r"= 30\n",
        "watch sum if sum > 4": r"Hardware watchpoint 3",
        "cont": r"Old value = 4\nNew value = 34\n",
        "delete 3": r"^$",
        "fin": r"Value returned is \$\d+ = 34\n",
        "stepi": r"list.c:32|^(0x\w+\t)?32\t",
        "watch untouched[2000]": r"Hardware watchpoint 4",  # on a page that has no frame yet
        "c": r"Old value = 0\nNew value = 34\n",
        "continue 1": r"total 34\n\[Inferior 1 \(process \d+\) exited normally\]",
    }
    opening, *answers = debug(LIST, *script, options=LINKINGS[linking])
    assert re.search(r"main \(\) at .*list.c:29\n29\t", opening)
    for (command, expected), answer in zip(script.items(), answers, strict=True):
        assert re.search(expected, answer), command


def test_a_step_over_a_system_call_is_one_instruction():
    steps = ["stepi", "x/i $pc"] * 4
    answers = debug(BEHAVIOURS, "break traps", "continue", "x/i $pc", *steps, "continue",
                    arguments=["trap"])
    assert [each.split(":\t")[1].split()[0] for each in answers[3:11:2]] == [
        "mov", "int", "nop", "mov"]
    assert "pid 2\n" in answers[-1]


def test_a_segmentation_fault_stops_on_its_line_and_is_then_explained(tmp_path):
    report = tmp_path / "report.json"
    _, stop, value, end = debug(BEHAVIOURS, "continue", "print $_siginfo.si_code", "continue",
                                options=["--json", report], arguments=["crash"])
    line = line_of(BEHAVIOURS, "*nowhere = 1")
    assert "Program received signal SIGSEGV" in stop and f"behaviours.c:{line}\n" in stop
    assert "cutaway: it wrote through a null pointer" in stop
    assert "= 1\n" in value  # SEGV_MAPERR
    assert "null pointer" in end and "Program terminated with signal SIGSEGV" in end
    assert json.loads(report.read_text())["fault"]["line"] == line


def test_a_fault_can_be_mended():
    *_, end = debug(BEHAVIOURS, "continue", "set $eax = $esp - 64", "signal 0", arguments=["crash"])
    assert "did crash" in end and "exited with code 03" in end


def test_a_child_does_not_trip_over_breakpoints():
    _, _, _, forked, _, spawned = debug(BEHAVIOURS, "break shared", "break _exit", "continue",
                                        "set args vfork", "run", arguments=["fork"])
    assert "child ran" in forked
    assert all('"parent"' in each and "Breakpoint 2" in each for each in (forked, spawned))


def test_the_child_can_be_followed_instead():
    answers = debug(BEHAVIOURS, "set follow-fork-mode child", "break shared", "continue",
                    "frames 1", "continue", arguments=["fork"])
    assert re.search(r'Breakpoint 2.*, shared \(who=0x\w+ "child"\)', answers[3])
    assert 'read-only data  "child"' in answers[4]
    assert "(process 3) exited with code 07" in answers[5]
    assert "child's status 0x700\nparent ran\n" in answers[5]


def test_parent_and_child_can_both_be_held():
    answers = debug(BEHAVIOURS, "set detach-on-fork off", "tbreak forks", "continue", "next",
                    "inferior 2", "continue", "inferior 1", "continue", arguments=["fork"])
    assert "child ran" in answers[6] and "exited with code 07" in answers[6]
    assert "parent ran" in answers[8] and "exited with code 03" in answers[8]


def test_system_calls_can_be_caught():
    answers = debug(LIST, "catch syscall brk", "continue", "continue", "print/x $eax", "backtrace",
                    "delete", "continue")
    assert "(call to syscall brk)" in answers[2] and "(returned from syscall brk)" in answers[3]
    assert "= 0x8051000" in answers[4] and " in push " in answers[5]
    assert "total 7" in answers[7]


def test_next_over_a_fork_leaves_the_child_running():
    answers = debug(BEHAVIOURS, "break forks", "continue", "watch status", "next", "delete",
                    "continue", arguments=["fork"])
    assert "wait(&status)" in answers[4]
    assert "child's status 0x700" in answers[-1]


def test_a_crashed_child_is_reported_and_the_parent_goes_on():
    _, _, stop, end = debug(EVENTS, "break round_done", "continue", "continue",
                            arguments=["child-crash"])
    assert "null pointer" in stop and "Breakpoint 2, round_done" in stop
    assert "exited normally" in end


def test_signals_are_shown_and_then_delivered_or_not():
    answers = debug(EVENTS, "continue", "stepi", "backtrace", "finish", "continue", "run",
                    "signal 0", arguments=["signal"])
    assert "Program received signal SIGUSR1" in answers[1]
    assert re.search(r"handler \(number=10\)", answers[2])
    assert re.search(r"#1  <signal handler called>.* in signals .* in main", answers[3], re.DOTALL)
    assert "caught 10" in answers[5]
    assert "caught 0" in answers[7]


def test_exec_is_followed(tmp_path):
    other = tmp_path / "other"
    subprocess.run(["i686-linux-gnu-gcc", "-g", "-o", other, LIST], check=True)
    answers = debug(EVENTS, "break main", "continue", "tbreak total", "continue", "frames 1",
                    "continue", options=["--file", other], arguments=["exec", "other"])
    assert "is executing new program: /home/other" in answers[2] and "list.c:29" in answers[2]
    assert "a heap block" in answers[5]
    assert "total 7" in answers[6]


def test_floating_point_errno_and_returning_early():
    answers = debug(EVENTS, "print half(9)", "break half", "continue", "print errno", "finish",
                    "run", "return 1.25", "continue")
    assert "= 4.5" in answers[1] and "= 9\n" in answers[4] and "= 2.5" in answers[5]
    assert "half 1.25" in answers[-1]


def test_watching_reads_and_more_than_the_cpu_can():
    answers = debug(LIST, "rwatch list", "continue", "delete", "break 32", "continue",
                    "watch *(int (*)[8]) &untouched[1996]", "continue")
    assert "Value = (struct node *) 0x0" in answers[2]
    assert answers[6].startswith("Watchpoint") and "New value = {0, 0, 0, 0, 7, " in answers[7]


def test_run_starts_afresh_with_arguments_and_redirections(tmp_path):
    (tmp_path / "some names").write_text("Ada\n")
    answers = debug(BEHAVIOURS, "continue", "run greet < 'some names' >out", "run greet <missing",
                    "start x", "kill", "frames", "run 'two words'", arguments=["first"],
                    cwd=tmp_path)
    assert "did first" in answers[1]
    assert "hello, Ada" in (tmp_path / "out").read_text() and "hello" not in answers[2]
    assert "cutaway: < missing: No such file or directory" in answers[3]
    assert "The program is not running." in answers[6]
    assert "did two words" in answers[7]


def test_gdb_is_still_of_use_once_the_program_has_ended():
    answers = debug(LIST, "continue", "print nonsense", "print sizeof untouched", "vmmap")
    assert 'No symbol "nonsense"' in answers[2] and "= 16384" in answers[3]
    assert "The program is not running." in answers[4]


def test_each_run_reads_a_file_of_input_from_its_start(tmp_path):
    (tmp_path / "names").write_text("Ada\nGrace\n")
    with (tmp_path / "names").open() as names:
        _, *runs = debug(BEHAVIOURS, "continue", "run", arguments=["greet"], stdin=names)
    assert ["hello, Ada\nhello, Grace\nno more names\n" in each for each in runs] == [True, True]


def test_a_detached_program_runs_to_its_end():
    *_, end = debug(BEHAVIOURS, "break shared", "detach", arguments=["greet"], input="Ada\n")
    assert "hello, Ada\nno more names\n" in end
