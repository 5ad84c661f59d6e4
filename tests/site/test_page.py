"""The site's page, as a student uses it."""

import base64
import gzip
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from in_browser import built_site
from support import cutaway, wait_until
from tracing.browser import chromium, firefox, resize, serving

STORED = Path(__file__).parent.parent / "release" / "stored"
CRASH = "int main(void)\n{\n    int unused, *p = 0;\n    return *p;\n}\n"
ECHO = """#include <stdio.h>
#include "twice.h"
int main(int argc, char **argv)
{
    int number;
    printf("%d %s? ", argc, argv[1]);
    scanf("%d", &number);
    printf("twice is %d\\n", TWICE(number));
    for (;;) {}
}
"""


def link(files, version=1, **fields):
    program = {"version": version, "name": "shared",
               "files": [{"name": name, "text": text} for name, text in files.items()], **fields}
    packed = base64.urlsafe_b64encode(gzip.compress(json.dumps(program).encode()))
    return "#link=" + packed.decode().rstrip("=")


class Visit:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.url = f"http://127.0.0.1:{server.server_port}/site/"

    def load(self, ending=""):
        self.browser.get("about:blank")
        self.browser.get(self.url + ending)
        wait_until(lambda: self.script("return document.body.dataset.screen"))
        return self

    def go(self, fragment):
        """Without loading the page, and so the machine, again."""
        self.browser.execute_async_script(
            "addEventListener('hashchange', () => setTimeout(arguments[1], 200), {once: true});"
            "location.hash = arguments[0]", fragment)
        return self

    def script(self, text, *arguments):
        return self.browser.execute_script(text, *arguments)

    def find(self, selector):
        return wait_until(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))[0]

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def finish(self, button):
        self.find(button).click()
        wait_until(lambda: not self.find("#stop").is_enabled())
        return self.text("#status")

    def type_comment(self, words):
        self.find(".cm-content").click()
        self.press(Keys.PAGE_DOWN, Keys.END, f"// {words}")
        wait_until(lambda: words in self.text(".cm-content"))

    def saved(self):
        return self.script("return Object.entries(localStorage)"
                           ".filter(([key]) => key.includes(' program ')).sort()")

    @contextmanager
    def in_frame(self, selector):
        self.browser.switch_to.frame(self.find(selector))
        try:
            yield
        finally:
            self.browser.switch_to.parent_frame()


@contextmanager
def visiting(start_browser):
    with serving(built_site().parent) as server, start_browser() as browser:
        yield Visit(browser, server)


@pytest.fixture(scope="module")
def machine():
    """A page whose machine stays loaded from test to test."""
    with visiting(chromium) as visit:
        yield visit.load()


@pytest.fixture(scope="module")
def _without_machine():
    with visiting(chromium) as visit:
        visit.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                      {"source": "delete window.WebAssembly"})
        yield visit


@pytest.fixture
def page(_without_machine):
    """A page without WebAssembly, which is quick to load again, and with nothing saved."""
    _without_machine.load().script("localStorage.clear()")
    return _without_machine


def take_the_first_lesson(visit):
    visit.go("#lessons").find("#start").click()
    assert not visit.find("#outcome").is_displayed()
    right = json.loads((built_site() / "site.json").read_text())["lessons"][0]["right"]
    visit.find(f'#choices [value="{right}"]').click()
    visit.find("#run-lesson").click()
    wait_until(visit.find("#outcome").is_displayed)
    assert visit.text("#outcome h2") == "Your prediction was right"
    assert "0xffffffff" in visit.text("#lesson-output")


def see_a_crash(visit, tmp_path):
    visit.go(link({"crash.c": CRASH}))
    assert visit.finish("#run") == "The program crashed."
    (tmp_path / "crash.c").write_text(CRASH)
    assert visit.text("#report").strip() in cutaway("run", "crash.c", cwd=tmp_path).stderr
    assert "null pointer" in visit.text("#report") and "return *p" in visit.text(".blamed")
    assert visit.text(".cm-lintRange-warning") == "unused"


def step_and_share(visit):
    visit.go("#example=list.c").finish("#trace")
    with visit.in_frame("#steps iframe"):
        visit.find("#memory .slot")
        visit.find("#next").send_keys(Keys.RIGHT * 44)
        wait_until(lambda: "dangling" in visit.text("#memory"))
        assert visit.text("#position").startswith("Step 45 of")
    visit.find("#share").click()
    shared = wait_until(lambda: visit.find("#link").get_property("value"))
    assert shared.endswith("&step=45")
    visit.press(Keys.ESCAPE)
    visit.go("#lessons").go(shared[shared.index("#"):])
    with visit.in_frame("#steps iframe"):
        wait_until(lambda: "dangling" in visit.text("#memory"))


def test_a_lesson_leads_to_its_exercise(machine):
    take_the_first_lesson(machine)
    machine.find("#exercise").click()
    wait_until(lambda: "layout.c" in machine.text("#files"))
    assert machine.finish("#run") == "The program exited with status 0."
    assert "has no C++ compiler" in machine.go("#lesson=conventions").text("#lesson")


def test_a_crash_is_reported_and_its_line_marked(machine, tmp_path):
    see_a_crash(machine, tmp_path)


def test_an_error_is_marked_in_its_own_file(machine):
    machine.go(link({"main.c": "int main(void) { return 0; }", "bad.c": "\nint f() { oops; }"}))
    assert machine.finish("#run") == "The program did not compile."
    machine.find("#diagnostics .error button").click()
    assert machine.text('#files [aria-pressed="true"]') == "bad.c"
    assert machine.text(".cm-lintRange-error") == "oops"


def test_check_and_the_heap_can_be_chosen(machine):
    source = "#include <stdlib.h>\nint main(void) { int *a = malloc(16); a[4] = 1; return 0; }"
    machine.go(link({"over.c": source})).find("#check").click()
    assert machine.finish("#run") == "The program crashed."
    machine.find("#check").click()
    assert machine.finish("#run") == "The program exited with status 0."
    Select(machine.find("#heap")).select_by_visible_text("page")
    assert machine.finish("#run") == "The program crashed."


def test_swapping_is_turned_on_in_the_page(machine):
    machine.go(link({"swap.c": """#include <sys/resource.h>
        static char pages[40][4096];
        int main(void) {
            struct rusage usage;
            for (int i = 0; i < 80; i++) pages[i % 40][0]++;
            return getrusage(RUSAGE_SELF, &usage) + (usage.ru_majflt >= 40);
        }"""}))
    assert not machine.find("#frames").is_displayed()
    Select(machine.find("#replace")).select_by_visible_text("fifo")
    machine.find("#frames").send_keys("8")
    assert "status 1" in machine.finish("#run")


def test_a_student_types_in_the_terminal_and_stops_a_loop(machine):
    machine.go(link({"echo.c": ECHO, "twice.h": "#define TWICE(n) (2 * (n))"}, arguments="'a b' c"))
    machine.find("#run").click()
    wait_until(lambda: "3 a b?" in machine.text(".xterm-rows").replace("\xa0", " "))
    machine.press("29", Keys.BACKSPACE, "1", Keys.ENTER)
    wait_until(lambda: "twice is 42" in machine.text(".xterm-rows").replace("\xa0", " "))
    assert machine.finish("#stop") == "The program was stopped."
    assert "for (;;)" in machine.text(".blamed")


def test_a_link_carries_the_program_and_the_step(machine):
    step_and_share(machine)


def test_it_works_without_a_network_and_has_asked_only_for_its_own_files(machine):
    wait_until(lambda: "now works without" in machine.text("#offline"))
    files = {each["path"] for each in json.loads((built_site() / "site.json").read_text())["files"]}
    asked = {path.removeprefix("/site/") for path in machine.server.asked}
    assert asked <= files | {"", "site.json", "offline.js"}
    machine.server.shutdown()
    machine.server.server_close()
    machine.browser.execute_cdp_cmd("Network.clearBrowserCache", {})
    assert machine.load("#example=list.c").finish("#run") == "The program exited with status 0."
    for address, heading in ("manual/", "Cutaway"), ("manual/docs/list.c.html", "docs/list.c"):
        machine.browser.get(machine.url + address)
        assert machine.text("main h1") == heading
        assert machine.script("return [...document.images].every((each) => each.naturalWidth)")


def test_firefox_runs_a_lesson_a_crash_and_a_trace(tmp_path):
    with visiting(firefox) as visit:
        take_the_first_lesson(visit.load())
        see_a_crash(visit, tmp_path)
        step_and_share(visit)


def test_work_is_there_after_a_reload_and_a_link_never_replaces_it(page):
    assert "no WebAssembly" in page.load("#editor").text("#notices")
    page.type_comment("mine")
    saved = page.saved()
    assert "mine" in page.load("#editor").text(".cm-content")
    page.load(link({"main.c": "// theirs\n"}, name="program"))
    assert page.text(".cm-content") == "// theirs" and page.saved() == saved
    page.type_comment("changed")
    assert len(page.saved()) == 2 and saved[0] in page.saved()
    page.browser.refresh()
    assert "changed" in page.text(".cm-content")


def test_two_tabs_do_not_overwrite_each_other(page):
    page.load("#editor").type_comment("one")
    [[key, text]] = page.saved()
    page.script("localStorage.setItem(...arguments)", key, text.replace("one", "other tab"))
    page.type_comment("two")
    assert sorted(("other tab" in text, "two" in text) for _, text in page.saved()) == [
        (False, True), (True, False)]


@pytest.mark.parametrize("error, word", [("QuotaExceededError", "full"),
                                         ("SecurityError", "blocked")])
def test_work_that_cannot_be_saved_is_kept_and_can_be_downloaded(page, tmp_path, error, word):
    page.load("#editor").script(
        "Storage.prototype.setItem = () => { throw new DOMException('', arguments[0]) }", error)
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                 {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.type_comment("precious")
    assert f"storage is {word}" in page.text("#notice-storage")
    assert "precious" in page.go("#lessons").go("#editor").text(".cm-content")
    page.find("#notice-storage button").click()
    wait_until(lambda: (tmp_path / "main.c").exists())
    assert "precious" in (tmp_path / "main.c").read_text()


def test_files_open_as_users_save_them(page, tmp_path):
    (tmp_path / "名 one.c").write_bytes(b"\xef\xbb\xbfint a;\r\nint b;\r\n")
    (tmp_path / "wide.c").write_text("int a;", encoding="utf-16")
    page.load("#editor").script("HTMLInputElement.prototype.click = () => {}")
    for name in "wide.c", "名 one.c":
        page.find("#open").click()
        page.find("#chooser").send_keys(str(tmp_path / name))
        wait_until(lambda: name in page.text("body"))
        assert name != "wide.c" or "not text in UTF-8" in page.text("#notice-file")
    assert json.loads(page.saved()[0][1])["files"] == [
        {"name": "名 one.c", "text": "int a;\nint b;\n"}]


@pytest.mark.parametrize("fragment, words", [
    (link({"a.c": CRASH})[:-9], "cut short"), ("#link=%%%", "damaged"), (link({}), "damaged"),
    (link({"a.c": ""}, version=2), "newer Cutaway"), (link({"a.c": " " * 9_000_000}), "too large"),
    ("#lesson=none", "does not have"), ("#program=none", "not saved in this browser"),
], ids=range(7))
def test_a_bad_link_is_explained(page, fragment, words):
    assert words in page.load(fragment).text("#notice-link") and page.find("#start").is_displayed()


def test_a_link_is_only_text(page):
    markup = "<img src=x onerror=document.title=1>"
    page.load(link({markup: markup}, name=markup, heap=markup, arguments=markup))
    assert page.text("#files") == page.text("#programs") == page.text(".cm-content") == markup
    assert not page.script("return document.querySelector('main img:not(.cm-widgetBuffer)')")


def test_stored_work_and_links_still_open(page):
    saved, shared = ((STORED / name).read_text().strip()
                     for name in ("site-program-1.json", "site-link-1.txt"))
    page.script("localStorage.setItem('cutaway /site/ program kept', arguments[0])", saved)
    for fragment in "#program=kept", shared:
        page.load(fragment)
        assert page.text("#files") == "main.ctwice.h" and "TWICE" in page.text(".cm-content")
        for name, value in {"arguments": "'a b'", "input": "21\n", "heap": "pool",
                            "by": "line"}.items():
            assert page.find(f"#{name}").get_property("value") == value
        assert page.find("#check").is_selected()


def test_an_embedded_program_has_no_site_around_it(page):
    page.load("#example=hello.c").find("#share").click()
    frame = wait_until(lambda: page.find("#embedding").get_property("value"))
    page.browser.get(page.url + "licences.html")
    page.script("document.body.innerHTML = arguments[0]", frame)
    with page.in_frame("iframe"):
        assert "main" in page.text(".cm-content") and page.find("#run").is_displayed()
        assert not page.find("#brand").is_displayed() and not page.find("#programs").is_displayed()


def test_the_keyboard_passes_through_the_editor_and_the_terminal(page):
    page.load("#editor").find("#rename-file").send_keys(Keys.TAB)
    seen = []
    for _ in range(5):
        seen.append(page.script("return document.activeElement.closest('[id]')?.id ?? 'outside'"))
        page.press(Keys.TAB)
    assert seen.index("editor") < seen.index("terminal") < 4 and seen[-1] != "terminal"


def test_every_screen_fits_a_phone(page):
    resize(page.browser, 390, 800)
    try:
        for fragment in "", "#lesson=frames", "#editor":
            assert page.load(fragment).script("return document.documentElement.scrollWidth") <= 390
        for path in "index", "docs/system-calls", "docs/list.c":  # a picture, tables and code
            page.browser.get(f"{page.url}manual/{path}.html")
            assert page.script("return document.documentElement.scrollWidth") <= 390, path
            assert page.find("main h1").location["y"] < 200, path
    finally:
        resize(page.browser, 1366, 680)


def test_the_manual_has_the_theme_that_was_chosen_on_the_page(page):
    def paper():
        return page.find("body").value_of_css_property("background-color")

    light = paper()
    page.find("#theme").click()
    dark = paper()
    page.find('#top [href^="manual"]').click()
    page.find('.contents [href="docs/start.html"]').click()
    wait_until(lambda: page.browser.title.startswith("Where to start"))
    assert paper() == dark != light
    page.find("#theme").click()
    assert paper() == light


def test_a_failed_download_is_explained_and_can_be_tried_again(tmp_path):
    (tmp_path / "site").mkdir()
    for path in built_site().iterdir():
        if path.name != "packs":
            (tmp_path / "site" / path.name).symlink_to(path)
    with serving(tmp_path) as server, chromium() as browser:
        visit = Visit(browser, server).load("#lesson=1")
        assert "download" in visit.text("#notice-download")
        (tmp_path / "site" / "packs").symlink_to(built_site() / "packs")
        visit.find("#notice-download button").click()
        take_the_first_lesson(visit)
        assert not visit.text("#notices")
