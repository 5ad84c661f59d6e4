"""The site's engine in a real browser, without the page; and the desktop's run to compare it with."""

import fcntl
import functools
import json
import os
import pty
import struct
import subprocess
import termios
import tty
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from cutaway.base.paths import BUILD, ROOT
from support import CUTAWAY, PATIENCE
from tracing.browser import chromium, serving

SITE = BUILD / "site"
DRIVER = Path(__file__).parent / "site" / "driver.js"
ROWS, COLUMNS = 24, 80


@functools.cache
def built_site():
    """Once for each process, and one process at a time."""
    if subprocess.run(["sh", "-c", "command -v npm"], capture_output=True).returncode:
        pytest.skip("npm is not installed")
    with (BUILD / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["make", "-s", "site"], cwd=ROOT, check=True, timeout=3 * PATIENCE)
    return SITE


@functools.cache
def _engine_script():
    return subprocess.check_output(
        ["node_modules/.bin/esbuild", "src/engine/engine.ts", "--bundle", "--global-name=bundled"],
        cwd=ROOT / "site", text=True)


def request(*paths, files=(), **settings):
    """FILES maps further names to their text."""
    texts = {Path(path).name: Path(path).read_text() for path in paths} | dict(files)
    return {"files": [{"name": name, "text": text} for name, text in texts.items()],
            "arguments": [], "input": "", "check": False, "heap": "glibc", "trace": None,
            "rows": ROWS, "columns": COLUMNS, **settings}


class Engine:
    """Each result has the fields of RunResult or `failure` and `message`, and also `output`,
    `stages`, `diagnostics`, `text` and `seconds`."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.restart()

    def restart(self):
        self.browser.get(self.url + "licences.html")
        self.browser.execute_script(_engine_script() + DRIVER.read_text())

    def call(self, method, *arguments, replies=()):
        """REPLIES are pairs: once the output has the first, the second is typed. In place of the
        first may stand a stage; in place of the second, None presses Stop."""
        return SimpleNamespace(**{"failure": None, **json.loads(self.browser.execute_async_script(
            "window.drive(...arguments)", method, arguments, replies))})

    def lesson(self, name, **settings):
        return self.call("lesson", name, **settings)

    def run(self, *paths, replies=(), **settings):
        return self.call("run", request(*paths, **settings), replies=replies)


@contextmanager
def engine_in(start_browser=chromium, site=None):
    """The site is served below the server's root, as on most hosts."""
    site = site or built_site()
    with serving(site.parent) as server, start_browser() as browser:
        engine = Engine(browser, f"http://127.0.0.1:{server.server_port}/{site.name}/")
        engine.server = server
        yield engine


def on_desktop(directory, *words, input="", command="run"):
    """`cutaway run --json` in DIRECTORY. Its output goes to a terminal, as in the browser, since
    that decides how glibc buffers it. `screen` has all that the terminal got."""
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    report, screen = Path(directory, "desktop.json"), b""
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([CUTAWAY, command, "--json", report, *words], cwd=directory,
                          stdin=subprocess.PIPE, stdout=theirs, stderr=theirs,
                          env=environment) as process, open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        process.stdin.write(input.encode())
        process.stdin.close()
        try:
            while piece := terminal.read(1 << 16):
                screen += piece
        except OSError:  # it has ended
            pass
    return SimpleNamespace(screen=screen.decode(errors="replace"),
                           outcome=json.loads(report.read_text()))
