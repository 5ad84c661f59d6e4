"""The comparison as a plot of faults against frames, in SVG."""

import itertools
from collections.abc import Sequence

from cutaway.views.trace.picture import svg
from .trials import OPTIMAL, Result

WIDTH, HEIGHT = 720, 440
LEFT, RIGHT, TOP, BOTTOM = 90, 580, 50, 380
MOST_TICKS = 8
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
# Lines often lie on each other, so each also has a mark of its own.
MARKS = ["m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0", "m-4-4h8v8h-8z", "m0-5l5 9h-10z",
         "m0-5l5 5-5 5-5-5z"]
STYLE = """/* A plot of page faults against frames. */
text { font: 14px sans-serif; fill: #1c2430; }
.title { font-weight: bold; } .middle { text-anchor: middle; } .end { text-anchor: end; }
path { fill: none; stroke-width: 1.8; } .grid { stroke: #dde1e7; stroke-width: 1; }
.axis { stroke: #55627a; stroke-width: 1; } .paper { fill: #fff; }"""


def _ticks(low: int, high: int) -> range:
    """Round numbers that reach from LOW to HIGH."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step = next(each for each in steps if high - low <= each * MOST_TICKS)
    return range(low - low % step, max(high, low + 1) + step, step)


def _line(policy: str, number: int, points: Sequence[tuple[float, float]]) -> str:
    colour = "#1c2430" if policy == OPTIMAL else COLOURS[number % len(COLOURS)]
    dashes = ' stroke-dasharray="6 4"' * (policy == OPTIMAL)
    mark, key = MARKS[number % len(MARKS)], TOP + 10 + 24 * number
    line = "M" * bool(points) + "L".join(f"{x:g} {y:g}" for x, y in points)
    marks = "".join(f"M{x:g} {y:g}{mark}" for x, y in [*points, (RIGHT + 36, key)])
    return (f'<g stroke="{colour}"><path d="{line}M{RIGHT + 20} {key}h32"{dashes}/>'
            f'<path d="{marks}"/></g>' + svg.text(RIGHT + 60, key + 5, policy))


def plot(title: str, results: Sequence[Result]) -> str:
    sizes = [each.frames for each in results]
    across = _ticks(min(sizes), max(sizes))
    upward = _ticks(0, max(each.faults or 0 for each in results))

    def x_of(frames: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * (frames - across[0]) / (across[-1] - across[0]), 1)

    def y_of(faults: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * faults / upward[-1], 1)

    parts = [svg.rectangle(0, 0, WIDTH, HEIGHT, "paper"),
             svg.text(LEFT, 28, svg.fitted(f"Page faults of {title}", WIDTH - LEFT), "title"),
             svg.text((LEFT + RIGHT) / 2, BOTTOM + 44, "frames", "middle")]
    for faults in upward:
        parts += [svg.path(f"M{LEFT} {y_of(faults):g}H{RIGHT}", "grid"),
                  svg.text(LEFT - 12, y_of(faults) + 5, f"{faults:,}", "end")]
    for frames in across:
        parts += [svg.path(f"M{x_of(frames):g} {BOTTOM}v5", "axis"),
                  svg.text(x_of(frames), BOTTOM + 22, f"{frames:,}", "middle")]
    parts.append(svg.path(f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}", "axis"))
    for number, policy in enumerate(dict.fromkeys(each.policy for each in results)):
        parts.append(_line(policy, number, sorted(
            (x_of(each.frames), y_of(each.faults)) for each in results
            if each.policy == policy and each.faults is not None)))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
            f'viewBox="0 0 {WIDTH} {HEIGHT}"><style>{STYLE}</style>\n' + "\n".join(parts)
            + "\n</svg>\n")
