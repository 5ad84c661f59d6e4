"""The figures of the chapter "More for compilers", against GDB and the ELF file."""

from course.evidence import (HEX, address, as_gdb_spells, figure, output, part, recordings, rows,
                             stops_at, survey, symbols)


def test_closures_shows_the_real_trampoline():
    (stop,) = stops_at("closures", "apply", "function", "!x/2i function")
    pointer, code = stop.answers
    total = address(stop.frames[1], "total")
    assert figure(rf"pointer to add is {HEX}", part("closures", 1)) == pointer
    assert stop.frames[1].esp <= pointer < stop.frames[1].ebp
    assert figure(rf"mov +\${HEX},%ecx", part("closures", 1)) == total
    assert figure(rf"mov +\${HEX},%ecx", code) == total
    assert symbols("closures")[figure(r"jmp +(\S+)", part("closures", 1))] == figure(
        r"jmp +(0x\w+)", code)
    assert figure(rf"{HEX}  the word {HEX}", part("closures", 2)) == (pointer, 0)


def test_closures_on_the_heap_and_in_cxx():
    assert rows(r"total = (\d+)} .* gives (\d+)", part("closures", 3)) == [(10, 11), (20, 21)]
    total = figure(rf"total is at {HEX}", part("closures", 4))
    assert rows(r"hold (\w+) .* gives (\d+)", part("closures", 4)) == [(10, 11), (total, 21)]


def test_displays_counts_what_gdb_steps_through():
    drawn = rows(r": (\d+) instructions\n((?:    .*\n)+)", output("displays"))
    for (count, listing), steps in zip(drawn, recordings("displays"), strict=True):
        stepped = [as_gdb_spells(step["instruction"]) for step in steps[2:-1]]
        assert list(map(as_gdb_spells, listing.splitlines())) == stepped and count == len(stepped)
    assert drawn[0][0] - drawn[1][0] == 2
    assert rows(r"helper.* main +(\w+) +middle +inner", part("displays", 1)) == [
        "helper", "outer"]


def test_unwinding_draws_gdbs_backtraces():
    stops = survey("unwinding", {"draw_stack": [], "draw_saved": []})
    seen = [(stop.frames[2].ebp, [frame.function for frame in stop.frames[:1:-1]])
            for stop in stops["draw_stack"]]
    drawn = rows(rf"ebp = {HEX}  stack: (.*)", output("unwinding"))
    assert [(ebp, names.split()) for ebp, names in drawn] == seen
    assert [len(names) for _, names in seen] == [4, 1, 4, 4, 3, 2, 1]
    assert rows(r"Destructors run: (\d)", output("unwinding")) == [0, 3]

    main = stops["draw_saved"][0].frames[1]
    saved = dict(rows(rf"^  (e\w\w) +{HEX}", part("unwinding", 1)))
    assert saved["ebp"] == main.ebp and abs(saved["esp"] - main.esp) <= 16
    assert symbols("unwinding")["main"] < saved["eip"] < main.eip


def test_collector_finds_the_real_roots():
    first, *_ = stops_at("collector", "collect", "global", "!up", "local", "in_register")
    roots = rows(rf"root {HEX} in (\w+).* marks (.*)", part("collector", 1))
    assert roots == [(first.answers[0], "static", "A B"), (first.answers[2], "main", "D"),
                     (first.answers[3], "register", "E")]
    heaps = rows(r"^  (?:after|dropped) +(\[.*)", output("collector"))
    kept = [set(rows(r"\[(\w)", line)) for line in heaps]
    assert kept == [set("ABDE"), set("ABD"), set("ABDXY"), set("ABD")]
    before, after = rows(rf"global = {HEX} +the integer = (\d+)", part("collector", 4))
    assert before[0] != after[0] and before[1] == first.answers[2] != after[1]
