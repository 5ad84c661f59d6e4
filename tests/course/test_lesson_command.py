"""`cutaway lesson`, `make run`, and the pages that are made from the lessons' text."""

import os
import pty
import re
import subprocess
from contextlib import contextmanager

import pytest

from course.evidence import NAMES, output, rows, steady
from cutaway.base.paths import ROOT
from cutaway.course import manual, text
from cutaway.toolchain import catalog
from dialogue import Dialogue
from support import CUTAWAY, PATIENCE, cutaway

SHOW_FRAMES = ("paging", "libraries", "copy-on-write", "swapping")
LAST_PAUSE = "[Press Enter for the answer, and an exercise] "


def without_frames(printed):
    """Which frames of RAM a program gets depends on what ran before it."""
    return re.sub(r"(frame|at|=) +0x0[0-7]\w{6}|\d+ before, \d+ after|"
                  r"0x\w{5}(?=\w{3}  (in a frame|on the disk))", "*", printed)


def test_the_list_has_every_program_in_order():
    listing = cutaway("lesson")
    assert rows(r"^ +(\d+)  (\S+)", listing.stdout) == list(enumerate(NAMES, 1))
    programs = [path for path in catalog.PROGRAMS.iterdir() if path.suffix in catalog.SUFFIXES]
    assert sorted(NAMES) == sorted({path.stem for path in programs})
    assert listing.returncode == 0


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_prints_what_it_does_on_the_image(name, tmp_path):
    lesson = catalog.find(name)
    (tmp_path / name).write_text("a file of the same name is not the lesson")
    run = cutaway("lesson", name, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith(text.opening(lesson))
    assert text.closing(lesson, tmp_path) in run.stdout and "press Enter" not in run.stdout
    tidy = without_frames if name in SHOW_FRAMES else str
    assert tidy(steady(output(name))) in tidy(steady(run.stdout))
    said = re.sub(r".*ld(\.bfd)?: (warning: .* executable stack|NOTE).*\n", "", run.stderr)
    assert said.startswith("Segmentation fault") if lesson.ends else said == ""


def test_the_commands_that_it_suggests_for_a_copy_work(tmp_path):
    suggested = rows(r"^  ((?:cp|cutaway run) .*)", cutaway("lesson", "4", cwd=tmp_path).stdout)
    shell = subprocess.run(" && ".join(suggested), shell=True, cwd=tmp_path, capture_output=True,
                           text=True, env={**os.environ, "PATH": f"{ROOT}:{os.environ['PATH']}"})
    assert (shell.returncode, shell.stdout) == (0, output(NAMES[3]))


def test_a_reader_that_stops_early_gets_no_complaint():
    shell = subprocess.run(["sh", "-c", '"$0" lesson layout | head -1', CUTAWAY],
                           capture_output=True, text=True, timeout=PATIENCE)
    assert shell.stdout.startswith("Lesson layout") and shell.stderr == ""


def test_run_takes_a_name_and_gives_the_programs_own_status():
    run = cutaway("run", "null")
    assert (run.returncode, run.stdout) == (139, output("null"))


@pytest.mark.parametrize("typed, nearest", [
    ("frame", "frames"), ("Pascal", "pascal"), ("freelist", "free-list"), ("links", "access-links"),
    ("user/lessons/vla.c", "vla"), ("0", ""), ("", ""), ("堆\n栈", ""),
])
def test_a_wrong_name_gets_the_nearest(typed, nearest):
    run = cutaway("lesson", typed)
    assert (run.returncode, run.stdout) == (125, "")
    assert re.fullmatch(rf"cutaway: there is no lesson .*nearest: {nearest}.*\n", run.stderr)


@contextmanager
def on_a_terminal(*command):
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, cwd=ROOT, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            yield Dialogue(process, ours, ours)
            assert process.wait(PATIENCE) == 0
        finally:
            process.terminate()
            os.close(ours)


def screens_of_the_run(dialogue):
    """Presses Enter for each further screen, until the lesson offers its answer."""
    screens = []
    while True:
        screens.append(dialogue.expect("[More: press Enter] ", LAST_PAUSE))
        if screens[-1].endswith(LAST_PAUSE):
            return screens
        dialogue.type("\n")


@pytest.mark.parametrize("typed, verdict", [
    ("B)", "You chose b, and that is right."), ("a", "You chose a, but the right choice is b."),
    ("", "\x1b[K\nThe question was")])
def test_on_a_terminal_the_prediction_is_checked(typed, verdict):
    question = "Type a, b or c, then press Enter"
    with on_a_terminal(CUTAWAY, "lesson", "null") as dialogue:
        assert "b) At address 4" in dialogue.expect(question)
        assert "== 1." not in dialogue.ask("at 4", question)
        dialogue.type(typed + "\n")
        after = "".join(screens_of_the_run(dialogue))
        after += dialogue.ask("", "Next: cutaway lesson wild")
        order = ["== 1.", "Segmentation fault", "as intended", "Answer:", "Exercise:"]
        assert sorted(order, key=after.index) == order
        assert verdict in after


def test_on_a_terminal_no_picture_scrolls_away(monkeypatch):
    monkeypatch.setenv("LINES", "30")
    with on_a_terminal(CUTAWAY, "lesson", "frames") as dialogue:
        dialogue.expect("to run the program: ")
        dialogue.type("a\n")
        screens = screens_of_the_run(dialogue)
        dialogue.ask("", "Next:")
    assert max(screen.count("\n") for screen in screens) <= 30
    for paragraph in output("frames").split("\n\n"):
        assert any(paragraph.strip() in screen for screen in screens)


def test_make_run_on_a_terminal_opens_the_menu():
    with on_a_terminal("make", "run") as dialogue:
        def converse(typed, awaited):
            dialogue.type(typed)
            return dialogue.expect(awaited)

        assert "activation records" in dialogue.expect("Choice:")
        assert "Lesson padding" in converse("padding\r", "to run the program")
        assert "20 bytes" in converse("\r", "More: press Enter")
        assert "24 bytes" in converse("\r", "an exercise")
        converse("\r", "for the menu")
        converse("\r", "Choice:")
        converse("q\r", "cutaway: exit 0")


def test_make_run_without_one_plays_the_first_lessons():
    run = subprocess.run(["make", "run"], cwd=ROOT, input="", capture_output=True, text=True,
                         timeout=PATIENCE)
    assert rows(r"^Lesson (\S+):", run.stdout) == ["layout", "null", "frames", "brk"]
    assert run.stdout.endswith("4 of 4 went as intended.\ncutaway: exit 0\n")
    assert run.returncode == 0


def test_pictures_of_frames_refuse_optimised_code():
    run = cutaway("run", "--cflags", "-O2", "frames")
    assert run.returncode == 125 and "this needs -O0" in run.stderr


def test_each_text_fits_the_screen():
    for lesson in catalog.lessons():
        assert len(lesson.title) <= 19 and len(lesson.name) <= 15 and len(lesson.choices) >= 2
        for lines in text.opening(lesson).splitlines(), text.closing(lesson).splitlines():
            assert len(lines) <= 23 and max(map(len, lines)) <= 80


def test_the_pages_are_up_to_date():
    for name, contents in manual.pages().items():
        assert (ROOT / name).read_text() == contents, "run `make course-docs`"


def test_the_answers_stand_apart():
    course = " ".join(manual.pages()["docs/course.md"].split())
    for lesson in catalog.lessons():
        assert lesson.answer not in course and lesson.outcome not in course
        assert lesson.answer.replace("`", "") not in " ".join(text.closing(lesson).split())
