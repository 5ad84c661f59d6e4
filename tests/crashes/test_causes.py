"""Each mistake gets its cause, its line and its evidence, however the program is linked."""

import shutil
import signal

import pytest

from crashes import answers
from support import run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")


def marked_line(text, mark):
    return next((number for number, line in enumerate(text.split("\n"), 1)
                 if line.endswith(f" {mark}")), None)


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
@pytest.mark.parametrize("mistake", answers.ALL, ids=lambda each: each.source.stem)
def test_mistake(tmp_path, mistake, linking):
    source = mistake.source
    shutil.copy(source, source.name)
    result = run_with_json(tmp_path, *linking, *mistake.options, source.name, input=mistake.input)

    fault = result.report["fault"]
    status = mistake.status or 128 + signal.Signals[result.report["signal"]]
    assert (result.returncode, fault["cause"]) == (status, mistake.cause), result.stderr
    if line := marked_line(source.read_text(), "here"):
        assert (fault["file"], fault["line"]) == (source.name, line), result.stderr
    if line := marked_line(source.read_text(), "earlier"):
        assert [each["line"] for each in fault["related"]] == [line], result.stderr

    before, _, _ = result.stderr.partition(fault["message"][:20])  # gcc's and glibc's own words
    report = result.stderr[before.rfind("\n") + 1:]
    assert len(report.splitlines()) <= 41 and max(map(len, report.splitlines())) <= 100, report
    words = " ".join(report.split())
    assert [text for text in mistake.says if text not in words] == [], report
    assert mistake.never_says not in words


def test_every_program_has_an_answer():
    sources = {mistake.source for mistake in answers.ALL}
    assert sources == set(answers.ALL[0].source.parent.glob("[a-z]*"))
