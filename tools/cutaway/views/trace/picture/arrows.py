"""Routes arrows through the gutters beside the columns, so that none crosses a card's text."""

import functools
import itertools
from typing import NamedTuple

from . import svg
from .cards import Spot
from .cells import Link
from .rows import WIDTH
from .svg import Markup, Moved

CORNER, HEAD = 6, 8
FIRST_CHANNEL, CHANNEL = 7, 4  # how far below a grid's box an arrow runs


class Arrow(NamedTuple):
    link: Link
    source: int  # the address of its cell
    target: int
    start_x: int  # of the source's card
    start_y: float
    end_x: int  # of the target's card
    end_y: float  # of the spot
    spot: Spot


def draw(arrows: list[Arrow], lanes: range) -> Markup:
    """They share one gutter. LANES are the x of its lanes, from the innermost out."""
    routes = [_heights(arrow, arrows, lanes[0]) for arrow in arrows]
    chosen = _choose_lanes(arrows, routes)
    return tuple(_draw_arrow(arrow, *route, lanes[lane % len(lanes)])
                 for arrow, route, lane in zip(arrows, routes, chosen))


def draw_around(arrows: list[Arrow], lanes: range, bottom: int) -> Markup:
    """Each goes down its own column's gutter, along below BOTTOM, and up the other's."""
    def around(index: int, arrow: Arrow) -> Markup:
        lane, (y, end_y) = lanes[index % len(lanes)], _heights(arrow, arrows, 1 << 32)
        start, is_in_grid = arrow.start_x + WIDTH - 8, arrow.spot.is_in_grid
        tip = arrow.end_x + (arrow.spot.x if is_in_grid else WIDTH)
        route = (f"M{start} 0H{arrow.start_x + lane}V{bottom + lane - lanes[0] - y:g}"
                 f"H{arrow.end_x + lane}V{end_y - y:g}")
        return _grouped(arrow, y, _finished(arrow.link, start, route, -1, end_y - y, tip,
                                            (arrow.end_y if is_in_grid else end_y) - y))

    return tuple(itertools.starmap(around, enumerate(arrows)))


def _heights(arrow: Arrow, arrows: list[Arrow], lane: int) -> tuple[float, float]:
    """Where it leaves and arrives. A link in a chain does both at one row, a little apart."""
    start, end = arrow.start_y, arrow.end_y
    if arrow.spot.channels:  # it passes under the arrows that end nearer to the gutter
        side = 1 if lane > arrow.end_x else -1
        nearer = {other.spot.x for other in arrows if other.end_y == end
                  and other.end_x == arrow.end_x and side * (other.spot.x - arrow.spot.x) > 0}
        return start, end + FIRST_CHANNEL + CHANNEL * min(len(nearer), arrow.spot.channels - 1)
    if start == end and arrow.start_x == arrow.end_x:  # it points at itself
        return start + 4, end - 5
    if arrow.link in ("control", "chain"):
        return (start + 3, end - 3) if end > start else (start - 3, end + 3)
    return start, end


def _choose_lanes(arrows: list[Arrow], routes: list[tuple[float, float]]) -> list[int]:
    """Arrows to one target share a lane. The shortest run innermost, each in the first lane that
    is free all along it. A set of heights is kept as the bits of a number."""
    bundles = [(arrow.end_x + arrow.spot.x, arrow.end_y, arrow.link) for arrow in arrows]
    spans = dict.fromkeys(bundles, 0)
    for bundle, (start, end) in zip(bundles, routes):
        spans[bundle] |= (2 << int(abs(end - start))) - 1 << int(min(start, end))
    taken, chosen = [0] * len(spans), {}
    for bundle in sorted(spans, key=lambda bundle: spans[bundle].bit_count()):
        lane = 0
        while taken[lane] & spans[bundle]:
            lane += 1
        taken[lane] |= spans[bundle]
        chosen[bundle] = lane
    return [chosen[bundle] for bundle in bundles]


@functools.lru_cache(maxsize=8192)
def _draw_arrow(arrow: Arrow, y: float, end_y: float, lane: int) -> Markup:
    start = arrow.start_x + (0 if lane < arrow.start_x else WIDTH - 8 * (arrow.link != "chain"))
    if arrow.spot.channels:
        tip = arrow.end_x + arrow.spot.x, arrow.end_y - y
    else:
        tip = arrow.end_x + WIDTH * (lane > arrow.end_x), end_y - y
    return _grouped(arrow, y, _shape(arrow.link, start, lane, end_y - y, *tip))


def _grouped(arrow: Arrow, y: float, shape: Markup) -> Markup:
    return Moved(0, y, (f'<g class="arrow {arrow.link}-arrow" data-source="{arrow.source}" '
                        f'data-target="{arrow.target}">', shape))


@functools.lru_cache(maxsize=8192)
def _shape(link: Link, start: int, lane: int, y: float, tip_x: float, tip_y: float) -> Markup:
    """From START at height 0, along LANE to height Y, and on to the tip. Heights are relative, so
    that the page stores a shape once however it is moved."""
    out, back = (1 if lane > start else -1), (1 if tip_x > lane else -1)
    down, bend = (1 if y > 0 else -1), min(CORNER, abs(y) / 2)
    route = (f"M{start} 0H{lane - out * bend:g}q{out * bend:g} 0 {out * bend:g} {down * bend:g}"
             f"V{y - down * bend:g}q0 {down * bend:g} {back * bend:g} {down * bend:g}")
    return _finished(link, start, route, back, y, tip_x, tip_y)


def _finished(link: Link, start: int, route: str, back: int, y: float, tip_x: float,
              tip_y: float) -> Markup:
    """ROUTE has come to height Y. BACK is 1 if the tip lies to its right, and otherwise -1."""
    if tip_y == y:
        route += f"H{tip_x - back * (HEAD - 1):g}"
        head = f"M{tip_x:g} {y:g}l{-back * HEAD} 4v-8z"
    else:
        route += f"H{tip_x:g}V{tip_y + 2:g}"
        head = f"M{tip_x:g} {tip_y - 2:g}l4.5 {HEAD - 1}h-9z"
    if link == "dangling":
        tail = svg.path(f"M{start - 4} -4l8 8m0-8l-8 8", "cross")
    else:
        tail = f'<circle cx="{start}" r="{3 if link == "pointer" else 2}" class="{link}-end"/>'
    return (f'<path class="line {link}-line" d="', route,
            f'"/>{tail}<path class="tip {link}-end" d="', head, '"/></g>')
