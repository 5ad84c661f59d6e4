"""The first chapter's figures, against the ELF file and GDB."""

import re

import pytest
from course.evidence import (
    HEX, address, as_gdb_spells, figure, line_of, output, part, recordings, rows, sections,
    stops_at, survey, symbols, transcript, value,
)


def test_layout_puts_each_example_in_its_section():
    drawn = {
        area: (start, example)
        for area, example, start in rows(
            rf"\| (\S+) +\d+ .. \| {HEX} .*\n  {HEX}", part("layout", 1)
        )
    }
    in_file, section = symbols("layout"), sections("layout")
    for area, symbol, name in [
        ("code", "main", ".text"),
        ("constants", "constant", ".rodata"),
        ("data", "initialised", ".data"),
        (".bss", "zeroed", ".bss"),
    ]:
        start, example = drawn[area]
        assert example == in_file[symbol] and example in section[name]
        assert start <= section[name].start

    (stop,) = stops_at("layout", "draw_address_space", "stdout")
    main = stop.frames[1]
    assert drawn["stack"][1] == address(main, "local")
    assert drawn["heap"][1] == value(main, "block")
    assert drawn["heap"][0] == -(-section[".bss"].stop // 4096) * 4096
    assert drawn["libraries"] == (0x40000000, stop.answers[0])
    assert figure(rf"kernel +(\d+) MB \|\n  {HEX}", part("layout", 1)) == (1024, 0xC0000000)
    assert "Windows keeps 2 GB" in part("layout", 3)


def test_layout_shows_stack_and_heap_closing_in():
    drawn = rows(rf"local at {HEX} +block at {HEX} +(\d+) bytes", part("layout", 2))
    frames = [stop.frames[0] for stop in stops_at("layout", line_of("layout", "call < 3"))]
    assert [row[:2] for row in drawn] == [(address(f, "local"), value(f, "block")) for f in frames]
    for (local, block, gap), (next_local, next_block, _) in zip(drawn, drawn[1:]):
        assert next_local < local and next_block > block and gap == local - block


def test_storage_addresses_and_instructions():
    compare = stops_at("storage", "fork_recorder")[0].frames[1]
    assert figure(rf"address +{HEX} +{HEX} +{HEX}", part("storage", 1)) == (
        symbols("storage")["global"], address(compare, "local"), value(compare, "block"),
    )
    drawn = rows(r"^  .{14} (mov.*)", part("storage", 2))
    stepped = [
        step["instruction"]
        for steps in recordings("storage") for step in steps if "mov" in step["instruction"]
    ]
    assert list(map(as_gdb_spells, drawn)) == stepped and len(stepped) == 4


def test_storage_static_local_and_static_record():
    counted = line_of("storage", "static int kept = %d")
    record = line_of("storage", "With one static record")
    stops = survey("storage", {counted: [], record: ["wrong", "&record.n", "sizeof record"]})
    frames = [stop.frames[0] for stop in stops[counted]]
    assert rows(rf"kept = (\d) at {HEX} +int fresh = (\d) at {HEX}", part("storage", 3)) == [
        (value(f, "kept"), address(f, "kept"), value(f, "fresh"), address(f, "fresh"))
        for f in frames
    ]
    assert [value(frame, "kept") for frame in frames] == [1, 2, 3]

    wrong, n, size = stops[record][0].answers
    assert rows(rf"static: n = \d at {HEX}", part("storage", 4)) == [n] * 3
    assert len(set(rows(rf"stack: +n = \d at {HEX}", part("storage", 4)))) == 3
    assert figure(r"record of (\d+) bytes, 3! = (\d)", part("storage", 4)) == (size, wrong)
    assert (figure(r"each call, 3! = (\d)", part("storage", 4)), wrong) == (6, 1)


def test_padding_draws_each_byte_where_the_debug_information_has_it():
    structs = {"tidy": 16, "loose": 20, "loose8": 24}
    questions = [f"sizeof(struct {name})" for name in structs]
    for name in structs:
        for member in "abcd":
            field = f"((struct {name} *)0)->{member}"
            questions += [f"&{field}", f"sizeof {field}"]
    answers = iter(stops_at("padding", "draw_bytes", *questions)[0].answers)
    assert [next(answers) for _ in structs] == list(structs.values())

    for number, size in enumerate(structs.values(), 1):
        expected = ["."] * size
        for member in "abcd":
            offset, length = next(answers), next(answers)
            expected[offset:offset + length] = member * length
        drawn = part("padding", number)
        assert re.findall(r"[a-d.]", figure(r"byte   (.*)", drawn)) == expected
        assert figure(r"(\d+) bytes: 14 of members, (\d+) of", drawn) == (size, size - 14)


def test_null_faults_at_the_members_offsets():
    (stop,) = stops_at("null", "set_value", "&node->key", "&node->next", "&node->value")
    key, following, written = stop.answers
    assert rows(rf"SIGSEGV: read at {HEX}", part("null", 1)) == [key, following]
    assert figure(rf"mmap gives is at {HEX}", part("null", 2)) == 0x10000
    report = transcript("null").split("node->value = 7")[1]
    assert f"{written:#010x}" in report and "set_value" in report and "null" in report.lower()


def test_wild_pointer_holds_what_the_earlier_frame_left():
    left, found = line_of("wild", "number_left = number"), line_of("wild", "return pointer")
    stops = survey("wild", {left: ["&number", "number"], found: ["&pointer", "pointer"]})
    assert stops[left][0].answers == stops[found][0].answers
    assert rows(rf"at {HEX}, and \w+ {HEX}", part("wild", 1)) == [tuple(stops[left][0].answers)] * 2
    assert rows(rf"SIGSEGV: (\w+) at {HEX}, (.*)", output("wild")) == [
        ("write", stops[found][0].answers[1], "not your memory"),
        ("read", 0xC0100000, "not your memory"),
        ("write", symbols("wild")["main"], "not allowed"),
    ]
    assert "0x12345678" in transcript("wild").split("++*(int *)0x12345678")[1]


def test_bare_has_no_library_and_draws_the_real_stack():
    assert ".interp" not in sections("bare") and "__libc_start_main" not in symbols("bare")
    drawn = rows(rf"^  {HEX}  {HEX}  ", part("bare", 1) + part("bare", 3))
    show = symbols("bare")["subtract.show"]
    questions = [f"*(unsigned *){place}" for place, _ in drawn]
    (stop,) = stops_at("bare", f"*{show}", *questions)
    assert stop.answers == [word for _, word in drawn]
    assert [place - stop.ebp for place, _ in drawn[-5:]] == [12, 8, 4, 0, -4]
    assert [word for _, word in drawn[-5:] if word < 10] == [4, 9, 0, 5]
    assert drawn[0] == (stop.ebp + 16, 1)
    assert "argv[] -> /home/bare\n" in part("bare", 1)
    line = figure(r"^(  write.*\n)", part("bare", 2))
    assert figure(rf"It wrote {HEX} bytes", part("bare", 2)) == len(line)


@pytest.mark.parametrize("name", ["null", "wild", "overflow", "free-list"])
def test_the_kernel_explains_an_intended_crash(name):
    assert len(re.findall("^cutaway:", transcript(name), re.MULTILINE)) > 5
