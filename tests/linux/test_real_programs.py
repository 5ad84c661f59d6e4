"""Debian's BusyBox, Lua, SQLite and Python each do a job, with the output that Linux gives."""

import os
import select
import subprocess
from functools import cache

import pytest

from linux import debian, harness

JOBS = {
    "busybox": ["/bin/sh", "/scripts/shell.sh"],
    "lua": ["/bin/lua", "/scripts/queens.lua"],
    "sqlite": ["/bin/sh", "-c", "sqlite3 -bail ledger.db < /scripts/ledger.sql"],
    "python": ["/usr/bin/python3", "-B", "/scripts/index.py"],
}
LAST_LINES = {"busybox": "1000", "lua": "false", "sqlite": "53", "python": "too large"}

WHERE_IS_THE_CURSOR = "\x1b[6n"  # the shell asks, unless our next keys have already come

# What to type, and what to wait for before typing more.
PROMPT = "% "
CONVERSATION = [
    ("echo hello | tr a-z A-Z\r", PROMPT),
    ("echo typoo\x7f\r", PROMPT),
    ("\x1b[A\r", "\n" + PROMPT),
    ("sh -c 'echo reading; exec cat' > /dev/tty\r", "\nreading\r\n"),
    ("wrong\x15one twp\x7fo three\x17four\r", "four\r\none two four\r\n"),
    ("no newline\x04", "no newlineno newline"),
    ("\x04", PROMPT),
    ("sh -c 'echo waiting; exec sleep 1000'\r", "\nwaiting\r\n"),
    ("\x03", PROMPT),
    ("echo $?\r", PROMPT),
    ("sh -c 'echo waiting; exec sleep 1000'\r", "\nwaiting\r\n"),
    ("\x1a", PROMPT),
    ("jobs\r", PROMPT),
    ("kill -9 %1; sleep 1; jobs\r", PROMPT),
    ("stty -echo; echo secret; read word; stty echo; echo \"<$word>.\"\r", "\nsecret\r\n"),
    ("hidden\r", PROMPT),
]


@cache
def results():
    files = debian.busybox() | debian.lua() | debian.sqlite() | debian.python()
    files |= {f"/scripts/{path.name}": path for path in sorted(harness.HERE.glob("jobs/*.*"))}
    archive = harness.initramfs(files, JOBS)
    on_linux = harness.run_on_linux(archive)
    return harness.run_on_cutaway(archive), on_linux


@pytest.mark.parametrize("job", JOBS)
def test_job(job):
    on_cutaway, on_linux = results()
    assert on_linux[job].output[-1] == LAST_LINES[job]
    harness.assert_same(on_cutaway[job], on_linux[job])


def read_until(console, ending):
    seen = b""
    while not seen.endswith(ending.encode()):
        ready, _, _ = select.select([console], [], [], harness.PATIENCE)
        byte = os.read(console.fileno(), 1) if ready else b""
        assert byte, f"waiting for {ending!r} after {seen!r}"
        seen += byte
    return seen.decode().replace(WHERE_IS_THE_CURSOR, "")


def converse(kernel, directory):
    command = harness.qemu_command(kernel, ["--exec", "/bin/sh"], icount=None)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, cwd=directory, **pipes) as machine:
        try:
            read_until(machine.stdout, "$ ")
            machine.stdin.write(b"PS1=$(printf '\\45 ')\r")
            read_until(machine.stdout, "\n" + PROMPT)
            transcript = []
            for keys, ending in CONVERSATION:
                machine.stdin.write(keys.encode())
                transcript.append(read_until(machine.stdout, ending))
            return transcript
        finally:
            machine.kill()


def test_interactive_shell(tmp_path):
    (tmp_path / "initrd").write_bytes(harness.initramfs(debian.busybox()))
    on_linux = converse(harness.linux(), tmp_path)
    assert "130" in on_linux[9] and "Stopped" in on_linux[12] and "<hidden>" in on_linux[15]
    assert converse(harness.cutaway(), tmp_path) == on_linux
