"""In CI every tool is there, so a test that is skipped has failed."""

import os
import re
import signal

import pytest

# A shell starts a background job with SIGINT ignored, which the tested commands would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    _fail_if_skipped((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    _fail_if_skipped((yield).get_result())


@pytest.fixture(autouse=True)
def optional_parts(request):
    """A test with Pascal or iso in its name needs their tools."""
    from support import need_grub, need_pascal
    words = re.findall("[a-z]+", request.node.name.lower())
    if "pascal" in words and "without" not in words:
        need_pascal()
    if "iso" in words:
        need_grub()


@pytest.fixture
def in_own_directory(tmp_path, monkeypatch):
    """Runs a test in an empty directory, and checks that it leaves no temporary file behind."""
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(temporary))
    yield
    assert list(temporary.iterdir()) == []
