"""What tests of the cutaway command share."""

import json
import os
import subprocess
import time
from pathlib import Path

from cutaway.paths import ROOT

CUTAWAY = ROOT / "cutaway"
PATIENCE = 300  # seconds; only a hang comes near it


def cutaway(*words, input=b"", **settings):
    """Runs the command. Its streams come back as text, unless text=False."""
    as_text = settings.pop("text", True)
    result = subprocess.run(
        [CUTAWAY, *map(str, words)], input=input.encode() if isinstance(input, str) else input,
        capture_output=True, timeout=PATIENCE, **settings)
    if as_text:
        result.stdout = result.stdout.decode(errors="replace")
    result.stderr = result.stderr.decode(errors="replace")
    return result


def run_with_json(directory, *words, **settings):
    """`cutaway run --json`; the result's .report is that JSON."""
    path = Path(directory) / "report.json"
    result = cutaway("run", "--json", path, *words, **settings)
    result.report = json.loads(path.read_text())
    return result


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def processes_in(directory):
    """The ids of the processes at work under DIRECTORY, as a run's QEMU is under its TMPDIR."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(entry / "cwd").startswith(f"{directory}/"):
                found.append(int(entry.name))
        except OSError:
            pass
    return found
