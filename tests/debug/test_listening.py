"""--listen, with a plain GDB, and with the machine interface as VS Code's configuration uses it."""

import json
import os
import re
import shlex
import socket
import subprocess
from contextlib import contextmanager

from cutaway.base.paths import ROOT
from cutaway.running.gdb_launch import gdb_program
from debug.driving import BEHAVIOURS, LIST, line_of, on_pipes
from support import CUTAWAY, PATIENCE, processes_in


@contextmanager
def listening(directory, *command):
    with on_pipes(*command, cwd=directory, env={**os.environ, "TMPDIR": str(directory)}) as server:
        server.greeting = server.expect("In another terminal:\n")
        server.address = re.search(r"GDB on (.*)\. In", server.greeting)[1]
        server.gdb_options = shlex.split(server.expect("\n"))[1:]
        yield server
        assert server.process.wait(PATIENCE) == 0
    assert not processes_in(directory)


def gdb(directory, options, *commands):
    words = [word for each in commands for word in ("-ex", each)]
    return subprocess.run([gdb_program(), "-nx", "-batch", *options, *words], cwd=directory,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          timeout=PATIENCE).stdout


def test_target_remote_is_all_that_a_plain_gdb_needs(tmp_path):
    with listening(tmp_path, CUTAWAY, "debug", "--listen", "0", LIST) as server:
        host, port = server.address.split(":")
        assert host == "127.0.0.1"
        with socket.create_connection((host, int(port))) as look:  # as a script that waits does
            look.shutdown(socket.SHUT_WR)
            assert look.recv(1) == b""
        seen = gdb(tmp_path, [], f"target remote {server.address}", "break total", "continue",
                   "print *list->next", "continue")
        assert "{value = 3, next = 0x0}" in seen and "exited normally" in seen
        server.expect("total 7")


def test_the_printed_command_works_and_quitting_ends_the_machine(tmp_path):
    with listening(tmp_path, CUTAWAY, "debug", "--listen", "my socket", LIST) as server:
        seen = gdb(tmp_path, server.gdb_options, "break push", "run", "frames 1")
        assert "main's list" in seen
    assert not (tmp_path / "my socket").exists()


class Ide:
    def __init__(self, dialogue):
        self._gdb = dialogue
        self._count = 0

    def ask(self, command):
        """Gives all up to the end of the result record."""
        self._count += 1
        answer = self._gdb.ask(f"{self._count}{command}", f"{self._count}^")
        result = self._gdb.expect("\n")
        assert not result.startswith("error"), result
        return answer + result

    def console(self, command):
        answer = self.ask(f"-interpreter-exec console {json.dumps(command)}")
        return "".join(map(json.loads, re.findall(r'^~(".*")$', answer, re.MULTILINE)))

    def next_stop(self):
        self._gdb.expect("*stopped")
        return self._gdb.expect("\n")

    def run(self, command):
        self.ask(command)
        return self.next_stop()


@contextmanager
def vs_code(directory, configuration_number, file, *arguments):
    """Does what .vscode/ says, but on a free port, and with the program kept in DIRECTORY."""
    def read(name):
        text = (ROOT / ".vscode" / name).read_text().replace("1234", "0")
        for variable, value in [("${workspaceFolder}/build/debugged", directory / "debugged"),
                                ("${workspaceFolder}", ROOT), ("${file}", file)]:
            text = text.replace(variable, json.dumps(str(value))[1:-1])
        return json.loads(text)

    launch = read("launch.json")["configurations"][configuration_number]
    (task,) = [each for each in read("tasks.json")["tasks"]
               if each["label"] == launch["preLaunchTask"]]
    with listening(directory, task["command"], *task["args"], "--", *arguments) as server, \
            on_pipes(gdb_program(), "-nx", "--interpreter=mi") as dialogue:
        assert re.search(task["problemMatcher"]["background"]["endsPattern"], server.greeting)
        assert launch["miDebuggerServerAddress"] == "127.0.0.1:0"
        ide = Ide(dialogue)
        ide.ask("-gdb-set mi-async on")
        for command in launch["setupCommands"]:
            ide.console(command["text"])
        ide.ask(f"-file-exec-and-symbols {json.dumps(launch['program'])}")
        ide.ask(f"-target-select remote {server.address}")
        yield ide, server
        dialogue.type("-gdb-exit\n")
        dialogue.process.wait(PATIENCE)


def test_an_ide_debugs_a_program(tmp_path):
    with vs_code(tmp_path, 0, BEHAVIOURS, "spin") as (ide, server):
        ide.ask("-break-insert -f main")
        assert 'func="main"' in ide.run("-exec-continue")
        assert 'reason="end-stepping-range"' in ide.run("-exec-next")
        assert r'\"spin\"' in ide.ask("-stack-list-variables --all-values")
        ide.ask("-exec-continue")
        server.expect("spinner ran")
        assert 'signal-name="SIGINT"' in ide.run("-exec-interrupt")
        frames = re.findall(r'func="(\w+)"', ide.ask("-stack-list-frames"))
        assert frames[-2:] == ["spins", "main"]
        ide.ask(f"-break-insert -t behaviours.c:{line_of(BEHAVIOURS, 'continue;')}")
        ide.run("-exec-continue")
        assert re.search(r"ebp-\d+ +spinning +1\n", ide.console("frames"))
        ide.ask("-var-create v * spinning")
        ide.ask("-var-assign v 0")
        assert 'exit-code="03"' in ide.run("-exec-continue")
        server.expect("did spin")


def test_an_ide_debugs_the_kernel(tmp_path):
    with vs_code(tmp_path, 1, LIST) as (ide, _):
        ide.ask("-break-insert -c requested sys_brk")  # malloc's first call to move the break
        assert 'func="sys_brk"' in ide.run("-exec-continue")
        frames = re.findall(r'func="(\w+)"', ide.ask("-stack-list-frames"))
        assert "trap" in frames and {"sbrk", "push", "main"} <= set(frames)
        assert "/home/list" in ide.console("vmmap")
