"""The second chapter's figures, against GDB, the ELF file and a compiler for Win32."""

import glob
import re
import subprocess

import pytest

from course.evidence import (HEX, address, as_gdb_spells, entry_and_return, figure, line_of, output,
                             part, recordings, rows, stops_at, survey, symbols, transcript, value)
from cutaway.toolchain import catalog

SLOT = rf"^  {HEX}  ebp([-+]\d+)? +\| (.{{14}}) +(.*?) \| (.*)"


def drawings(name):
    """Each picture of the stack: its esp, and {function: {slot: (address, offset, value)}}."""
    for picture, esp in rows(rf"^( +\+-- \w(?:.*\n)+? +\+-+\+) esp = {HEX}", output(name)):
        boxes = re.split(r"^ +\+-- (\w+) -*\+\n", picture, flags=re.MULTILINE)[1:]
        yield esp, {
            function: {
                slot.strip(): (place, offset or 0, shown)
                for place, offset, slot, shown, _ in rows(SLOT, box) if slot.strip() != "."
            }
            for function, box in zip(boxes[::2], boxes[1::2])
        }


def offsets(box):
    return {slot: offset for slot, (_, offset, _) in box.items()}


def assert_box_is_frame(box, frame):
    for slot, (place, offset, shown) in box.items():
        assert place == frame.ebp + offset
        if slot == "return address":
            assert place == frame.saved["eip"]
        elif slot.startswith("saved "):
            assert place == frame.saved[slot.split()[1]]
        elif slot in frame.variables:
            assert place == address(frame, slot)
            if not str(shown).endswith("ints"):
                assert frame.variables[slot]["text"].startswith(str(shown).rstrip('"'))
        else:
            assert slot in ("bonus / 2", "canary", "(pointer)")
    assert set(frame.variables) <= set(box)
    saved = {f"saved {name}" for name in frame.saved if name.startswith("e")}
    assert saved - {"saved eip"} <= set(box)


@pytest.mark.parametrize("name", ["frames", "locals", "vla", "overflow"])
def test_every_slot_drawn_is_where_gdb_has_it(name):
    pictures = list(drawings(name))
    words = [
        (place, shown) for _, boxes in pictures for box in boxes.values()
        for slot, (place, _, shown) in box.items() if slot in ("return address", "saved ebp")
    ]
    stops = stops_at(name, "draw_stack", *(f"*(unsigned *){place}" for place, _ in words))
    assert len(stops) == len(pictures)
    index = 0
    for (esp, boxes), stop in zip(pictures, stops):
        frames = stop.frames[len(boxes):0:-1]
        assert list(boxes) == [frame.function for frame in frames]
        assert frames[-1].esp <= esp <= min(place for place, _, _ in [*boxes.values()][-1].values())
        for box, frame in zip(boxes.values(), frames):
            assert_box_is_frame(box, frame)
            assert [shown for _, shown in words[index:index + 2]] == stop.answers[index:index + 2]
            index += 2


def test_frames_shows_every_field_of_a_record():
    roles = {role.split(" to ")[0] for *_, role in rows(SLOT, part("frames", 2))}
    assert {"parameter", "control link", "the caller's register", "local", "temporary"} <= roles
    _, (_, boxes) = drawings("frames")
    _, offset, shown = boxes["score"]["bonus / 2"]
    (stop,) = stops_at("frames", "square", "!disassemble score")
    stored_before_the_call = rf"fstps +{offset:#x}\(%ebp\)\n.*\n.*\n.*\n.*call.*add_squares"
    assert re.search(stored_before_the_call, stop.answers[0])
    assert shown == "2.5"


def assert_steps_are_gdbs(printed, steps):
    """Each row gives an instruction, and esp and ebp after it."""
    drawn = rows(rf"^  \w+ +([a-z].*?) +{HEX} +[-+\d]* +{HEX}", printed)
    stepped = iter(
        (as_gdb_spells(step["instruction"]), after["esp"], after["ebp"])
        for step, after in zip(steps, steps[1:])
    )
    assert all((as_gdb_spells(text), esp, ebp) in stepped for text, esp, ebp in drawn)
    return [as_gdb_spells(text) for text, _, _ in drawn]


def test_frames_steps_as_gdb_does():
    (steps,) = recordings("frames")
    drawn = assert_steps_are_gdbs(part("frames", 3), steps)
    assert len(drawn) == len(steps) - 3  # all but the recorder's test, jump and end mark
    prologue = part("frames", 3).split("The prologue")[1].split("The body")[0]
    assert rows(r"^  add +(\w+)", prologue)[-3:] == ["push", "mov", "sub"]
    assert figure(r"eax = (\d+)", part("frames", 3)) == entry_and_return(steps)[1]["eax"] == 7


def test_locals_are_reordered_and_more_so_with_the_protector():
    declared = ["flag", "name", "count", "ratio", "year"]
    assert rows(r"ebp-\d+ +(\w+)", part("locals", 1)) == declared
    (_, plain), (_, guarded) = drawings("locals")
    boxes = (plain["plain"], guarded["guarded"])
    orders = [[slot for slot in box if slot in declared] for box in boxes]
    assert declared != orders[0] != orders[1] != declared and orders[1][0] == "name"

    stops = survey("locals", {"guarded": ["!disassemble"], line_of("locals", "depth < 3"): []})
    (code,), descents = [stop.answers[0] for stop in stops.pop("guarded")], stops.popitem()[1]
    assert re.search(rf"%gs:0x14,%eax\n.*%eax,{offsets(guarded['guarded'])['canary']:#x}\(", code)
    assert rows(rf"ebp = {HEX}, its local is at {HEX} = ebp(-\d+)", part("locals", 4)) == [
        (stop.ebp, address(stop.frames[0], "here"), address(stop.frames[0], "here") - stop.ebp)
        for stop in descents
    ]


def test_activation_tree_is_gdbs_backtrace_at_each_call():
    finished = "return_order[returns++] = call"
    source = catalog.find("activation-tree").sources[0].read_text().splitlines()
    ends = [f"activation-tree.c:{n}" for n, line in enumerate(source, 1) if finished in line]
    stops = survey("activation-tree", {"called": [], **{end: ["returns", "call"] for end in ends}})
    paths = [
        [f"{f.function}({value(f, 'low')},{value(f, 'high')})" for f in stop.frames[-2:0:-1]]
        for stop in stops["called"]
    ]
    drawn = rows(r"^ +(\d+)  ([|+ -]*)(\S+) +main (.*)", part("activation-tree", 1))
    assert [(len(indent) // 3, call, stack.split()) for _, indent, call, stack in drawn] == [
        (len(path) - 1, path[-1], path) for path in paths
    ]
    returned = [call for _, call in sorted(stop.answers for end in ends for stop in stops[end])]
    assert figure(r"returned: (.*)", part("activation-tree", 2)).split() == list(map(str, returned))
    assert returned == [3, 4, 5, 2, 7, 8, 9, 6, 10, 1]


def test_conventions_as_gdb_steps_through_them():
    foo, *calls = recordings("conventions")
    assert "call foo" in assert_steps_are_gdbs(part("conventions", 1), foo)
    entry, _ = entry_and_return(foo)
    assert entry["stack"][1:3] == [3, 0x40200000]  # 2.5 as a float
    assert rows(rf"{HEX}  esp\+\d  (. = .*)", part("conventions", 1)) == [
        (entry["esp"] + 8, "m = 2.5"), (entry["esp"] + 4, "n = 3"),
    ]

    drawn = rows(rf"^  (\w+) +(\S+) +(\S+) +(\S+) +{HEX}  {HEX} +(\d+)", part("conventions", 2))
    assert [(*row[:4], row[6]) for row in drawn] == [
        ("cdecl", "esp+4", "esp+8", "esp+12", 0),
        ("stdcall", "esp+4", "esp+8", "esp+12", 12),
        ("fastcall", "ecx", "edx", "esp+4", 4),
        ("thiscall", "ecx", "esp+4", "esp+8", 8),
    ]
    for hundreds, (row, steps) in enumerate(zip(drawn, calls), 1):
        entry, back = entry_and_return(steps)
        places = {**entry, **{f"esp+{4 * i}": word for i, word in enumerate(entry["stack"])}}
        assert [places[place] - 100 * hundreds for place in row[1:4]] == [1, 2, 3]
        assert row[4:] == (entry["esp"], back["esp"], back["esp"] - entry["esp"] - 4)


def for_win32(source):
    """The assembly that clang, which comes with the linters, writes for 32-bit Windows."""
    compilers = sorted(glob.glob("/usr/bin/clang-[0-9]*"))
    if not compilers:
        pytest.skip("clang is not installed")
    command = [compilers[-1], "--target=i686-pc-windows-msvc", "-O1", "-S", "-xc", "-o-", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout


def test_conventions_names_in_elf_and_on_win32():
    in_file = symbols("conventions")
    drawn = rows(r"^  (cdecl|stdcall|fastcall) +(\w+) +(\S+)", part("conventions", 3))
    assert [decorated for _, _, decorated in drawn] == ["_f", "_f@12", "@f@12"]
    for convention, name, decorated in drawn:
        assert name == f"f_{convention}" and name in in_file
        assert f"\n{decorated}:" in for_win32(f"void __{convention} f(int a, int b, int c) {{}}")
    for signature, mangled in rows(r"^  (f\(.*\)) +(_Z\w+)", part("conventions", 3)):
        demangled = subprocess.check_output(["i686-linux-gnu-c++filt", mangled], text=True)
        assert mangled in in_file and demangled.strip() == signature


def test_returns_as_gdb_steps_through_them():
    recorded = recordings("returns")
    word, wide, assigned, initialised, pair, win32 = map(entry_and_return, recorded)
    assert rows(rf"eax = {HEX}", part("returns", 1)) == [word[1]["eax"], wide[1]["eax"]]
    assert figure(r"long long +(\w+)", part("returns", 1)) == wide[1]["edx"] << 32 | wide[1]["eax"]
    assert figure(rf"edx = {HEX}", part("returns", 1)) == wide[1]["edx"]

    pointers = [(entry["stack"][1], back["eax"]) for entry, back in (assigned, initialised, pair)]
    assert rows(rf"hidden pointer {HEX}; eax on return {HEX}", output("returns")) == pointers
    assert all(passed == returned for passed, returned in pointers)
    assert figure(r"ends with +ret +\$(\w+): esp rises by (\d+)", output("returns")) == (
        4, assigned[1]["esp"] - assigned[0]["esp"])
    # gcc copies with one instruction, or in newer versions with a loop that ends in jb.
    copies = [{s["eip"] for s in steps if re.search(r"movs|\bjb ", s["instruction"])}
              for steps in recorded[2:4]]
    assert list(map(len, copies)) == [2, 1]
    destination = figure(rf"-> global {HEX}: two copies", output("returns"))
    assert destination == symbols("returns")["global"]
    assert figure(rf"-> fresh {HEX}: one copy", output("returns")) == pointers[1][0]

    assert figure(r"edx = (\d), eax = (\d)", part("returns", 3)) == (2, 1)
    assert (win32[1]["edx"], win32[1]["eax"]) == (2, 1)
    code = for_win32("struct p { int a, b; }; struct p f(void) { return (struct p){1, 2}; }")
    assert re.search(r"\$1, %eax\s+movl\s+\$2, %edx\s+ret", code)


def test_vla_lies_below_the_fixed_locals_behind_a_pointer():
    short, long = (boxes["with_array"] for _, boxes in drawings("vla"))
    for box in (short, long):
        assert list(box)[-1] == "array" and box["(pointer)"][2] == box["array"][0]
    assert offsets(long).pop("array") < offsets(short).pop("array")
    assert {**offsets(short), "array": 0} == {**offsets(long), "array": 0}
    code = stops_at("vla", "with_array", "!disassemble")[0].answers[0]
    assert re.search(rf"mov +{offsets(short)['(pointer)']:#x}\(%ebp\),%eax\n.*,\(%eax\)", code)


def test_dangling_reads_what_gdb_reads():
    before, after = line_of("dangling", "at_first = *"), line_of("dangling", "later = *")
    questions = {before: ["pointer", "*pointer"], after: ["*pointer"], "dangle": ["&i"]}
    stops = survey("dangling", {**questions, "return_directly": ["!disassemble"]})
    pointer, at_first = stops[before][0].answers
    assert rows(HEX, part("dangling", 1)) == [pointer, pointer] == stops["dangle"][0].answers * 2
    assert rows(r"reads (\d+)", part("dangling", 1)) == [at_first, *stops[after][0].answers]
    assert at_first == 20 != stops[after][0].answers[0]
    assert figure(rf"gives {HEX}", part("dangling", 2)) == 0
    assert re.search(r"mov +\$0x0,%eax", stops["return_directly"][0].answers[0])


def test_overflow_meets_the_limit_and_then_the_return_address():
    (stop,) = stops_at("overflow", "greet", "calls", "!disassemble recurse")
    calls, size = figure(r"(\d+) calls, of (\d+) bytes", part("overflow", 1))
    locals_size = int(re.search(r"sub +\$(\w+),%esp", stop.answers[1])[1], 16)
    assert (calls, size) == (stop.answers[0], locals_size + 8)
    assert 0 <= 8 * 2**20 - calls * size < 4096
    assert figure(rf"SIGSEGV: write at {HEX}", part("overflow", 1)) in range(0xBF7FF000, 0xBF800000)
    assert "0x41414141" in transcript("overflow").split("greet now returns")[1].split("\n", 1)[1]
