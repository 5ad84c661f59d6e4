"""The page on a phone and a projector, by keyboard and by touch, in the dark, and in Firefox."""

import pytest
from selenium.webdriver import ActionChains, Keys

from cutaway.base.paths import ROOT
from support import wait_until
from tracing.browser import PROGRAMS, Page, firefox, resize

LIST = ROOT / "docs" / "list.c"
IN_SIGHT = """const view = document.getElementById("view").getBoundingClientRect();
    return Array.from(document.querySelectorAll("#memory .corner"))
        .map(node => node.getBoundingClientRect())
        .some(box => view.top <= box.top && box.bottom <= view.bottom)"""
SMALLEST_TEXT = """const picture = document.getElementById("memory");
    return picture.getScreenCTM().a * Math.min(...Array.from(picture.querySelectorAll("text"),
        text => parseFloat(getComputedStyle(text).fontSize)))"""


@pytest.fixture(autouse=True)
def usual_size(browser):
    yield
    resize(browser, 1366, 680)


def press(page, *keys):
    ActionChains(page.browser).send_keys(*keys).perform()


def test_a_change_is_brought_into_sight_until_the_reader_scrolls(trace):
    page = trace(PROGRAMS / "tall_frame.c")
    steps = page.steps
    resize(page.browser, 1280, 500)
    page.open()
    for _ in steps[3:]:
        press(page, Keys.RIGHT)
        assert page.browser.execute_script(IN_SIGHT), page.number
    write = page.at("t[j][i]")[1]["number"]
    page.open(f"#step={write}")
    page.browser.execute_script("document.getElementById('view').scrollTop = 9")
    press(page, Keys.RIGHT)
    assert page.find("#view").get_property("scrollTop") == 9
    page.find("#follow").click()
    assert page.browser.execute_script(IN_SIGHT)


@pytest.mark.parametrize("width, height, pixels", [(390, 800, 10), (1024, 768, 9.6),
                                                   (1280, 720, 11), (1920, 1080, 13)])
def test_the_drawing_is_laid_out_for_its_room(trace, width, height, pixels):
    page = trace(LIST)
    resize(page.browser, width, height)
    narrow = Page(page.browser, page.url, page.result)
    assert any(step["arrows"] for step in narrow.steps)  # and each ends where it should
    assert narrow.browser.execute_script(SMALLEST_TEXT) >= pixels
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= width


def test_the_keyboard_reaches_lines_calls_and_clipped_words(trace):
    def tab_to(selector):
        for _ in range(60):
            press(page, Keys.TAB)
            if page.browser.execute_script("return document.activeElement.matches(arguments[0])",
                                           selector):
                return
        pytest.fail(f"Tab never came to {selector}")

    page = trace(LIST).open("#step=9999")
    tab_to("#tree [data-call]")
    press(page, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert page.text("#tree .running .label").endswith("value=20)")
    page.open("#step=1")
    tab_to("#source [data-line]")
    press(page, Keys.UP, Keys.ENTER)
    assert page.number > 1 and page.text("#caption").startswith("drop_second")
    tab_to("#map .band")
    assert page.text("#chosen").startswith("0xc0000000 to") and "4 MB frame" in page.text("#walk")


def test_back_returns_from_a_jump(trace):
    page = trace(LIST)
    last = len(page.steps)
    press(page.open("#step=7"), Keys.RIGHT, Keys.END)
    page.find('#tree [data-call="1"] .label').click()
    for number in last, 8:
        page.browser.back()
        wait_until(lambda: page.number == number)


def test_a_swipe_steps_and_a_tap_chooses(trace):
    def touch(*points):
        for kind, at in zip(["touchStart", *["touchMove"] * len(points)], points):
            command("Input.dispatchTouchEvent",
                    {"type": kind, "touchPoints": [dict(zip("xy", at))]})
        command("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page = trace(LIST)
    command = page.browser.execute_cdp_cmd
    resize(page.browser, 390, 800)
    command("Emulation.setTouchEmulationEnabled", {"enabled": True})
    try:
        page.open("#step=7")
        box = page.find("#memory .slot .box").rect
        touch((box["x"] + box["width"] - 4, box["y"] + 5))
        wait_until(lambda: "directory index 767" in page.text("#walk"))
        touch((300, 500), (200, 503), (100, 505))
        wait_until(lambda: page.number == 8)
    finally:
        command("Emulation.setTouchEmulationEnabled", {"enabled": False})


def test_the_theme_follows_the_system_and_the_button(trace):
    def brightness(part):
        fill = page.find(f"#memory .{part}").value_of_css_property("fill")
        return int(fill.split("(")[1].split(",")[0])

    page = trace(LIST)
    scheme = {"name": "prefers-color-scheme", "value": "dark"}
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
    try:
        page.open("#step=7")
        assert brightness("paper") < 50 < 150 < brightness("title")
        page.find("#theme").click()
        assert brightness("title") < 50 < 150 < brightness("paper")
    finally:
        page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


def test_firefox_shows_what_chromium_does(trace):
    pages = trace(LIST), trace(PROGRAMS / "containers.cpp")
    with firefox() as browser:
        for page in pages:
            other = Page(browser, page.url, page.result)
            assert other.steps == page.steps
        other.open("#step=3")
        press(other, Keys.RIGHT, Keys.END)
        browser.back()
        wait_until(lambda: other.number == 4)
