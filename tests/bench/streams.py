"""10 MB in through standard input and back through standard output."""

import random

from bench.measuring import medians, milliseconds, static, table, timed
from support import cutaway

SIZE = 10_000_000


def _through_cutaway(data):
    result = cutaway("run", static("copy"), input=data, text=False)
    assert result.returncode == 0 and result.stdout == data, "the bytes did not arrive intact"


def streams():
    data = random.Random(0).randbytes(SIZE)
    full, empty = medians(5, timed(lambda: _through_cutaway(data)),
                          timed(lambda: _through_cutaway(b"")))
    return table(["10 MB in and out", "Time", "MB/s"],
                 [["Cutaway", milliseconds(full - empty), f"{SIZE / 1e6 / (full - empty):.1f}"]])
