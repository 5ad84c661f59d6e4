"""--kernel: QEMU's own stub, with the kernel's symbols and the program's."""

import re

from debug.driving import BEHAVIOURS, LIST, debug, line_of, on_terminal
from dialogue import PROMPT
from support import CUTAWAY, PATIENCE


def test_backtraces_cross_the_trap_frame():
    opening, *answers = debug(
        LIST, "break total", "continue", "break page_fault", "continue", "backtrace", "frames 12",
        "pagewalk $cr2", "delete", "break sys_brk if requested", "run", "backtrace", "delete",
        "continue", options=["--kernel"])
    assert "kernel_main" in opening
    line = line_of(LIST, "untouched[2000] = ")
    assert re.search(rf"#0  page_fault .*<trap: page fault>.* main \(\) at .*list.c:{line}\n",
                     answers[4], re.DOTALL)
    assert re.search(r"saved eip +0x\w+  main, list.c", answers[5])
    assert re.search(r"ebp-12 +list +0x\w+  a heap block", answers[5])
    assert "the first access will give it one" in answers[6]
    assert re.search(r"#0  sys_brk .*<trap: system call>.* sbrk .* push .* main ", answers[10],
                     re.DOTALL)
    assert "total 7" in answers[12] and "exited normally" in answers[12]


def test_both_stubs_see_the_same_regions():
    maps = [debug(LIST, "break total", "continue", "vmmap", options=options)[-1]
            for options in ([], ["--kernel"])]
    assert "heap" in maps[0] and maps[0] == maps[1]


def test_a_crash_is_still_reported():
    *_, end = debug(BEHAVIOURS, "continue", options=["--kernel"], arguments=["crash"])
    assert f"behaviours.c:{line_of(BEHAVIOURS, '*nowhere = 1')}" in end


def test_without_a_program_it_runs_the_menu(tmp_path):
    with on_terminal(tmp_path, CUTAWAY, "debug", "--kernel") as person:
        assert "kernel_main" in person.expect(PROMPT)
        person.ask("break terminal_check_reader")
        assert "activation-tree" in person.ask("continue")
        person.ask("delete 2")
        person.ask("break sys_execve")
        person.ask("continue", until="Continuing.")
        assert "Breakpoint 3, sys_execve" in person.ask("brk\n")  # and Enter again, to run it
        person.type("quit\ny\n")
        assert person.process.wait(PATIENCE) == 0
