"""What the parts of the benchmark share: timing, targets and tables."""

import statistics
import time
from pathlib import Path

from linux import harness

HERE = Path(__file__).parent


def static(name):
    """The static i386 binary of one of this directory's C files."""
    return harness.build(HERE / f"{name}.c")


def timed(action):
    """Makes ACTION into a function that returns how many seconds it took."""
    def measure():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start
    return measure


def medians(rounds, *measures):
    """The median result of each measure. They take turns, so that a busy spell slows them alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results)]


def against(ratio, limit):
    """The cells for a ratio, the most that it should be (such as "1/3"), and how it fares."""
    numerator, _, denominator = limit.partition("/")
    excess = ratio * float(denominator or 1) / float(numerator)
    return [f"{ratio:.3g}", limit, "met" if excess <= 1 else f"missed by {excess - 1:.0%}"]


def milliseconds(seconds):
    return f"{seconds * 1000:,.0f} ms"


def table(heading, rows):
    """Markdown that also lines up on a terminal. Every column but the first is right-aligned."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(
        f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])} |"
        for first, *rest in [heading, rule, *rows])
