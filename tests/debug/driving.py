"""Ways to drive `cutaway debug`: as a script, as a person at a terminal, and as an IDE."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import contextmanager
from pathlib import Path

from support import CUTAWAY, PATIENCE, skip_if_gdb_lacks_xml_for

PROGRAMS = Path(__file__).parent / "programs"
BEHAVIOURS = PROGRAMS / "behaviours.c"
LIST = PROGRAMS / "list.c"
PROMPT = "(gdb) "
MARK = "<<next command>>\n"


def debug(source, *commands, options=(), arguments=(), **settings):
    """Runs COMMANDS in batch mode. Gives what was printed before the first, and then by each."""
    skip_if_gdb_lacks_xml_for(*options, *commands)
    words = [word for each in commands for word in ("--ex", f"echo {MARK[:-1]}\\n", "--ex", each)]
    settings = settings if "stdin" in settings else {"input": "", **settings}
    result = subprocess.run(
        [CUTAWAY, "debug", "--batch", *options, *words, *filter(None, [source]), "--", *arguments],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=PATIENCE, **settings)
    print(result.stdout)
    assert not re.search("Traceback|Python Exception|internal-error", result.stdout)
    assert result.returncode in (0, 1)
    return result.stdout.split(MARK)


def line_of(source, text):
    (number,) = [n for n, line in enumerate(source.read_text().splitlines(), 1) if text in line]
    return number


class Dialogue:
    def __init__(self, process, reader, writer):
        self.process = process
        self.reader, self._writer = reader, writer
        self._unread = ""

    def type(self, text):
        os.write(self._writer, text.encode())

    def expect(self, text):
        """Gives all that is printed up to and including TEXT."""
        deadline = time.monotonic() + PATIENCE
        while text not in self._unread:
            is_ready = select.select([self.reader], [], [], max(deadline - time.monotonic(), 0))[0]
            data = os.read(self.reader, 65536) if is_ready else b""
            assert data, f"no {text!r} in {self._unread!r}"
            self._unread += data.decode(errors="replace").replace("\r", "")
        before, _, self._unread = self._unread.partition(text)
        print(before + text, end="")
        return before + text

    def ask(self, command, until=PROMPT):
        self.type(command + "\n")
        return self.expect(until)


@contextmanager
def running(command, **settings):
    skip_if_gdb_lacks_xml_for(*command)
    with subprocess.Popen(list(map(str, command)), **settings) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def on_pipes(*command, **settings):
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                 **settings) as process:
        yield Dialogue(process, process.stdout.fileno(), process.stdin.fileno())


@contextmanager
def on_terminal(home, *command):
    """HOME also holds the temporary files."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 1000, 200, 0, 0))
    environment = {**os.environ, "TERM": "dumb", "HOME": str(home), "TMPDIR": str(home)}
    try:
        with running(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs,
                     env=environment) as process:
            yield Dialogue(process, ours, ours)
    finally:
        os.close(ours)
        os.close(theirs)
