"""GDB is the model's oracle, on the programs of the other tests."""

import json
from pathlib import Path

import pytest

from crashes import answers
from cutaway.base.paths import ROOT
from debug.driving import debug

HERE = Path(__file__).parent
TESTS = HERE.parent
STOPPED_BY_A_FAULT = [each for each in answers.ALL if each.status in (132, 134, 135, 136, 139)
                      and each.cause not in ("smashed-return-address", "broken-convention")
                      and each.source.suffix in (".c", ".cpp") and not each.input
                      and each.source.stem not in ("dead_closure", "call_into_an_array")]


def compare(source, call, options):
    *_, printed = debug(source, f"source {HERE / 'compare.py'}", f"python {call}", options=options)
    tally = json.loads(printed.partition("@@@")[2].splitlines()[0])
    assert tally["differences"] == []
    return tally


@pytest.mark.parametrize("mistake", STOPPED_BY_A_FAULT, ids=lambda each: each.source.stem)
def test_at_a_crash(mistake):
    assert compare(mistake.source, "at_the_end()", mistake.options)["frames"]


@pytest.mark.parametrize("options", ["", "--cflags=-O2", "--cflags=-gdwarf-4 --static",
                                     "--cflags=-O2 --cflags=-pie --cflags=-fpie"])
@pytest.mark.parametrize("source", [
    TESTS / "debug/programs/shapes.c", HERE / "programs/containers.cpp",
    TESTS / "debug/programs/pointers.c", TESTS / "debug/programs/list.c",
    HERE / "programs/scalars.c"], ids=lambda path: path.name)
def test_at_each_line(source, options):
    tally = compare(source, "at_each_line(150)", options.split())
    assert tally["frames"] and tally["values"]


def test_at_each_line_of_classes_and_lambdas():
    assert compare(TESTS / "debug/programs/shapes.cpp", "at_each_line(150)", [])["values"] > 20


@pytest.mark.parametrize("source", [TESTS / "debug/programs/shapes.pas",
                                    *sorted(ROOT.glob("user/lessons/*.pas"))],
                         ids=lambda path: path.name)
def test_at_each_line_of_pascal(source):
    assert compare(source, "at_each_line(150)", [])["values"] > 20
