"""GDB's `heap`, `whereis` and `frames`, against what the program itself knows of its blocks."""

import json
import re
from pathlib import Path

import pytest

from cutaway.base.options import HEAPS
from cutaway.lab.allocators import STARTER
from support import cutaway

SAMPLE = Path(__file__).parent / "sample.c"
TABLE = ("python import json; b = gdb.parse_and_eval('blocks'); print(json.dumps("
         "[[int(b[i][key]) for key in ('pointer', 'usable', 'freed')] for i in range(400)]))")
ROW = re.compile(r"^  (0x\w{8}) +([\d,]+)  (used|free)", re.MULTILINE)
STRUCTURE = {"glibc": r"tcache, 12 bytes: 0x\w+ -> 0x", "free-list": r"free list: 0x\w+ -> 0x",
             "bitmap": r"second level", "pool": r"slots of 16 bytes, by list",
             "composite": r"bin from [\d,]+ bytes: 0x\w+ -> 0x",
             "page": r"allocated in main, sample.c:23\s+freed in main, sample.c:27"}


def ask(options, *commands):
    """The output of each command, with the program stopped in `look`."""
    script = ["break look", "continue"]
    for command in commands:
        script += ["echo @@@\\n", command]
    result = cutaway("debug", "--batch", *(f"--ex={line}" for line in script), *options, SAMPLE)
    assert result.returncode == 0, result.stderr
    return result.stdout.split("@@@\n")[1:]


@pytest.mark.parametrize("heap, linking", [
    *((name, []) for name in (*HEAPS, "glibc")),
    ("glibc", ["--static"]), ("composite", ["--static"])])
def test_heap_draws_every_block(heap, linking):
    table, whole, abridged, inside, gone, frames = ask(
        ["--heap", heap, *linking], TABLE, "heap all", "heap", "whereis inside", "whereis gone",
        "frames")
    blocks = json.loads(table)
    drawn = {int(address, 16): int(size.replace(",", ""))
             for address, size, state in ROW.findall(whole) if state == "used"}
    live = {pointer: usable for pointer, usable, freed in blocks if not freed}
    if heap == "glibc":
        del live[blocks[1][0]]
        assert "are not drawn" in " ".join(whole.split())
    if linking:  # the C library has blocks of its own
        drawn = {pointer: size for pointer, size in drawn.items() if pointer in
                 {block[0] for block in blocks}}
    assert drawn == live
    assert whole.startswith(f"The {heap} heap: ") and re.search(STRUCTURE[heap], whole)
    assert len(abridged.splitlines()) < 130 and max(map(len, whole.splitlines())) <= 100

    assert re.search(rf"byte 10 of a heap block of {blocks[7][1]}\b", inside.replace(",", ""))
    assert "a free heap block" in gone
    assert re.search(rf"kept .* a heap block of {blocks[5][1]} bytes", frames)


def test_damage_ends_the_walk_and_is_said():
    _, drawing = ask(["--heap", "free-list"], "set var *(int *)(kept - 4) = -1", "heap")
    assert "rest of the heap cannot be read" in drawing and "0xffffffff" in drawing


def test_a_malloc_of_the_programs_own_is_not_taken_for_glibcs(tmp_path):
    (tmp_path / "main.c").write_text("#include <stdlib.h>\nint main(void) { return !malloc(9); }")
    result = cutaway("debug", "--batch", "--ex=heap", tmp_path / "main.c", STARTER)
    assert "glibc heap" not in result.stdout and "a malloc of its own" in result.stderr


def heap_of(tmp_path, body, *commands, options=()):
    """What `heap` draws at the end of a main with BODY, after COMMANDS."""
    (tmp_path / "main.c").write_text("#include <stdlib.h>\n#include <unistd.h>\n"
                                     f"int main(void) {{ {body}\nreturn 0; }}\n")
    script = ["until 4", *commands, "echo @@@\\n", "heap"]
    result = cutaway("debug", "--batch", *(f"--ex={line}" for line in script), *options,
                     tmp_path / "main.c")
    return result.stdout.split("@@@\n")[1]


@pytest.mark.parametrize("linking", [[], ["--static"]])
@pytest.mark.parametrize("before", ["", "sbrk(100);", "free(aligned_alloc(256, 2560));"])
def test_glibcs_records_are_found_wherever_they_lie(tmp_path, before, linking):
    """Blocks of the tcache's own size, in each of its layouts, are still the program's."""
    drawing = heap_of(tmp_path, before + "calloc(1, 384); calloc(1, 456); free(malloc(700));",
                      options=linking)
    rows = [(size, state) for _, size, state in ROW.findall(drawing)]
    assert {("396", "used"), ("460", "used"), ("700", "free")} <= set(rows), drawing
    assert drawing.count("the allocator's own records") == 1 and "tcache, 700 bytes" in drawing


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
def test_glibcs_other_arenas_and_tcaches(linking):
    script = ["break look", "continue", TABLE.replace("400", "120"), "echo @@@\\n", "heap all",
              "echo @@@\\n", "whereis blocks[60].pointer"]
    result = cutaway("debug", "--batch", *(f"--ex={line}" for line in script), *linking,
                     SAMPLE.with_name("arenas.c"))
    table, whole, place = result.stdout.split("@@@\n")
    blocks = json.loads(table.splitlines()[-1])
    drawn = {int(address, 16): (int(size.replace(",", "")), state)
             for address, size, state in ROW.findall(whole)}
    assert [drawn.get(pointer) for pointer, _, _ in blocks] == [
        (usable, "free" if freed else "used") for _, usable, freed in blocks], whole
    assert whole.count("not yet cut into blocks") == 4 and "cannot be read" not in whole
    assert len({pointer >> 20 for pointer, _, _ in blocks}) == 6  # each arena has two mappings
    assert f"a heap block of {blocks[60][1]:,} bytes" in place


def test_a_heap_with_no_tcache_is_drawn(tmp_path):
    drawing = heap_of(tmp_path, "aligned_alloc(32, 2000);")
    assert drawing.startswith("The glibc heap: 1 block in use") and "cannot be read" not in drawing


@pytest.mark.parametrize("change", ["TOP_OFFSETS = ()", "LISTS_BY_CHUNK_SIZE = {0x100: 40}"])
def test_a_layout_that_is_not_known_is_not_drawn_as_empty(tmp_path, change):
    forget = f"python from cutaway.model.heaps import glibc_records as records; records.{change}"
    drawing = heap_of(tmp_path, "malloc(8); free(malloc(40));", forget)
    assert "layout is not recognised" in drawing and "in use" not in drawing


def test_a_program_without_glibc_has_no_heap_to_doubt():
    result = cutaway("debug", "--batch", "--ex=heap", "bare")
    assert "malloc was not found" in result.stdout and "not recognised" not in result.stdout
