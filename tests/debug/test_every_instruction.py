"""The frames are right before every instruction: in prologues, in epilogues and between."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from debug.driving import PROGRAMS, debug

POISON = 0xA5
BUILDS = {
    "c": ("shapes.c", "main", []),
    "pie-with-canaries": ("shapes.c", "main", ["--cflags=-fPIE -pie -fstack-protector-all"]),
    "no-frame-pointer": ("shapes.c", "main", ["--static", "--cflags=-fomit-frame-pointer"]),
    "optimised": ("shapes.c", "main", ["--cflags=-O2 -fno-inline -fno-ipa-cp -fno-ipa-sra "
                                       "-fno-optimize-sibling-calls"]),
    "c++": ("shapes.cpp", "main", []),
    "pascal": ("shapes.pas", "START", []),
    "assembly": ("shapes.asm", "start", []),
}


def record(directory, build):
    source, function, options = BUILDS[build]
    path = directory / "steps.json"
    debug(PROGRAMS / source, "starti", f"source {Path(__file__).parent / 'step_through.py'}",
          f"python record({function!r}, {str(path)!r})", options=options)
    return json.loads(path.read_text())


def contents(step, slot):
    start = slot["address"] - step["esp"]
    return bytes.fromhex(step["stack"])[start:start + slot["size"]]


def word(step, slot):
    return int.from_bytes(contents(step, slot), "little")


def check_tiling(step):
    address = step["esp"]
    for frame in step["frames"]:
        assert frame["low"] == address
        for slot in reversed(frame["slots"]):
            assert slot["address"] == address and slot["size"] > 0
            address += slot["size"]
        assert frame["high"] == address


def check_linkage(step, frame, truth):
    assert frame["entry_esp"] == truth["entry_esp"]
    assert [s["address"] for s in frame["slots"] if s["name"] == "return address"] == [
        truth["entry_esp"]]
    for slot in frame["slots"]:
        register = slot["name"].removeprefix("saved ")
        if slot["kind"] == "return-address":
            assert word(step, slot) == slot["value"]["pointer"] == truth["return_address"]
        elif register in truth["registers"] and not slot["unset"]:
            assert word(step, slot) == truth["registers"][register], slot
    saved_ebp = [slot["address"] for slot in frame["slots"] if slot["kind"] == "saved-ebp"]
    if frame["call"]["level"] == 0:
        assert frame["ebp"] == (step["ebp"] if step["ebp"] in saved_ebp else None)


def check_slots(step, frame, truth):
    for slot in frame["slots"]:
        is_untouched = set(contents(step, slot)) == {POISON}
        is_half_copied = slot["kind"] == "parameter" and slot["size"] > 4
        is_filler = slot["kind"] == "padding" and slot["address"] < truth["entry_esp"]
        if slot["unset"] and not is_half_copied or is_filler:
            assert is_untouched, slot
        if slot["kind"] in ("access-link", "return-pointer") and not slot["unset"]:
            assert slot["value"]["target"]["level"] > frame["call"]["level"], slot
    known = [slot["value"] for slot in frame["slots"]
             if slot["kind"] == "parameter" and not slot["unset"]] + frame["parameters"]
    for value in known:
        expected = re.match(r"[pP](\d+)\b", value["name"])
        if expected and value["text"] not in ("?", "<optimised away>"):
            assert value["text"].split()[0] == expected[1], value


def names_by_function(steps):
    names = {}
    for frame in (frame for step in steps for frame in step["frames"]):
        names.setdefault(frame["call"]["function"], set()).update(
            slot["name"] for slot in frame["slots"] if not slot["unset"])
    return names


def gcc_copies_a_char():
    """Older versions work on a copy of a char parameter, and newer ones on the caller's word."""
    return "movb" in subprocess.run(["i686-linux-gnu-gcc", "-xc", "-S", "-o-", "-"], text=True,
                                    input="int f(char c) { return c; }", capture_output=True).stdout


EXPECTED_NAMES = {
    "c": {
        "plain": {"p1", "p2", "sum", "small", "i", "i (out of scope)", "padding", "saved ebp"},
        "copied": {"p3", *["p3 (as passed)"] * gcc_copies_a_char(),
                   "p5", "p5 (as passed)", "p6", "temporary"},
        "returned": {"return pointer", "p8", "made"},
        "variable_length": {"squares", "address of squares", "allocated at run time"},
        "middle": {"access link", "access link (copy)", "p11"},
        "inner": {"access link", "p12"},
        "in_registers": {"p15", "p16", "p17"},
        "main": {"p1", "argv", "return address (copy)", "saved ecx", "argument", "kept"},
    },
    "pie-with-canaries": {"plain": {"canary", "p1"}, "inner": {"access link"}},
    "no-frame-pointer": {"plain": {"p1", "p2", "sum"}, "returned": {"return pointer"}},
    "optimised": {"recursive": {"return address"}, "main": {"p1", "argv"}},
    "c++": {"Counter::add": {"this", "p2"}, "doubled": {"return pointer", "original", "calls"}},
    "pascal": {"INNER": {"access link", "P7"}, "MADE": {"return pointer"}, "MANY": {"P1", "P5"}},
    "assembly": {"start": {"saved esi", "saved ebp"}, "frameless": {"saved ebx"}},
}


@pytest.mark.parametrize("build", BUILDS)
def test_frames_agree_with_a_shadow_stack(build, tmp_path):
    steps = record(tmp_path, build)
    for step in steps:
        print(step["instruction"])
        assert len(step["frames"]) == len(step["shadow"])
        check_tiling(step)
        for frame, truth in zip(step["frames"], step["shadow"]):
            check_linkage(step, frame, truth)
            check_slots(step, frame, truth)
    names = names_by_function(steps)
    for function, expected in EXPECTED_NAMES[build].items():
        assert expected <= names[function]
    if build in ("c", "c++", "pascal"):
        assert [function for function in names if "?" in names[function]] in ([], ["aligned"])
