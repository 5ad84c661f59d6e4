"""--schedule: the seed alone decides the run."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from debug.driving import debug

from support import c_program, cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

RACE = Path(__file__).parent / "programs/race.c"


def output(seed, *words, **settings):
    result = cutaway("run", "--schedule", seed, *words, **settings)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_lost_update_shows_within_a_few_seeds():
    outputs = [output(seed, RACE) for seed in range(4)]
    assert len(set(outputs)) == 4
    assert any(int(text.split()[-2]) < 3000 for text in outputs)


def test_runs_that_crowd_each_other_are_the_same():
    def run(options):
        return output(5, *options, RACE.with_name("busy_family.c"), input="x" * 60)

    with ThreadPoolExecutor(4) as pool:  # the logs change what the kernel does, and only that
        outputs = list(pool.map(run, [[], [], ["--syscalls"], ["--faults"]]))
    assert len(set(outputs)) == 1
    assert set(outputs[0].split()[0]) == set("abc")


@pytest.mark.parametrize("commands", [
    ["break add", "continue", "continue", "continue"],
    ["tbreak add", "continue", "next 30", "stepi 20", "thread apply all backtrace"],
    ["watch counter if counter == 200", "continue", "delete"],
], ids=["breakpoints", "steps", "watchpoint"])
def test_the_debugger_sees_the_same_run(commands):
    last = debug(RACE, *commands, "continue", options=["--schedule", "1"])[-1]
    assert re.findall(r"^\d+ \w{8}$", last, re.MULTILINE) == output(1, RACE).splitlines()[-1:]


def test_the_checking_kernel_finds_no_leak():
    assert len(output(1, "--check-kernel", RACE).splitlines()) == 4


def test_time_passes_in_a_loop_and_in_a_sleep():
    program = c_program("signal(SIGALRM, _exit); usleep(20000); ualarm(20000, 0); for (;;);")
    assert run_with_json(".", "--schedule", 1, program).returncode == 14
