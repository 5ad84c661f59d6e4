"""`cutaway swap`."""

import functools
import json
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cutaway.swapping.optimum import fewest_faults
from support import c_program, cutaway

pytestmark = pytest.mark.usefixtures("in_own_directory")


def compare(*words, **settings):
    result = cutaway("swap", "--json", "out.json", *words, **settings)
    assert result.returncode == 0, result.stderr
    result.faults = {}
    for each in sorted(json.loads(Path("out.json").read_text())["results"],
                       key=lambda each: each["frames"]):
        result.faults.setdefault(each["policy"], []).append(each["faults"])
    return result


def by_trying_everything(references, frames):
    @functools.cache
    def best(time, resident):
        if time == len(references):
            return 0
        page = references[time]
        if page in resident:
            return best(time + 1, resident)
        choices = [resident] if len(resident) < frames else [resident - {each} for each in resident]
        return 1 + min(best(time + 1, each | {page}) for each in choices)

    return best(0, frozenset())


def random_string(seed):
    chance = random.Random(seed)
    return [chance.randrange(1 + chance.randrange(9)) for _ in range(80)]


@pytest.mark.parametrize("seed", range(10))
def test_no_choice_of_victims_beats_the_optimum(seed):
    for frames in range(1, 6):
        assert fewest_faults(random_string(seed), frames) == by_trying_everything(
            random_string(seed), frames)


def test_beladys_anomaly():
    result = compare("--references", "1 2 3 4 1 2 5 1 2 3 4 5", "--frames", "3,4")
    assert result.faults["fifo"] == [9, 10] and result.faults["optimal"] == [7, 6]
    assert result.stdout.splitlines()[2].split() == ["frames", "fifo", "clock", "aging", "optimal"]
    texts = [each.text for each in ElementTree.parse("faults.svg").iter()]
    assert {"fifo", "clock", "aging", "optimal", "frames"} <= set(texts)


@pytest.mark.parametrize("seed, frames", [(1, 2), (2, 3), (3, 4)])
def test_the_optimum_of_a_recording_is_that_of_every_reference(seed, frames):
    references = random_string(seed)
    result = compare("--references", ",".join(f"{each}{'w' * (each % 2)}" for each in references),
                     "--frames", f"{frames}-{frames + 1}", "--replace", "clock")
    assert result.faults["optimal"] == [by_trying_everything(references, each)
                                        for each in (frames, frames + 1)]


def test_every_run_of_a_program_gets_the_same_input():
    program = c_program('static char a[40][4096]; int n; scanf("%d", &n); puts("noise");'
                        "for (int i = 0; i < 5 * n; i++) a[i % n][0]++;", name="a <b> é.c")
    result = compare(program, "--static", "--frames", "20,60", "--replace", "fifo", "-o", "p.svg",
                     input="30")
    (few, many), (best_of_few, best_of_many) = result.faults.values()
    assert 150 < few and best_of_many == many < best_of_few < few and "noise" not in result.stdout
    assert "a <b> é" in "".join(ElementTree.parse("p.svg").getroot().itertext())


def test_a_run_that_takes_too_long_is_marked():
    program = c_program('char text[200] = ""; read(open("/proc/swap", O_RDONLY), text, 199);'
                        'if (strstr(text, "fifo")) pause();')
    result = compare(program, "--frames", "30,40", "--replace", "fifo", "--timeout", 4)
    assert result.faults["fifo"] == [None, None] and all(result.faults["optimal"])
    assert "too slow" in result.stdout


@pytest.mark.parametrize("words, message", [
    ([], "either a program or --references"), (["--references", "1 two"], "'two' is not a page"),
    (["--references", "1", "--frames", "1-99"], "more than 64"),
    (["--references", "1", "-o", "plot.png"], "must end in .svg"),
    (["--references", "1"], "faults.svg would be overwritten"),
    (["program.c", "-o", "other.svg"], "only on a program that runs to its end")])
def test_refusals(words, message):
    c_program("abort();")
    Path("faults.svg").write_text("my drawing")
    result = cutaway("swap", *words)
    assert result.returncode == 125 and message in result.stderr
    assert Path("faults.svg").read_text() == "my drawing"
