"""No false alarms: a right program gives the same output and status as without --check."""

from pathlib import Path

import pytest

from cutaway.toolchain import catalog
from support import cutaway, run_with_json

RIGHT = Path(__file__).parent / "right"
ERRING = ("wild", "dangling", "overflow")  # on purpose


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
@pytest.mark.parametrize("source", sorted(RIGHT.iterdir()), ids=lambda path: path.stem)
def test_right_program(tmp_path, source, linking):
    switching = ["--schedule=1"] * ("thread" in source.name)  # far more often than the timer does
    plain = cutaway("run", source)
    checked = run_with_json(tmp_path, "--check", *linking, *switching, source)
    assert plain.stdout and plain.returncode < 100
    assert (checked.returncode, checked.stdout) == (plain.returncode, plain.stdout), checked.stderr
    assert checked.report["leaks"] == [] and "check_warnings" not in checked.report


@pytest.mark.parametrize("lesson", [each for each in catalog.lessons() if each.name not in ERRING],
                         ids=lambda each: each.name)
def test_lesson(lesson):
    """Lessons print addresses, which --check changes."""
    result = cutaway("run", "--check", lesson.name)
    assert result.returncode == lesson.intended_status, result.stderr
    assert "Stopped by" not in result.stderr and "not be examined" not in result.stderr
