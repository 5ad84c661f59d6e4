"""The site's engine in a real browser, without the page; and the desktop, to compare it with."""

import fcntl
import functools
import json
import os
import pty
import re
import shutil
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
HERE = Path(__file__).parent / "site"
ROWS, COLUMNS = 24, 80


def _make(target):
    """One process at a time."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    with (BUILD / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["make", "-s", target], cwd=ROOT, check=True, timeout=3 * PATIENCE)


@functools.cache
def built_site():
    _make("site")
    return SITE


def under_pyodide(code, *folders):
    """What CODE prints, under Node. It finds the package and FOLDERS in its own directory."""
    _make("site/node_modules/.package-lock.json")
    result = subprocess.run(
        ["node", HERE / "under_pyodide.js", ROOT / "site", code, ROOT / "tools/cutaway", *folders],
        capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr[-2000:]
    return result.stdout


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
        self.browser.execute_script(_engine_script() + (HERE / "driver.js").read_text())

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


def steady(screen):
    """Without colours, what is random by design, and what belongs to one emulator's RAM."""
    text = re.sub(r"\x1b\[[0-9;]*[mK]", "", screen).replace("\r\n", "\n")
    return re.sub(r"(?<=canary {9})0x\w+|(?<=/tmp/note-)\w+|(?<=frame )0x\w+|"
                  r"0x\w{5}(?=\w{3}  in a frame)|"
                  r"\d+(?= before, \d+ after)|(?<=before, )\d+(?= after)", "*", text)
