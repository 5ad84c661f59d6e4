"""`cutaway run` on a terminal."""

import json
import os
import pty
import select
import subprocess
import termios
from pathlib import Path

import pytest

from support import CUTAWAY, PATIENCE, c_program

pytestmark = pytest.mark.usefixtures("in_own_directory")


class Terminal:
    def __init__(self, *words, **environment):
        self.keyboard, self.device = pty.openpty()
        self.screen = ""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", CUTAWAY, "run", *words], stdin=self.device, stdout=self.device,
            stderr=self.device, env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})

    def await_text(self, text):
        while text not in self.screen:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], self.screen
            self.screen += os.read(self.keyboard, 9999).decode(errors="replace")

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def status(self):
        return self.process.wait(PATIENCE)


def test_prompt_comes_first_and_lines_can_be_edited():
    terminal = Terminal(c_program(
        'char name[20]; printf("%d name? ", isatty(0) + isatty(1) + isatty(2));'
        'scanf("%19s", name); printf("hello, %s!\\n", name); while (getchar() != EOF); return 4;'))
    terminal.await_text("3 name? ")
    terminal.type("Adx\x7fa\n")
    terminal.await_text("hello, Ada!\r\n")
    terminal.type("\x04")
    assert terminal.status() == 4


@pytest.mark.parametrize("code, doing",
                         [("getchar();", "waiting for input"), ("for (;;);", "running")])
def test_ctrl_c_says_where_the_program_was(code, doing):
    # The child speaks once its parent has had ample time to get there.
    terminal = Terminal("--json", "report.json", c_program(
        f'if (!fork()) return usleep(500000), puts("ready");\n{code}'))
    terminal.await_text("ready")
    terminal.type("\x03")
    terminal.await_text(f" was {doing} when")
    assert terminal.status() == 130
    report = json.loads(Path("report.json").read_text())
    assert (report["outcome"], report["fault"]["cause"]) == ("interrupted", "killed")
    assert report["fault"]["line"] == 3


def test_a_program_may_catch_ctrl_c():
    terminal = Terminal(c_program('signal(SIGINT, _exit); puts("ready"); pause();'))
    terminal.await_text("ready")
    terminal.type("\x03")
    assert terminal.status() == 2


def test_raw_mode_works_and_is_undone_after_a_crash():
    terminal = Terminal(c_program(
        'struct termios t; tcgetattr(0, &t); cfmakeraw(&t); tcsetattr(0, TCSANOW, &t);'
        'puts("ready"); printf("<%c>\\n", getchar()); abort();'), NO_COLOR="1")
    terminal.await_text("ready")
    terminal.type("k")
    terminal.await_text("<k>")
    terminal.await_text("called abort.\r\n")
    assert terminal.status() == 134
    assert termios.tcgetattr(terminal.device)[3] & termios.ICANON


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_obeys_no_color(no_color):
    terminal = Terminal(c_program("int unused; return *(volatile int *)0;"), NO_COLOR=no_color)
    terminal.await_text("Try:")
    assert ("\x1b[" in terminal.screen) == (not no_color)
    assert terminal.status() == 139


TERMIOS2 = """\
#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <stdio.h>
int ioctl(int, unsigned long, ...);
int main(void) {
    struct termios2 t;
    if (ioctl(0, TCGETS2, &t)) return 1;
    printf("[%d %d %x] ", t.c_ispeed, t.c_ospeed, t.c_lflag);
    t.c_cflag = (t.c_cflag & ~CBAUD) | B230400;
    t.c_lflag &= ~ICANON;
    if (ioctl(0, TCSETSW2, &t) || ioctl(0, TCGETS2, &t)) return 2;
    printf("[%d %d %x]\\n", t.c_ispeed, t.c_ospeed, t.c_lflag);
    return getchar();
}
"""


def test_the_requests_that_glibc_makes_from_2_42_on():
    Path("wide.c").write_text(TERMIOS2)
    terminal = Terminal("wide.c")
    terminal.await_text("]\r\n")
    modes = termios.tcgetattr(terminal.device)[3]
    assert f"[38400 38400 {modes | termios.ICANON:x}] [230400 230400 {modes:x}]" in terminal.screen
    terminal.type("*")  # with no Enter
    assert terminal.status() == ord("*")
