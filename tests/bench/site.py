"""The site in Chromium: the first lesson, a run beside the desktop's, a step, and its memory."""

import statistics
import time
from pathlib import Path

from selenium.webdriver.common.by import By

from bench.measuring import HERE, against, medians, table, timed
from cutaway.base.paths import ROOT
from in_browser import built_site, engine_in
from support import cutaway, wait_until

RUNS = 50


def _first_lesson(engine):
    """Seconds from asking for the page to the lesson's answer, with nothing in the cache."""
    start = time.perf_counter()
    engine.browser.get(engine.url + "#lesson=1")
    wait_until(lambda: engine.browser.find_elements(By.ID, "run-lesson"))[0].click()
    wait_until(engine.browser.find_element(By.ID, "outcome").is_displayed)
    return time.perf_counter() - start


def _bytes_for_first_lesson(engine):
    """The page's own files count uncompressed, as the plainest host would send them."""
    site = built_site()
    engine.server.asked.clear()
    engine.lesson("layout")
    packs = [site.parent / path[1:] for path in engine.server.asked if "/packs/" in path]
    return sum(path.stat().st_size for path in [*packs, *site.glob("*.*")]
               if path.name != "licences.html")


def _megabytes_of_tab(browser):
    """The largest that any of the browser's renderers has been."""
    def descendants(pid):
        children = [child for path in Path(f"/proc/{pid}/task").glob("*/children")
                    for child in path.read_text().split()]
        return [pid, *(each for child in children for each in descendants(child))]

    return max(int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000
               for pid in descendants(browser.service.process.pid)
               if b"--type=renderer" in Path(f"/proc/{pid}/cmdline").read_bytes())


def site():
    source, edits = (HERE / "hello.c").read_text(), iter(range(RUNS))

    def hello(text):
        result = engine.run(files={"hello.c": text})
        assert result.output == "hello\r\n", vars(result)
        return result.seconds

    def edited():
        return hello(f"{source}/* {next(edits)} */\n")

    with engine_in() as engine:
        first_seconds = _first_lesson(engine)
    with engine_in() as engine:
        first_bytes = _bytes_for_first_lesson(engine)
        ready = engine.call("prefetch").seconds
        first_run = hello(source)
        ours, desktop = medians(RUNS, edited, timed(lambda: cutaway("run", HERE / "hello.c")))
        unchanged = statistics.median(hello(source) for _ in range(5))
        steps = engine.run(ROOT / "docs/list.c", trace="default").outcome["steps"]
        step = max(engine.call("drawStep", number).seconds for number in range(1, steps + 1))
        memory = _megabytes_of_tab(engine.browser)
    whole = sum(path.stat().st_size for path in built_site().rglob("*") if path.is_file())

    def row(name, figure, limit):
        return [name, f"{figure:.3g}", *against(figure, limit)[1:]]

    return table(["In Chromium", "Measured", "Target", "Result"], [
        row("The first lesson, MB", first_bytes / 1e6, "4"),
        row("The first lesson, seconds", first_seconds, "3"),
        row("The whole site, MB", whole / 1e6, "60"),
        ["Starting Python and the compiler, seconds", f"{ready:.3g}", "", ""],
        ["The first run of `hello.c`, seconds", f"{first_run:.3g}", "", ""],
        ["A later run, seconds", f"{ours:.3g}", "", ""],
        row("The same, beside `cutaway run hello.c`", ours / desktop, "15"),
        ["A run with no change, seconds", f"{unchanged:.3g}", "", ""],
        row("The slowest step of `list.c` to draw, ms", 1000 * step, "100"),
        row(f"The tab's peak after {RUNS} runs, MB", memory, "1000")])
