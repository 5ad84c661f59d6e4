"""A person at a terminal: typing to the program and to GDB, Ctrl-C, and ways of leaving."""

import os
import signal
import termios

import pytest

from debug.driving import BEHAVIOURS, PROGRAMS, on_pipes, on_terminal
from dialogue import PROMPT
from support import CUTAWAY, PATIENCE, cutaway, processes_in, wait_until

EVENTS = PROGRAMS / "events.c"
CONTROL_C, CONTROL_D = "\x03", "\x04"


def interrupt(dialogue):
    dialogue.type(CONTROL_C)
    assert "Program received signal SIGINT" in dialogue.expect(PROMPT)


def test_the_keyboard_goes_to_whoever_is_running(tmp_path):
    with on_terminal(tmp_path, CUTAWAY, "debug", BEHAVIOURS, "--", "greet") as person:
        assert "help frames" in person.expect(PROMPT)
        person.ask("continue", until="name? ")
        person.ask("Ada", until="hello, Ada")
        interrupt(person)
        # The program is still waiting to read, and must not be given these.
        assert "in greets" in person.ask("backtrace")
        assert "caller ran" in person.ask('call shared("caller")')
        person.ask("continue", until="Continuing.")
        person.ask("Grace", until="hello, Grace")
        person.type(CONTROL_D)
        assert "no more names" in person.expect(PROMPT)
        person.type("quit\n")
        assert person.process.wait(PATIENCE) == 0


def test_ctrl_c_stops_every_kind_of_loop(tmp_path):
    with on_terminal(tmp_path, CUTAWAY, "debug", EVENTS, "--", "loop") as person:
        person.expect(PROMPT)
        person.ask("continue", until="looping")
        interrupt(person)
        person.type(CONTROL_C)
        assert "Quit" in person.expect(PROMPT)
        person.ask("break round_done if rounds < 0")
        for _ in range(5):
            person.ask("continue", until="Continuing.\n")
            person.type(CONTROL_C)
            person.expect(PROMPT)
        assert "in main" in person.ask("backtrace")


def test_the_program_keeps_its_terminal_settings_to_itself(tmp_path):
    with on_terminal(tmp_path, CUTAWAY, "debug", EVENTS, "--", "keys") as person:
        person.expect(PROMPT)
        person.ask("break round_done")
        person.ask("continue")
        assert "print 6 * 7\n$1 = 42" in person.ask("print 6 * 7")  # echoed
        person.ask("continue", until="press a key")
        person.type("x")
        assert "key x" in person.expect(PROMPT)


def test_redirected_input_is_the_programs_and_the_terminal_gdbs(tmp_path):
    script = 'echo Ada | "$0" debug "$1" -- greet'
    with on_terminal(tmp_path, "sh", "-c", script, CUTAWAY, BEHAVIOURS) as person:
        person.expect(PROMPT)
        assert "hello, Ada\nno more names" in person.ask("continue")
        person.type("quit\n")
        assert person.process.wait(PATIENCE) == 0


def test_a_script_pipes_commands_and_interrupts_by_signal():
    with on_pipes(CUTAWAY, "debug", BEHAVIOURS, "--", "spin") as script:
        script.expect(PROMPT)
        script.ask("continue", until="spinner ran")
        script.process.send_signal(signal.SIGINT)
        assert "Program received signal SIGINT" in script.expect(PROMPT)
        script.process.stdin.close()
        assert script.process.wait(PATIENCE) == 0


def quit_at_prompt(person):
    interrupt(person)
    person.ask("quit", until="(y or n)")
    person.type("y\n")


def kill_gdb(person):
    interrupt(person)
    person.type("python import os; os.kill(os.getpid(), 9)\n")


@pytest.mark.parametrize("options, leave", [
    ([], quit_at_prompt),
    ([], kill_gdb),
    ([], lambda person: person.process.send_signal(signal.SIGHUP)),
    ([], lambda person: person.process.kill()),
    (["--kernel"], quit_at_prompt),
], ids=["quit", "gdb-killed", "hang-up", "killed", "kernel"])
def test_nothing_is_left_behind(tmp_path, options, leave):
    with on_terminal(tmp_path, CUTAWAY, "debug", *options, BEHAVIOURS, "--", "spin") as person:
        person.expect(PROMPT)
        person.ask("continue", until="spinner ran")
        assert processes_in(tmp_path)
        leave(person)
        if person.process.wait(PATIENCE) == -signal.SIGKILL:
            wait_until(lambda: not processes_in(tmp_path))
        assert not processes_in(tmp_path)
        wait_until(lambda: not [name for name in os.listdir(tmp_path) if "cutaway-" in name])
        assert termios.tcgetattr(person.reader)[3] & termios.ECHO


def test_a_timeout_ends_the_session():
    result = cutaway("debug", "--timeout", "2", "--batch", "--ex", "continue", BEHAVIOURS,
                     "--", "spin")
    assert result.returncode == 124


@pytest.mark.parametrize("words, complaint", [
    ([], "name a program"),
    (["--listen", "0", "--batch", BEHAVIOURS], "--listen starts none"),
    (["--listen", "99999", BEHAVIOURS], "up to 65535"),
    (["--listen", BEHAVIOURS, BEHAVIOURS], "already exists"),
    (["-o", BEHAVIOURS, BEHAVIOURS], "would be overwritten"),
])
def test_mistakes_are_named(words, complaint):
    result = cutaway("debug", *words)
    assert result.returncode == 125 and complaint in result.stderr
