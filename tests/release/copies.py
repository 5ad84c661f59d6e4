"""Copies of the project, made and used as someone without this checkout would."""

import json
import os
import subprocess

from cutaway import VERSION
from cutaway.base.paths import ROOT
from support import PATIENCE

NAME = f"cutaway-{VERSION}"
CRASH = """\
#include <stdio.h>

static void store(int *target, int value)
{
    *target = value;
}

int main(void)
{
    char line[16];
    printf("got %s", fgets(line, sizeof line, stdin));
    fflush(stdout);
    store(NULL, 7);
}
"""


def succeed(*command, cwd=None, **variables):
    """Returns what COMMAND prints. It inherits nothing from the make that runs the tests."""
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("MAKE", "MFLAGS", "GIT_")) and name != "CC"}
    result = subprocess.run(command, cwd=cwd, env=environment | variables, text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, timeout=3 * PATIENCE)
    assert result.returncode == 0, result.stdout[-4000:]
    return result.stdout


def unpacked_source(directory):
    """Makes the source archive, and returns the tree that it unpacks to in DIRECTORY."""
    succeed("packaging/make-archive.sh", VERSION, directory, cwd=ROOT)
    succeed("tar", "xf", f"{NAME}.tar.gz", cwd=directory)
    return directory / NAME


def assert_does_the_main_job(cutaway, directory):
    (directory / "crash.c").write_text(CRASH)
    result = subprocess.run([cutaway, "run", "--json", "report.json", "crash.c"], cwd=directory,
                            input="this\n", capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout) == (139, "got this\n"), result.stderr
    assert "*target = value;" in result.stderr
    fault = json.loads((directory / "report.json").read_text())["fault"]
    assert (fault["cause"], fault["file"], fault["line"]) == ("null-pointer", "crash.c", 5)


def state_of(tree):
    """Changes if anything in TREE is written, made or removed."""
    return {path: path.lstat().st_mtime_ns for path in tree.rglob("*")}


def write_command(path, script):
    """Makes a shell script that stands in for a tool."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
