"""One step as an SVG file."""

import re
import shlex
from xml.etree import ElementTree

from cutaway.base.paths import ROOT
from support import cutaway
from tracing.browser import PROGRAMS


def words_in(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_a_picture_is_the_pages_drawing(trace, site, browser):
    page = trace(ROOT / "docs" / "list.c").open("#step=35")
    expected = page.text("#memory"), page.text("#map")
    cutaway("trace", ROOT / "docs" / "list.c", "-o", site.directory / "35.svg", "--step", 35)
    browser.get(site.url + "35.svg")
    drawn = browser.execute_script("return document.documentElement.textContent")
    assert all(part in drawn for part in expected) and "struct node" in expected[0]
    assert browser.execute_script("""
        const whole = document.documentElement.getBoundingClientRect();
        return Array.from(document.querySelectorAll("text"), text => text.getBoundingClientRect())
            .every(box => box.right <= whole.right && box.bottom <= whole.bottom)""")
    browser.get_log("browser")  # a bare SVG has no icon, which the browser remarks on


def test_the_programs_text_stays_text(tmp_path):
    source, picture = tmp_path / "a&<b>\udce4.c", tmp_path / "echo.svg"
    source.write_bytes((PROGRAMS / "echo.c").read_bytes())
    cutaway("trace", source, "-o", picture, "--", "]]>", input="<u>\n")
    words = words_in(picture)
    assert "a&<b>\ufffd.c" in words and "]]>\ufffd\ufffd </text><b>&amp; <u>" in words


def test_a_crash_is_explained_and_parts_can_be_left_out(tmp_path):
    picture = tmp_path / "crash.svg"
    cutaway("trace", PROGRAMS / "dangling.c", "-o", picture, "--omit", "map", "--omit", "source")
    words = words_in(picture)
    assert "Segmentation fault: main read through a null pointer." in words
    assert "Heap" in words and "Address space" not in words and "dangling.c" not in words


def test_the_manuals_picture_is_what_its_command_makes(tmp_path):
    """glibc's version decides the addresses, what was left on the stack, and where in the heap
    its own records lie. Those aside."""
    manual = (ROOT / "docs" / "tracing.md").read_text()
    words = shlex.split(re.search(r"^ *cutaway (trace .*docs/list\.svg.*)$", manual, re.M)[1])
    cutaway(*[tmp_path / "list.svg" if word.endswith(".svg") else word for word in words], cwd=ROOT)
    kept, made = ([word for word in words_in(path) if re.match(r"[A-Za-z]{3}", word)
                   and not re.search(r"\d|NULL|own records", word)]
                  for path in (ROOT / "docs" / "list.svg", tmp_path / "list.svg"))
    assert kept == made
