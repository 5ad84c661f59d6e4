"""build/cutaway.iso, booted through GRUB and typed at."""

import re
import struct

import pytest

from course.console import ROWS, Console
from course.evidence import HEX, INITRD, NAMES, figure, output, rows
from cutaway.base.paths import BUILD
from cutaway.course import menu
from cutaway.toolchain import catalog
from linux import harness
from support import cutaway, need_grub

MORE, PREDICT = "More: press Enter", "to run the program"
ANSWER, BACK = "an exercise", "for the menu"
PAUSES = [pause + " \033[0m" for pause in (MORE, PREDICT, ANSWER, BACK)]


@pytest.fixture
def console(tmp_path):
    need_grub()
    with Console(BUILD / "cutaway.iso", tmp_path) as booted:
        booted.expect("Choice:")
        yield booted


def screens_of_a_lesson(console, press_enter):
    """Presses Enter at each pause until the menu is back, and returns the screen at each."""
    screens = []
    while not screens or BACK not in screens[-1][1]:
        seen = console.expect(*PAUSES)
        screens.append(console.settled_screen(seen))
        press_enter()
    console.expect("Choice:")
    return [screen for screen, _ in screens]


def test_the_menu_shows_the_whole_course_in_order(console):
    screen, marked = console.screen("Choice:")
    assert screen[0].startswith("Cutaway") and marked.startswith("1 layout")
    console.press("up")
    console.expect("page 2 of 2")
    console.expect("Choice:")
    pages = [screen, console.screen(catalog.lessons()[-1].title)[0]]
    cells = [row[start:start + 40] for page in pages for start in (0, 40) for row in page]
    listed = [" ".join(cell.split()) for cell in cells if re.match(r" *\d+ ", cell)]
    lessons = catalog.lessons()
    assert listed == [f"{n} {lesson.name} {lesson.title}" for n, lesson in enumerate(lessons, 1)]
    console.press(*"q\n")
    assert console.expect("cutaway: exit 0") and console.qemu.wait() == 0


@pytest.mark.parametrize("way", ["keyboard", "serial"])
def test_arrows_typing_and_mistakes(console, way):
    arrows = {"up": "\033[A", "down": "\033[B", "right": "\033[C", "left": "\033OD"}

    def use(*keys):
        if way == "keyboard":
            console.press(*keys)
        else:
            console.send("".join({**arrows, "\n": "\r\n"}.get(key, key) for key in keys))

    for key, marked in [("down", 2), ("right", 17), ("left", 2), ("up", 1), ("up", len(NAMES))]:
        use(key)
        console.expect(f"\033[7m{marked:3} ")
    use(*"99\n")
    console.screen('There is no "99" on this menu.')
    use(*"vlx\ba\n")
    assert "Lesson vla" in console.expect(PREDICT)
    console.screen("Predict: A local variable is declared after")


@pytest.mark.parametrize("name, way", [("frames", "keyboard"), ("overflow", "serial")])
def test_no_line_scrolls_away_unread(console, name, way):
    def type_(text):
        return console.press(*text) if way == "keyboard" else console.send(text.replace("\n", "\r"))

    type_(name + "\n")
    screens = screens_of_a_lesson(console, lambda: type_("\n"))
    shown = {row for screen in screens for row in screen}
    assert len(output(name).splitlines()) > ROWS
    assert {line.rstrip() for line in output(name).splitlines()} <= shown
    assert any(row.startswith("Exercise:") for row in shown)
    if catalog.find(name).ends:
        assert any(row.startswith("cutaway: SIGSEGV in overflow") for row in shown)

    following = catalog.lessons()[catalog.lessons().index(catalog.find(name)) + 1]
    assert console.screen("Choice:")[1].split()[1] == following.name


@pytest.mark.parametrize("name", ["layout", "frames"])
def test_each_picture_is_whole_on_one_screen(console, name):
    console.send(name + "\r")
    screens = screens_of_a_lesson(console, lambda: console.send("\r"))
    for paragraph in output(name).split("\n\n"):
        lines = [line.rstrip() for line in paragraph.splitlines()][:ROWS - 1]
        assert any("\n".join(lines) in "\n".join(screen) for screen in screens)


@pytest.mark.parametrize("typed, verdict", [("c", "You chose c, and that is right."),
                                            ("xA\b\bA", "You chose a, but the right choice is c.")])
def test_a_prediction_is_typed_whole_and_checked(console, typed, verdict):
    console.send("padding\r")
    console.expect(PREDICT)
    console.send("about 16\r")
    assert "== 1." not in console.expect("about 16")
    console.send(typed + "\r")
    console.page_to(ANSWER)
    console.send("words\r")
    assert verdict in console.expect(BACK)
    console.send("\r")
    assert console.expect("Choice: \033[K")


def test_swapping_counts_the_same_at_each_run_from_the_menu(console):
    """The menu's own pages are swapped out too, and the disk stays in use afterwards."""
    counted = output("swapping").split("== 2.")[1].splitlines()[1:]
    for _ in range(2):
        console.send("swapping\r")
        screens = screens_of_a_lesson(console, lambda: console.send("\r"))
        assert {line.rstrip() for line in counted} <= {row for each in screens for row in each}


def test_ctrl_c_stops_a_lesson_and_not_the_menu(console):
    console.press(*"frames\n")
    console.expect(PREDICT)
    console.press("\n")
    console.expect(MORE)
    console.press("ctrl-c")
    assert "[frames was ended by SIGINT, which was not intended]" in console.expect(BACK)
    console.press("\n")
    console.expect("Choice:")


def test_the_paging_lesson_agrees_with_physical_memory(tmp_path):
    """The program waits for a key at its end, while QEMU reads the machine's RAM."""
    need_grub()
    image, source = tmp_path / "paging.iso", tmp_path / "waiting.c"
    source.write_text(catalog.find("paging").sources[0].read_text().replace(
        "return 0;", "return getchar();"))
    assert cutaway("iso", "-o", image, source).returncode == 0
    with Console(image, tmp_path) as console:
        console.expect("Choice:")
        console.send("\r")
        assert_ram_is_as_printed(console, console.page_to(" after."))


def assert_ram_is_as_printed(console, printed):
    def word(address):
        return struct.unpack("<I", console.memory(address, 4))[0]

    address, in_directory, in_table = figure(rf"value, {HEX}.*\n.*: (\d+) .*: (\d+) \|", printed)
    assert (in_directory, in_table) == (address >> 22, address >> 12 & 1023)
    directory, table, frame, place = rows(rf"-> .* at +{HEX}", printed)
    assert word(directory + 4 * in_directory) & ~0xFFF == table
    assert word(table + 4 * in_table) & ~0xFFF == frame
    assert place == frame + address % 4096 and word(place) == 1

    before, after = figure(r"(\d+) before, (\d+) after", printed)
    assert "no frame" in figure(r"(before the first touch.*)", printed) and before - after == 1
    assert word(figure(rf"after it .* frame {HEX}", printed)) == 1


def boot(*arguments, archive=None):
    return harness.boot(harness.cutaway(), archive or INITRD.read_bytes(), arguments)


def course_with(changes):
    """The course's archive, with some files replaced or, for None, left out."""
    root = BUILD / "root"
    files = {f"/{path.relative_to(root)}": path for path in root.rglob("*") if path.is_file()}
    return harness.cpio({name: file for name, file in {**files, **changes}.items() if file})


def test_intro_plays_the_first_lessons():
    log = boot("intro")
    assert rows(r"^Lesson (\S+):", log) == ["layout", "null", "frames", "brk"]
    assert log.endswith("4 of 4 went as intended.\ncutaway: exit 0\n")


def test_a_wrong_name_is_refused():
    assert re.search(r'no "framez" on this image.*\ncutaway: exit 125\n$', boot("framez"))


def test_an_unintended_ending_fails_the_run():
    programs = BUILD / "root" / "home"
    swapped = {"/home/null": programs / "vla", "/home/vla": programs / "null", "/home/brk": None}
    log = boot("null", "vla", "brk", "padding", archive=course_with(swapped))
    assert log.count("which was not intended]") == 3 and log.count("Exercise:") == 1
    assert log.endswith("1 of 4 went as intended.\ncutaway: exit 1\n")


def test_an_image_without_free_pascal_says_so():
    log = boot("pascal", "padding", archive=course_with({"/home/pascal": None}))
    assert menu.WITHOUT_PASCAL in log
    assert log.endswith("1 of 1 went as intended; 1 left out of this image.\ncutaway: exit 0\n")
