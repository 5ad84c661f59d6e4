"""What --check costs, beside the plain run of the same program."""

import statistics

from bench.measuring import HERE, against, medians, milliseconds, table, timed
from support import cutaway

WORKLOADS = ("calls", "sieve", "matrix", "tree", "strings")


def _hello(*options):
    def action():
        assert cutaway("run", *options, HERE / "hello.c").stdout == "hello\n"
    return timed(action)


def _workload(name, *options):
    """Its result, milliseconds and KB."""
    runs = [cutaway("run", *options, HERE / "workloads.c", "--", name).stdout.split()
            for _ in range(3)]
    return [statistics.median(map(int, column)) for column in zip(*runs)]


def check():
    checked, plain = medians(11, _hello("--check"), _hello())
    rows = [["`run hello.c`, the whole command", milliseconds(checked), milliseconds(plain),
             *against(checked / plain, "4")]]
    for name in WORKLOADS:
        (result, time, memory), plain = _workload(name, "--check"), _workload(name)
        assert result == plain[0]
        rows += [[f"{name}: time", f"{time:,} ms", f"{plain[1]:,} ms",
                  *against(time / plain[1], "15")],
                 [f"{name}: RAM in use", f"{memory:,} KB", f"{plain[2]:,} KB",
                  *against(memory / plain[2], "4")]]
    return table(["Cost", "With --check", "Without", "Ratio", "Target", "Result"], rows)
