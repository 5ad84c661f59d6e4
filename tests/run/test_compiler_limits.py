"""No source file can make a build run for ever, or take all the memory."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from cutaway.lab.allocators import STARTER
from support import CUTAWAY, cutaway, processes_in, run_with_json, wait_until

pytestmark = pytest.mark.usefixtures("in_own_directory")

WAITING = {"waits.c": '#include "fifo"\n', "waits.asm": '%include "fifo"\n',
           "waits.s": '.include "fifo"\n'}


def refusal(directory, *words):
    result = run_with_json(directory, *words)
    assert (result.returncode, result.report["outcome"]) == (125, "compile-error")
    assert result.stderr.count("\n") <= 6
    last_line = result.stderr.splitlines()[-1].removeprefix("cutaway: ")
    assert result.report["message"].endswith(last_line)
    return last_line


def test_headers_without_guards_are_named(tmp_path):
    for name in "abc":
        Path(f"{name}.h").write_text("".join(f'#include "{other}.h"\n' for other in "abc"
                                             if other != name))
    Path("main.c").write_text('#include "a.h"\nint main(void) { return 0; }\n')
    assert ".h includes itself" in (line := refusal(tmp_path, "main.c")) and "guard" in line


def test_an_endless_include_meets_the_cap_on_memory(tmp_path):
    Path("zero.c").write_text('#include "/dev/zero"\n')
    assert "more than 1 GB of memory" in refusal(tmp_path, "zero.c")


@pytest.mark.parametrize("name", WAITING)
def test_a_tool_that_never_ends_is_stopped_with_its_children(tmp_path, name):
    Path("desk").mkdir()
    os.chdir("desk")
    os.mkfifo("fifo")
    Path(name).write_text(WAITING[name])
    line = refusal(tmp_path, "--compile-timeout", "0.5", name)
    assert "stopped after 0.5 seconds" in line and "--compile-timeout" in line
    wait_until(lambda: processes_in(tmp_path) == [os.getpid()])


def test_the_compiler_ends_when_the_command_is_killed(tmp_path):
    Path("desk").mkdir()
    os.mkfifo("desk/fifo")
    Path("desk/waits.c").write_text(WAITING["waits.c"])
    with subprocess.Popen([CUTAWAY, "run", "waits.c"], cwd="desk") as run, open("desk/fifo", "w"):
        run.send_signal(signal.SIGKILL)
        wait_until(lambda: not processes_in(tmp_path) and not os.listdir("tmp"))


def test_the_lab_bounds_its_compiler_too():
    os.mkfifo("fifo")
    Path("mine.c").write_text(WAITING["waits.c"] + STARTER.read_text())
    result = cutaway("lab", "--compile-timeout", "0.5", "mine.c")
    assert result.returncode == 125 and "stopped after 0.5 seconds" in result.stderr


def test_a_flood_of_warnings_is_cut_and_the_program_runs():
    Path("noisy.c").write_text(f"#warning {'x' * 300}\n" * 3000 + "int main(void) { return 7; }\n")
    result = cutaway("run", "noisy.c")
    assert result.returncode == 7 and result.stderr.endswith("are left out.]\n")
    assert len(result.stderr) < 1_100_000
