"""Ways to drive `cutaway debug`: as a script, as a person at a terminal, and as an IDE."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import contextmanager
from pathlib import Path

from dialogue import Dialogue
from support import CUTAWAY, PATIENCE, skip_if_gdb_lacks_xml_for

PROGRAMS = Path(__file__).parent / "programs"
BEHAVIOURS = PROGRAMS / "behaviours.c"
LIST = PROGRAMS / "list.c"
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
