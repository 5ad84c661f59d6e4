"""The man page against `--help`, and completion as it happens when Tab is pressed in a shell."""

import os
import pty
import re
import select
import subprocess
import sys

import pytest

from cutaway.base.paths import ROOT
from cutaway.commands.cli import COMMANDS
from release.copies import succeed, write_command
from support import PATIENCE, cutaway

SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], "source ./_cutaway"),
    "zsh": (["zsh", "--no-rcs"], "fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
}


def described(form):
    return succeed(sys.executable, "-m", "describe", form, PYTHONPATH=str(ROOT / "tools"))


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@pytest.fixture(scope="module")
def options():
    return {name: options_in(cutaway(name, "--help").stdout) for name in COMMANDS}


def test_the_man_page_has_every_option_of_every_command(options, tmp_path):
    (tmp_path / "cutaway.1").write_text(described("man"))
    page = succeed("man", "--warnings", "--local-file", tmp_path / "cutaway.1", MANWIDTH="200",
                   LC_ALL="C.UTF-8")
    assert page.startswith("CUTAWAY(1)") and "troff:" not in page
    sections = dict(re.findall(r"^   cutaway (\w+)\n(.*?)(?=^ {0,3}\S)", page, re.M | re.S))
    assert list(sections) == list(COMMANDS)
    for name, section in sections.items():
        inherited = options["run"] if "the options of cutaway run" in section else set()
        assert options_in(section) | inherited == options[name]


@pytest.fixture(scope="module", params=SHELLS)
def complete(request, tmp_path_factory):
    """Types a command line at a real prompt, and returns the arguments that it came to."""
    directory = tmp_path_factory.mktemp(request.param)
    command, loading = SHELLS[request.param]
    (directory / "_cutaway").write_text(described(request.param))
    (directory / "two words.c").touch()
    (directory / "iso").mkdir()
    write_command(directory / "bin" / "cutaway", "IFS='|'; echo \"<<$*>>\"")
    keyboard, terminal = pty.openpty()
    environment = {"PATH": f"{directory}/bin:/usr/bin:/bin", "HOME": str(directory),
                   "TERM": "vt100"}

    def enter(line):
        os.write(keyboard, line.encode() + b"\n")
        screen = b""
        while not (found := re.search(rb"<<(.*)>>.*ready> ", screen, re.DOTALL)):
            assert select.select([keyboard], [], [], PATIENCE)[0], screen
            screen += os.read(keyboard, 4096)
        return found[1].decode().split("|")

    with subprocess.Popen(command, cwd=directory, env=environment, stdin=terminal, stdout=terminal,
                          stderr=terminal, start_new_session=True) as shell:
        try:
            enter(f"PS1='ready> '; {loading}; cutaway")
            yield lambda words: enter(f"cutaway {words}")
        finally:
            shell.kill()
            os.close(keyboard)
            os.close(terminal)


@pytest.mark.parametrize("typed, completed", [
    ("le\t", ["lesson"]),
    ("is\t", ["iso"]),
    ("--v\t", ["--version"]),
    ("run --ser\t", ["run", "--serial-log"]),
    ("run --ker\t", ["run", "--ker"]),
    ("debug --ker\t", ["debug", "--kernel"]),
    ("iso null --an\t", ["iso", "null", "--and"]),
    ("run --heap fr\t", ["run", "--heap", "free-list"]),
    ("run --heap=fr\t", ["run", "--heap=free-list"]),
    ("run --mem tw\t", ["run", "--mem", "tw"]),
    ("run --static tw\t", ["run", "--static", "two words.c"]),
    ("run acc\t", ["run", "access-links"]),
    ("run null -- --ser\t", ["run", "null", "--", "--ser"]),
    ("lesson lay\t", ["lesson", "layout"]),
    ("lesson tw\t", ["lesson", "tw"]),
    ("lab --heap glibc-\t mer\t", ["lab", "--heap", "glibc-tuned", "merging"]),
])
def test_tab_completes(complete, typed, completed):
    assert complete(typed) == completed
