"""GDB's `heap`, `whereis` and `frames`, against what the program itself knows of its blocks."""

import json
import re
from pathlib import Path

import pytest
from cutaway.heaps import NAMES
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
    *((name, []) for name in (*NAMES, "glibc")),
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
    assert "The walk ends early" in drawing and "0xffffffff" in drawing


def test_a_malloc_of_the_programs_own_is_not_taken_for_glibcs(tmp_path):
    (tmp_path / "main.c").write_text("#include <stdlib.h>\nint main(void) { return !malloc(9); }")
    result = cutaway("debug", "--batch", "--ex=heap", tmp_path / "main.c", STARTER)
    assert "glibc heap" not in result.stdout and "a malloc of its own" in result.stderr
