"""Threads, and the children of fork."""

from support import cutaway
from tracing.browser import PROGRAMS, arrow_from, card_at, slot, slots
from tracing.test_picture import words_in

WORKERS, COPIES = PROGRAMS / "workers.c", PROGRAMS / "copies.c"


def test_stacks_stand_side_by_side_over_one_heap(trace):
    page = trace(WORKERS)
    assert page.result.returncode == 13
    step = page.at("job->results[")[0]
    thread = step["caption"].partition(":")[0]
    assert [title for title in step["titles"] if "Thread" in title] == [
        "▶ " * (name == thread) + name for name in ("Thread 1", "Thread 2", "Thread 3")]
    assert step["titles"].count("Heap") == 1 and step["live"] == ["work(given)"]
    assert [each["value"] for each in slots(step, "square")] == ["4", "9"]
    for job in slots(step, "job"):
        assert card_at(step, arrow_from(step, job)["target"])["title"] == "main()"
    page.open(f"#step={step['label']}")
    main, first, second, heap = (each.rect for each in page.browser.find_elements(
        "xpath", "//*[@class='section'][contains(., 'Thread') or . = 'Heap']"))
    assert main["x"] < first["x"] < second["x"] and main["y"] == second["y"] < heap["y"]


def test_each_write_is_marked_once_and_a_thread_that_has_ended_is_gone(trace):
    page = trace(WORKERS)
    results = int(slot(page.steps[-1], "results")["value"], 16)
    assert sorted(each["value"] for step in page.steps[3:] for each in step["elements"]
                  if each["changed"] and 0 <= each["low"] - results < 8) == ["4", "9"]
    assert all(job["value"].startswith("0xbff") for step in page.steps for job in slots(step, "job")
               if "unset" not in job["marks"])
    assert "Stack" in page.steps[-1]["titles"] and not slots(page.steps[-1], "square")


def test_a_seed_gives_the_same_steps_again(tmp_path):
    pages = [tmp_path / f"{number}.html" for number in range(2)]
    for page in pages:
        assert cutaway("trace", WORKERS, "--schedule", 5, "-o", page).returncode == 13
    assert pages[0].read_text() == pages[1].read_text()


def test_a_child_stands_beside_its_parent_until_it_has_its_own_frame(trace):
    def heap_page(step):
        return next(each for each in step["slots"] if each["name"].startswith("heap 0x"))

    page = trace(COPIES)
    before, after = page.at("*number = 2")[0], page.at("while (argc")[0]
    assert before["caption"].startswith("Child, process 3: main is about")
    assert "." in before["label"]
    assert before["titles"][0] == "Parent, process 2" and before["live"] == ["main(argc=1, argv)"]
    address = int(slot(after, "number")["value"], 16)
    assert [(each["value"], each["changed"]) for each in after["slots"]
            if each["low"] == address] == [("1", False), ("2", True)]
    assert heap_page(before)["note"] == "in both"
    parent, child = heap_page(after)["value"].split()
    assert parent == heap_page(before)["value"] != child
    assert any(line.endswith(f"copy-on-write, frame {child}") for line in after["kernel"])
    assert "Child, process 3" not in page.steps[-1]["titles"] and page.result.returncode == 1


def test_the_parents_steps_have_whole_numbers_however_long_the_child_runs(trace, tmp_path):
    def whole(page):
        return [(step["label"], step["source"]) for step in page.steps if "." not in step["label"]]

    short, long = trace(COPIES), trace(COPIES, "--max-steps", 20, "--", "spin")
    assert whole(short) == whole(long) and len(long.steps) == len(whole(long)) + 20
    assert [label for label, _ in whole(short)] == list(map(str, range(1, len(whole(short)) + 1)))
    assert "children are left out" in long.steps[-1]["ending"] and long.result.returncode == 1
    label = short.at("*number = 2")[0]["label"]
    assert short.open(f"#step={label}").text("#caption").startswith("Child")
    cutaway("trace", COPIES, "-o", tmp_path / "x.svg", "--step", len(whole(short)) - 1)
    assert "main is about to run copies.c:16" in words_in(tmp_path / "x.svg")
