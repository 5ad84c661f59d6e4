"""One step as an SVG file."""

import re
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from cutaway.base.paths import ROOT
from support import PATIENCE, cutaway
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


def long_lines(tmp_path):
    cutaway("trace", PROGRAMS / "long_lines.c", "-o", tmp_path / "x.svg", "--step", 17,
            "--omit", "map")
    return tmp_path / "x.svg"


def test_a_slide_cuts_no_line_and_no_string(tmp_path):
    words = "".join(words_in(long_lines(tmp_path)))
    source = (PROGRAMS / "long_lines.c").read_text().splitlines()
    assert next(line for line in source if "The book" in line) in words
    assert '"The C Programming Language"' in words and '"Please enter a positive number:"' in words
    assert "line 1line 2" in words
    cutaway("trace", PROGRAMS / "long_lines.c", "-o", tmp_path / "end.svg")
    assert "… 1 earlier line" in words_in(tmp_path / "end.svg")


def test_libreoffice_keeps_the_words_and_the_colours(tmp_path):
    if not shutil.which("lodraw") or not shutil.which("pdftotext"):
        pytest.skip("LibreOffice Draw or poppler-utils is not installed")
    picture = long_lines(tmp_path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["lodraw", profile, "--headless", "--convert-to", "pdf", picture.name],
                   cwd=tmp_path, check=True, timeout=PATIENCE)
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "x.pdf", "-"], text=True)
    assert all("".join(word.split()) in "".join(text.split()) for word in words_in(picture))
    image = subprocess.check_output(["pdftoppm", "-r", "48", tmp_path / "x.pdf"])
    pixels = image.split(b"\n", 3)[3]
    colours = [pixels[at:at + 3].hex() for at in range(0, len(pixels), 3)]
    assert {"b5cef7", "ffe98c", "e9e1f5"} <= set(colours)  # the current line, a write, and data
    assert colours.count("000000") < len(colours) / 100


def test_the_manuals_picture_is_what_its_command_makes(tmp_path):
    """glibc's version decides the addresses, what was left on the stack, where in the heap
    its own records lie, and which step has a page fault. Those aside."""
    manual = (ROOT / "docs" / "tracing.md").read_text()
    words = shlex.split(re.search(r"^ *cutaway (trace .*docs/list\.svg.*)$", manual, re.M)[1])
    cutaway(*[tmp_path / "list.svg" if word.endswith(".svg") else word for word in words], cwd=ROOT)
    kept, made = ([word for word in words_in(path) if re.match(r"[A-Za-z]{3}", word)
                   and not re.search(r"\d|NULL|own records|^The kernel, since", word)]
                  for path in (ROOT / "docs" / "list.svg", tmp_path / "list.svg"))
    assert kept == made
