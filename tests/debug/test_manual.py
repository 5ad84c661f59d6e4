"""The sessions of docs/debugging.md print what it shows."""

import re
import shlex

import pytest

from cutaway.base.paths import ROOT
from debug.driving import PROGRAMS, debug

TEXT = (ROOT / "docs" / "debugging.md").read_text()
TRANSCRIPT = "".join(re.findall(r"```console\n(.*?)```", TEXT, re.DOTALL))
SESSIONS = re.split(r"^\$ cutaway debug ", TRANSCRIPT, flags=re.MULTILINE)[1:]

# What changes with the versions of gcc and glibc, and with edits to the kernel.
VARIES = re.compile(r"0x[0-9a-f]+|^#\d+|\d+ of \d+|[\d.]+ [KM]B|"
                    r"(?<=entry )\d+|(?<=index )\d+|kernel/\S+:\d+")


def essence(text):
    """GDB gives a frame's address unless it is at the start of a line, which gcc decides."""
    text = re.sub(r"(?m)^(#\d+) +0x\w+ in", r"\1", text)
    # main saves whatever glibc had in ebp.
    lines = re.sub(r"(?m)(saved ebp) +(0|0x\w+(  (?!main's frame).*)?)$", r"\1", text).splitlines()
    return [" ".join(VARIES.sub("N", line).split()) for line in lines if line]


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session.split("\n")[0])
def test_session(session):
    steps = [each.split("\n", 1) for each in re.split(r"^\(gdb\) ", session, flags=re.MULTILINE)]
    words = shlex.split(steps[0][0])
    cut = words.index("--") if "--" in words else len(words)
    answers = debug(None, *(command for command, _ in steps[1:]), options=words[:cut],
                    arguments=words[cut + 1:], cwd=PROGRAMS)
    for (command, shown), answer in zip(steps, answers, strict=True):
        assert not re.search("Undefined command|not defined|not being run", answer), command
        printed = iter(essence(answer))
        assert [line for line in essence(shown) if line not in printed] == [], command
