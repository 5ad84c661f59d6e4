"""The third chapter's figures, against GDB and the ELF file."""

from course.evidence import (
    HEX, address, as_gdb_spells, figure, line_of, output, part, recordings, rows, stops_at, survey,
    symbols, value,
)

LINKS = rf"^  (\w+) +(\d)  {HEX}  {HEX} (\w+) +{HEX} (\w+)"


def entries(name, *functions):
    """GDB locations for the first instructions of nested functions, whose symbols are NAME.N."""
    starts = {symbol.split(".")[0]: start for symbol, start in symbols(name).items()}
    return {function: f"*{starts[function]}" for function in functions}


def test_without_nesting_a_name_is_a_static_address():
    instruction, place = figure(rf"is   (.*)   and global is at {HEX}", part("access-links", 1))
    assert place == symbols("access-links")["global"] and f"{place:#x}" in instruction
    assert as_gdb_spells(instruction) == recordings("access-links")[0][-2]["instruction"]


def test_access_links_are_what_ecx_held():
    starts = entries("access-links", "outer", "middle", "inner", "helper")
    stops = survey("access-links", {**{start: [] for start in starts.values()}, "draw_links": []})
    frames = {frame.function: frame for frame in stops["draw_links"][0].frames}
    drawn = rows(LINKS, part("access-links", 3))
    assert [(name, depth, caller, parent) for name, depth, _, _, caller, _, parent in drawn] == [
        ("outer", 2, "main", "main"),
        ("middle", 3, "outer", "outer"),
        ("inner", 4, "middle", "middle"),
        ("helper", 3, "inner", "outer"),
    ]
    for name, _, ebp, control, caller, access, parent in drawn:
        assert (ebp, control) == (frames[name].ebp, frames[caller].ebp)
        assert access == stops[starts[name]][0].ecx
        assert frames[parent].esp <= access < frames[parent].ebp

    uses = rows(rf"(\w) at {HEX}, in (\w+) +p = (\d), d = (\d) .*: (\d)", part("access-links", 2))
    assert [row[3:] for row in uses] == [(4, d, 4 - d) for d in (4, 3, 2, 1)]
    assert all(place == address(frames[owner], name) for name, place, owner, *_ in uses)
    calls = rows(r"p = (\d), x = (\d) +links followed: (\d)", part("access-links", 4))
    assert calls == [(p, x, p - x + 1) for p, x in [(1, 2), (2, 3), (3, 4), (4, 3)]]


def test_dynamic_scope_gives_two_answers():
    stops = stops_at("dynamic-scope", line_of("dynamic-scope", "C itself says"), "x", "&x")
    for number, stop in enumerate(stops, 1):
        caller = stop.frames[1]
        assert rows(rf"(static|dynamic): .* x = (\d) at {HEX}", part("dynamic-scope", number)) == [
            ("static", *stop.answers), ("dynamic", value(caller, "x"), address(caller, "x")),
        ]
    assert rows(r"links .* x = (\d)", part("dynamic-scope", 2)) == [1, 2]


def test_parameters_leave_2_8_and_9():
    stops = survey("parameters", {"draw_values": ["a"], "by_reference": ["x", "y", "z"]})
    seen = [stop.answers[0] for stop in stops["draw_values"]]
    assert rows(r"z = \d+ +a = (\d+)", output("parameters")) == seen
    assert rows(r"^By \w+, a = (\d+)", output("parameters")) == seen[2::3] == [2, 8, 9]

    (stop,) = stops["by_reference"]
    a = symbols("parameters")["a"]
    assert rows(HEX, part("parameters", 2)) == [*stop.answers, a]
    assert stop.answers == [address(stop.frames[1], "temporary"), a, a]
    thunks = [symbols("parameters")[name] for name in ("thunk_a_plus_b", "thunk_a")]
    assert rows(HEX, part("parameters", 3)) == thunks


def test_pascal_frames_are_gdbs():
    leaving, inner = line_of("pascal", "W2 returns"), line_of("pascal", "n := n + 1")
    drawn = rows(rf"^  {HEX}  ebp\S* +\| (.{{15}}) *(\w+) \|", part("pascal", 2))
    ending = line_of("pascal", "Now x = ")
    stops = survey("pascal", {
        leaving: ["&X", "&Y", "sizeof X", "sizeof Y"]
        + [f"*(unsigned {'short' if shown < 100 else ''} *){place}" for place, _, shown in drawn],
        ending: ["X", "Y * 10"],
        inner: [],
    })
    (stop,) = stops[leaving]
    x, y, x_size, y_size, *words = stop.answers
    assert rows(rf"at {HEX}, (\d) bytes", part("pascal", 1)) == [(x, x_size), (y, y_size)]
    assert (x_size, y_size) == (2, 8) and words == [shown for _, _, shown in drawn]

    w2, w1 = stop.frames[:2]
    assert [place for place, _, _ in drawn] == [
        address(w1, "X1"), w1.ebp + 8, w1.saved["eip"], w1.ebp, address(w1, "A"),
        w2.saved["eip"], w2.ebp, address(w2, "B"),
    ]
    assert words[:2] == [10, y]
    assert stops[ending][0].answers == [10, 25] and "Now x = 10 and y = 2.5" in part("pascal", 2)

    outer = stops[inner][0].frames[1].ebp
    links = rf"Inner:  ebp {HEX} +control link {HEX} +access link {HEX}"
    assert rows(links, part("pascal", 4)) == [
        (stop.ebp, stop.frames[1].ebp, outer) for stop in stops[inner]
    ]


def test_pascal_simplified_layout():
    sums = rows(r"(\w+ \d(?: \+ [\w ]+ \d)+) = (\d+) bytes", part("pascal", 3))
    assert [(rows(r" (\d)", terms), total) for terms, total in sums] == [
        ([2, 6], 8), ([2, 4, 2, 4], 12), ([2, 4], 6),
    ]
    assert "at most 64 KB" in part("pascal", 3) and "leaves out the saved BP" in part("pascal", 3)
