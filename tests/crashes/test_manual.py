"""What the README and the pages on crashes and running show is what happens."""

import os
import re
import subprocess
from pathlib import Path
from typing import get_args

import pytest

from cutaway.base.paths import BUILD, ROOT
from cutaway.model.crash.data import Cause
from support import PATIENCE, c_program, cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")


def page(name):
    return (ROOT / name).read_text()


def shown_and_real(name):
    """The page's first report, and what its command prints. Addresses depend on glibc."""
    shown = re.search(r"\$ \./cutaway (run .*?)\n(.*?)```", page(name), re.DOTALL)
    return [re.sub("0x(08|bf)[0-9a-f]{6}", "ADDRESS", text)
            for text in (shown[2], cutaway(*shown[1].split(), cwd=ROOT).stderr)]


def test_the_readmes_report_is_real():
    shown, real = shown_and_real("README.md")
    assert shown == real
    excerpt = re.search(r"(?s)```text\n(.*?)```", page("docs/crashes.md"))[1]
    assert excerpt in page("README.md")


def test_the_report_of_check_is_real():
    shown, real = shown_and_real("docs/checking.md")
    assert shown in real


def test_the_example_of_the_serial_log():
    c_program("return *(volatile int *)0;", "crashes.c")
    Path("build").symlink_to(BUILD)

    examples = re.findall(r"(?s)```sh\n(.*?)```\n\n```text\n(.*?)```", page("docs/running.md"))
    assert len(examples) == 1
    for script, output in examples:
        result = subprocess.run(["sh", "-c", script], stdin=subprocess.DEVNULL, text=True,
                                capture_output=True, timeout=PATIENCE,
                                env={**os.environ, "PATH": f"{ROOT}:{os.environ['PATH']}"})
        assert result.stdout == output, result.stderr


def test_every_json_field_and_cause_is_listed(tmp_path):
    report = run_with_json(tmp_path, c_program("abort();")).report
    assert [key for key in [*report, *report["fault"]]
            if f"`{key}`" not in page("docs/running.md")] == []
    assert [cause for cause in get_args(Cause)
            if f"`{cause}`" not in page("docs/crashes.md")] == []
