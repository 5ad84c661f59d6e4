"""The page, in a real browser."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys

from cutaway.base.options import HEAPS
from cutaway.base.paths import ROOT
from support import wait_until
from tracing.browser import PROGRAMS, arrow_from, card_at, resize, slot, slots

LIST = ROOT / "docs" / "list.c"
SORT = (PROGRAMS / "sort.c", "--max-steps", 70)


def test_buttons_keys_and_slider_step(trace):
    page = trace(LIST)
    last = len(page.steps)
    page.open()
    for button, number in [("back", 1), ("next", 2), ("next", 3), ("back", 2), ("last", last),
                           ("next", last), ("first", 1)]:
        page.find(f"#{button}").click()
        assert page.number == number
    for key, number in [(Keys.RIGHT, 2), (Keys.END, last), (Keys.LEFT, last - 1), (Keys.HOME, 1)]:
        ActionChains(page.browser).send_keys(key).perform()
        assert page.number == number
    page.find("#slider").click()
    middle = page.number
    assert abs(middle - last / 2) < 2
    page.find("#slider").send_keys(Keys.RIGHT)
    assert page.number == middle + 1


def test_a_link_names_a_step(trace):
    page = trace(LIST)
    steps = page.steps
    assert page.open("#step=17").text("#caption") == steps[16]["caption"]
    page.find("#next").click()
    wait_until(lambda: page.browser.current_url.endswith("#step=18"))
    page.browser.get(page.url + "#step=5")
    wait_until(lambda: page.number == 5)
    assert page.open("#step=9999").number == len(steps)
    assert page.open("#nonsense").number == 1


def test_stepping_back_shows_what_stepping_forward_did(trace):
    page = trace(LIST).open("#step=20")
    parts = [page.find("#pictures"), page.find("#tree")]
    forward = [part.get_attribute("innerHTML") for part in parts]
    page.find("#last").click()
    ActionChains(page.browser).send_keys(Keys.LEFT * (page.number - 20)).perform()
    assert [part.get_attribute("innerHTML") for part in parts] == forward


def test_a_click_goes_to_a_call_or_a_line(trace):
    page = trace(LIST).open("#step=9999")
    page.find('#tree [data-call="2"] .label').click()
    assert page.text("#caption").startswith("push has just been called")
    assert page.text("#tree .running .label").endswith("value=20)")
    page.find("#source li:nth-child(13)").click()
    assert page.text("#caption").endswith("list.c:13")
    assert page.text("#tree .running .label").endswith("value=20)")


def test_the_page_asks_for_nothing_else(trace, site):
    page = trace(LIST)
    site.asked.clear()
    page.open("?again#step=30")
    assert len(site.asked) == 1
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1000), (1366, 680)])
def test_the_current_frame_and_line_are_in_sight(trace, size):
    page = trace(*SORT)
    resize(page.browser, *size)
    page.open("#step=45")
    for part in ".current-outline", "#source [aria-current]", "#tree .running .label", "#last":
        box = page.find(part).rect
        assert 0 <= box["y"] <= size[1] - box["height"] and 0 <= box["x"] <= size[0] - box["width"]


def test_values_and_addresses_are_those_that_the_program_prints(trace):
    page = trace(LIST)
    printed = [(value, int(address, 16))
               for value, address in re.findall(r"(\d+) at (\w+)", page.result.stdout)]
    seen = []
    for step in page.at("printf"):
        target = arrow_from(step, slot(step, "p"))["target"]
        assert card_at(step, target)["title"] == "struct node"
        seen += [(each["value"], target) for each in slots(step, "value") if each["low"] == target]
    assert seen == printed and len(printed) == 3


def test_output_appears_at_its_step(trace):
    page = trace(LIST)
    lines = page.result.stdout.splitlines(keepends=True)
    assert [(step["written"], step["held"]) for step in page.at("printf")] == [
        ("", "".join(lines[:count])) for count in range(3)]
    assert (page.steps[-1]["written"], page.steps[-1]["held"]) == (page.result.stdout, "")
    assert "exited with status 0" in page.steps[-1]["ending"]


def test_frames_are_drawn_slot_by_slot(trace):
    step = trace(LIST).at("new->next = list")[1]
    frames = [card for card in step["cards"] if card["kind"] in ("frame", "current")]
    assert frames[0]["low"] == frames[1]["high"]
    inside = [each for each in step["slots"] if frames[1]["low"] <= each["low"] < frames[1]["high"]]
    assert [each["name"] for each in inside] == [
        "value", "list", "return address", "saved ebp", "padding", "new", "padding"]
    assert [each["high"] for each in inside[1:]] == [each["low"] for each in inside[:-1]]
    assert [each["register"] for each in inside] == ["", "", "", "ebp", "", "", "esp"]
    outer, inner = slots(step, "saved ebp")
    assert arrow_from(step, inner) == {"kind": "control", "source": inner["low"],
                                       "target": outer["low"]}


def test_only_what_has_changed_is_marked(trace):
    page = trace(LIST)
    step = page.at("new->next = list")[2]
    assert [(each["name"], each["value"]) for each in step["slots"] if each["changed"]] == [
        ("value", "30")]
    assert not any(each["changed"] for each in page.steps[-1]["slots"])


def test_a_change_in_an_outer_frame_is_seen(trace):
    step = trace(*SORT).at("swaps++")[2]  # 31 8 54 2 becomes 31 8 2 54
    assert [each["value"] for each in step["elements"]] == "31 8 2 54 77 19 5 42".split()
    assert [each["changed"] for each in step["elements"]].index(True) == 2
    assert arrow_from(step, slot(step, "a"))["target"] == step["elements"][3]["low"]
    assert slot(step, "swaps")["value"] == "2"
    assert step["live"] == ["main()", "sort(v, low=0, high=7)", "partition(v, low=0, high=7)",
                            "swap(a, b)"]


def test_null_and_dangling_pointers_are_marked(trace):
    page = trace(PROGRAMS / "dangling.c")
    before, after = page.at("free(pet)")[0], page.at("printf")[0]
    assert arrow_from(before, slot(before, "alias"))["kind"] == "pointer"
    assert slot(before, "age")["value"] == "3"
    assert "null" in slot(after, "pet")["marks"]
    for name, title, detail in [("alias", "free, 12 B", "freed at line 26"),
                                ("kept", "dead frame", "was remember's local")]:
        arrow = arrow_from(after, slot(after, name))
        assert arrow["kind"] == slot(after, name)["note"] == "dangling"
        card = card_at(after, arrow["target"])
        assert (card["title"], card["detail"]) == (title, detail)


def test_a_crash_ends_on_its_explanation(trace):
    page = trace(PROGRAMS / "dangling.c")
    assert page.result.returncode == 139
    assert "pet->age" in page.steps[-1]["source"]
    assert "main read through a null pointer" in page.steps[-1]["ending"]
    assert page.text("#report") in page.result.stderr
    assert not any(step["ending"] for step in page.steps[:-1])


def test_a_smashed_stack_is_drawn_and_explained(trace):
    page = trace(PROGRAMS / "smash.c")
    damaged = slot(page.steps[-2], "return address")
    assert (damaged["value"], damaged["note"]) == ("0x41414141", "not code") and damaged["changed"]
    assert "return" in page.steps[-1]["ending"] and page.result.returncode == 139


@pytest.mark.parametrize("heap", ["glibc", *HEAPS])
def test_every_heap_shows_typed_and_free_blocks(trace, heap):
    step = trace(PROGRAMS / "holes.c", "--heap", heap, "--unfold").at("free(large)")[0]
    for index in 1, 3, 5:
        address = arrow_from(step, slot(step, f"block[{index}]"))["target"]
        assert card_at(step, address)["title"] == f"int[{4 + index % 3 * 2}]"
        assert [int(e["value"]) for e in step["elements"] if e["low"] == address] == [index]
    assert any(card["kind"] == "free" and card["detail"].startswith("freed at line")
               for card in step["cards"])


def test_the_map_covers_4_gb_and_grows(trace):
    page = trace(PROGRAMS / "detours.c")
    first, last = page.steps[0]["bands"], page.steps[-1]["bands"]
    assert (first[0]["name"], first[0]["low"], first[0]["high"]) == ("kernel", 3 << 30, 4 << 30)
    assert first[-1]["low"] == 0
    assert [band["name"] for band in first].count("heap") == 0
    assert [band["name"] for band in last].count("heap") == 1

    def resident(step):
        return int(next(b for b in step["bands"] if b["name"] == ".bss")["words"][-1].split("/")[0])

    assert resident(page.at("signal(SIGUSR1")[0]) - resident(page.at("memset")[0]) >= 1023


def test_an_access_link_leads_to_the_enclosing_frame(trace):
    page = trace(PROGRAMS / "nested.c")
    step = page.at("total += n")[1]
    arrow = arrow_from(step, slot(step, "access link"))
    assert (arrow["kind"], card_at(step, arrow["target"])["title"]) == ("access", "main()")
    assert "half(letter=104 'h', x=5) has returned 2.5" in str([s["caption"] for s in page.steps])


def test_the_programs_text_stays_text(trace, tmp_path):
    source = tmp_path / "<i>é & 名.c"
    source.write_bytes(b"\xef\xbb\xbf" + (PROGRAMS / "echo.c").read_bytes().replace(b"\n", b"\r\n"))
    page = trace(source, "--", "<img>$title", input="<u>😀</script>\n")
    assert page.steps[-1]["written"] == "<img>$title\x1b\ufffd </text><b>&amp; <u>😀</script>\n"
    assert page.result.stdout == "<u>😀</script>\n"
    assert page.steps[1]["source"].endswith("document.title = 1</script> <!-- */")
    assert '"</text><b>&amp;"' in [each["value"] for each in page.steps[-1]["slots"]]
    assert page.text("#file") == source.name and source.stem in page.browser.title
    assert page.text("#source li") == "#include <stdio.h>"
    assert not page.browser.execute_script("return document.querySelector('b, i, u, img')")
