"""What `cutaway trace` costs, and how that grows with the number of steps."""

import tempfile
from pathlib import Path

from bench.measuring import HERE, against, medians, table, timed
from support import cutaway

FEW, MANY = 1_000, 10_000  # the default limit, and ten times that
LIMIT, ROUNDS = "15", 3


def _recording(program, steps, page):
    def record():
        result = cutaway("trace", "--max-steps", steps, "-o", page, HERE / program)
        assert f"wrote {steps:,} steps" in result.stderr, result.stderr
    return timed(record)


def trace():
    rows = []
    for program in "sort_forever.c", "grow_tree.c":
        with tempfile.TemporaryDirectory() as directory:
            pages = Path(directory, "few.html"), Path(directory, "many.html")
            hello, few, many = medians(ROUNDS, timed(lambda: cutaway("run", HERE / "hello.c")),
                                       _recording(program, FEW, pages[0]),
                                       _recording(program, MANY, pages[1]))
            small, large = (page.stat().st_size / 1e6 for page in pages)
        rows += [[f"`{program}`, {what}", f"{cost:.3g} {unit}", f"{peer:.3g} {unit}",
                  *against(cost / peer, LIMIT)] for what, cost, peer, unit in [
                      (f"{FEW:,} steps beside `run hello.c`", few, hello, "s"),
                      (f"{MANY:,} steps beside {FEW:,}", many, few, "s"),
                      ("the size of those pages", large, small, "MB")]]
    return table(["Page", "Cost", "Beside", "Ratio", "Target", "Result"], rows)
