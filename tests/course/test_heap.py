"""The last chapter's figures, against GDB. test_on_linux.py has the regions and faults."""

import re

from course.evidence import (
    HEX, binary, figure, line_of, output, part, rows, sections, stops_at, survey,
)
from support import cutaway

PAGE = 4096


def test_brk_moves_by_bytes_and_maps_by_pages():
    start = -(-sections("brk")[".bss"].stop // PAGE) * PAGE
    assert figure(rf"starts at {HEX}", part("brk", 1)) == start
    drawn = rows(rf"sbrk\( *(-?\d+)\) +{HEX} +(\d+) +{HEX} +(\d)", output("brk"))
    stops = stops_at("brk", line_of("brk", "while (pages--)"), "*(unsigned *)&__curbrk")
    assert [row[1] for row in drawn] == [stop.answers[0] for stop in stops]
    asked = 0
    for change, the_break, total, end, pages in drawn:
        asked += change
        assert (the_break, total) == (start + asked, asked)
        assert pages == -(-asked // PAGE) and end == start + pages * PAGE
    assert rows(r"= 1 +(\w+)", part("brk", 2)) == ["works", "works", "works", "SIGSEGV"]
    assert figure(rf"write at {HEX}", part("brk", 2)) == start + 3 * PAGE


def test_mmap_rounds_protects_and_splits():
    region = rf"{HEX}-{HEX}  (...)"
    assert figure(region, part("mmap", 1)) == (0x50000000, 0x50002000, "rw-")
    assert 'the file holds "jello"' in part("mmap", 2)
    assert rows(r"  ([r-][w-]-) |(works|SIGSEGV)", part("mmap", 3)) == [
        ("rw-", ""), ("", "works"),
        ("r--", ""), ("", "works"), ("", "SIGSEGV"),
        ("---", ""), ("", "SIGSEGV"), ("", "SIGSEGV"),
    ]
    split = rows(region, part("mmap", 4))
    pages = [((a - 0x50000000) // PAGE, (b - a) // PAGE) for a, b, _ in split]
    assert pages == [(0, 5), (0, 2), (3, 2)]


def test_libraries_are_where_gdb_finds_them():
    stops = survey("libraries", {
        "draw_regions_of": ["!info sharedlibrary"], "draw_frames_of_libc": ["printf", "stdout"],
    })
    before, _, after = (stop.answers[0] for stop in stops["draw_regions_of"])
    assert "libm" not in before and "libm" in after
    code = rows(rf"{HEX}-{HEX}  r-x .* /lib/(.*)", output("libraries"))
    assert [name for _, _, name in code] == ["ld-linux.so.2", "libc.so.6", "libm.so.6"]
    for start, end, name in code:
        low, high = figure(rf"{HEX} +{HEX} .*{name}", after)
        # GDB gives the bounds of .text or, in newer versions, of the whole library.
        assert start <= low < high <= end or low <= start < end <= high
    assert figure(rf"ld.so, at {HEX}", part("libraries", 1)) == 0x40000000

    translations = rows(rf"{HEX} -> frame {HEX}", part("libraries", 3))
    printf, stdout, printf_again, stdout_again = translations
    assert [printf[0], stdout[0]] == stops["draw_frames_of_libc"][0].answers
    assert printf == printf_again
    assert stdout[0] == stdout_again[0] and stdout[1] != stdout_again[1]


def test_wholesale_counts_the_calls_that_the_kernel_sees():
    simple, retail = rows(r"^  \D+ (\d+) +(\d+) +[\d.]+%", part("wholesale", 1))
    log = cutaway("run", "--syscalls", binary("wholesale")).stderr
    calls = re.findall(r"\b(mmap2|brk|write)\(", log)
    runs = re.findall(r"(mmap2 ){1000,}(?:write )*((?:brk )+)", " ".join(calls) + " ")
    assert simple == (1000, 1000 * PAGE) and len(runs) == 1
    # glibc's first sbrk asks where the break is, before the heap moves it.
    assert runs[0][1].count("brk") - 1 == retail[0] < 10
    assert 1000 * 32 <= retail[1] <= 1000 * 32 + 2 * PAGE


def test_wholesale_thresholds():
    drawn = rows(rf"(\d+) bytes at {HEX}, (below|in a mapping)", output("wholesale"))
    stops = stops_at("wholesale", "draw_source", "size", "block", "((unsigned *)block)[-1] & 2")
    assert [row[:2] for row in drawn] == [tuple(stop.answers[:2]) for stop in stops]
    assert [(size, place >= 0x40000000, where != "below") for size, place, where in drawn] == [
        (131071, False, False), (131072, True, True),
        (131072, False, False), (131072, True, True), (131072, False, False),
    ]
    assert [stop.answers[2] for stop in stops[2:]] == [0, 2, 0]  # glibc's own IS_MMAPPED bit


def test_free_list_draws_the_blocks_that_are_in_memory():
    dump = "!x/80uw free_list_state.first"
    stops = survey("free-list", {
        "draw_blocks": ["free_list_state.first", dump],
        "draw_free_list": ["free_list_state.first", dump, "free_list_state.head"],
    })

    def words(stop):
        return [int(word) for word in re.findall(r"\t(\d+)", stop.answers[1])]

    def blocks(stop):
        found, offset = [], 0
        while offset < 4 * 80:
            header = words(stop)[offset // 4]
            found.append((bool(header & 1), header & ~15))
            offset += header & ~15
        return found

    drawn = [
        [(name != "free", size) for name, size in rows(r"\[(\w+) (\d+)\]", line)]
        for line in rows(r"^  .*\) +(\[.*)", output("free-list"))
    ]
    assert drawn == [blocks(stop) for stop in stops["draw_blocks"]]
    assert [size for _, size in drawn[4][:5]] == [28 + 4, 112, 12 + 4, 44 + 4, 12 + 4]
    assert len(drawn[-1]) == len(drawn[-2]) - 2  # one free has merged three blocks

    holes = stops["draw_free_list"][0]
    first, _, expected = holes.answers
    listed = rows(rf"{HEX} +(\d+) +{HEX}  {HEX}", part("free-list", 2))
    for block, size, previous, following in listed:
        header, *links = words(holes)[(block - first) // 4:][:3]
        assert (block, size, [previous, following]) == (expected, header & ~15, links)
        expected = following
    assert expected == 0
    assert "0x66666666   is not in the heap" in part("free-list", 5)


def test_bitmap_draws_the_map_that_is_in_memory():
    state = "bitmap_state.bitmap"
    stops = survey("bitmap", {
        "draw_marks": [f"{state}.map[0]", f"{state}.backup[0]"],
        line_of("bitmap", "With the heap nearly full"): [
            f"{state}.backup - {state}.map", "bitmap_state.capacity", f"{state}.repairs",
            f"{state}.map[499]", f"{state}.map[500]", f"{state}.full[14]", f"{state}.full[15]",
        ],
    })
    marks, (last,) = stops.values()
    drawn = [
        int("".join(reversed(re.findall(r"([01]{2}) (?:head|body|free)", line))), 2)
        for line in rows(r"^(  .* [01]{2} free)$", output("bitmap"))
    ]
    assert drawn == [stop.answers[number == 5] for number, stop in enumerate(marks)]
    assert drawn[0] == 0b01_01_11 and drawn[4] == 0 and drawn[6] == drawn[3] | 0b11
    taken = figure(r"300 bytes took (\d) blocks, .* (\d+) bytes, so (\d+)", output("bitmap"))
    assert taken == (3, 384, 84)

    ints, capacity, repairs, *words = last.answers
    room = figure(r"1 MB in 128-byte blocks.* (\d+) blocks.\n.* (\d+) ints", output("bitmap"))
    assert room == (capacity, ints)
    assert (capacity, ints) == (8192, 512)
    assert figure(r"Repairs: (\d)", output("bitmap")) == repairs == 1
    assert words == [0xFFFFFFFF, 0b11, 0xFFFFFFFF, 2**20 - 1]
    assert rows(r"(\d+) words read", part("bitmap", 4)) == [501, 16]

    table = rows(r"(\d+) +(\d+) bytes +(\d+) bytes +(\d+) KB +(.*)", part("bitmap", 3))
    for block, waste, size, large, fits in table:
        assert size == 2**20 // block * 2 // 8 and large == size * 16 // 1024
        assert abs(waste - block / 2) <= block / 10 and (fits == "fits") == (large <= 32)


def test_pool_draws_the_list_and_the_bits_that_are_in_memory():
    stops = survey("pool", {
        "draw_list": ["slab->free ? ((char *)slab->free - pages[0]) / 400 : 99"],
        "draw_bitmap": ["slab->map"],
    })
    lists = [line.split()[::2] for line in rows(r"free list:(.*) end", part("pool", 1))]
    heads = [int((slots or [99])[0]) for slots in lists]
    assert heads == [s.answers[0] for s in stops["draw_list"]]
    assert lists[3] == ["2", "4", "1"]
    bits = [int(line[::-2], 2) for line in rows(r"bitmap: (.*)", part("pool", 2))]
    assert bits == [stop.answers[0] for stop in stops["draw_bitmap"]]
    assert rows(r"gets slot (\d)", output("pool")) == [2, 1]


def test_composite_compares_every_heap_on_one_workload():
    table = rows(r"^  (\S+) +(\d+) KB +(\d+) KB +(\d+)%", part("composite", 1))
    heaps = ["free-list", "bitmap", "pool", "composite", "page", "glibc"]
    assert [row[0] for row in table] == heaps
    assert len({asked for _, asked, _, _ in table}) == 1
    assert all(abs(share - 100 * asked / held) < 1 for _, asked, held, share in table)
    share = {name: share for name, _, _, share in table}
    assert share["page"] < share["bitmap"] < share["free-list"] <= 100

    location = line_of("composite", "request %-3d")
    stops = stops_at("composite", location, "block", "((unsigned *)block)[-1] & ~15")
    drawn = rows(rf"{HEX} +a (\w+)", part("composite", 2))
    assert drawn == list(zip([s.answers[0] for s in stops], ["block", "slot", "block", "mapping"]))
    assert [stop.answers[1] for stop in stops[::2]] == [48, 5008]  # headers, on blocks alone
    assert drawn[3][0] >= 0x40000000
