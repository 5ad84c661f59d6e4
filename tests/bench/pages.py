"""How the cost of `cutaway trace` grows with the number of steps."""

import tempfile
from pathlib import Path

from bench.measuring import HERE, against, table, timed
from support import cutaway

FEW, MANY = 1_000, 10_000  # the default limit, and ten times that
UNITS = "seconds", "MB"


def _cost(program, steps):
    """Seconds to make the page, and its size in megabytes."""
    def record():
        result = cutaway("trace", "--max-steps", steps, "-o", page, HERE / program, timeout=steps)
        assert f"wrote {steps:,} steps" in result.stderr, result.stderr

    with tempfile.TemporaryDirectory() as directory:
        page = Path(directory, "page.html")
        return timed(record)(), page.stat().st_size / 1e6


def trace():
    rows = [[f"`{program}`, {unit}", f"{few:.3g}", f"{many:.3g}",
             *against(many / few, str(MANY // FEW))]
            for program in ("sort_forever.c", "grow_tree.c")
            for unit, few, many in zip(UNITS, _cost(program, FEW), _cost(program, MANY))]
    return table(["Page", f"{FEW:,} steps", f"{MANY:,} steps", "Ratio", "Target", "Result"], rows)
