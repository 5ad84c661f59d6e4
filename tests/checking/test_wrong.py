"""Each wrong program gets its cause, on a line whose comment says BLAME and that cause."""

import re
from pathlib import Path

import pytest

from support import run_with_json

WRONG = Path(__file__).parent / "wrong"
SOURCES = sorted(path for path in WRONG.iterdir() if not path.name.endswith(".main.c"))
# These also crash in a plain run, so they are kept with the crashes.
SOURCES += sorted(path for path in WRONG.parents[1].glob("crashes/mistakes/*")
                  if b"BLAME" in path.read_bytes())


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_mistake(tmp_path, source):
    blamed = {(match[1], number) for number, line in enumerate(source.read_text().split("\n"), 1)
              if (match := re.search(r"BLAME ([\w-]+)", line))}
    result = run_with_json(tmp_path, "--check", source, *WRONG.glob(f"{source.stem}.main.c"))
    fault = result.report["fault"]
    print(result.stderr)
    if fault is None:
        found = {("leak", leak["line"]) for leak in result.report["leaks"]}
        assert (result.returncode, found) == (0, blamed)
        return
    assert (fault["cause"], fault["line"]) in blamed and fault["file"] == str(source)
    assert (result.returncode, result.report["outcome"]) == (134, "signal")
    report = result.stderr[result.stderr.index("Stopped by --check"):]
    assert len(report.splitlines()) <= 41 and max(map(len, report.splitlines())) <= 100
    assert not re.search("__check|__asan|__ubsan|[sS]anitizer|not be examined", report)
