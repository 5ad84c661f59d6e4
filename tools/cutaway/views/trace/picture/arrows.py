"""Routes arrows through the gutters beside the two columns, so that none crosses a card's text."""

import functools
from typing import NamedTuple

from . import svg
from .cards import Card, Spot
from .cells import Link
from .svg import Markup

LANE, FIRST_LANE, CORNER, HEAD = 7, 15, 7, 8
FIRST_CHANNEL, CHANNEL = 7, 4  # how far below a grid's box an arrow runs

Bundle = tuple[int, float, float, Link]


class End(NamedTuple):
    """A spot, in the picture's coordinates."""

    card: Card
    spot: Spot
    left: int
    right: int
    y: float


class Arrow(NamedTuple):
    link: Link
    address: int
    source: End
    target: End
    channel: int = 0  # which of those under a grid it takes

    @property
    def heights(self) -> tuple[float, float]:
        """Where it leaves and arrives. A link in a chain does both at one row, a little apart."""
        start, end = self.source.y, self.target.y
        if self.target.spot.is_in_grid:
            return start, end + FIRST_CHANNEL + CHANNEL * self.channel
        if start == end and self.source.left == self.target.left:  # it points at itself
            return start + 4, end - 5
        shift = 3 * (self.link in ("control", "chain")) * (1 if end > start else -1)
        return start + shift, end - shift

    @property
    def gutter(self) -> int:
        """The edge from which its lane is counted."""
        if self.link in ("control", "access") and self.source.left == self.target.left:
            return self.source.left
        return min(self.source.right, self.target.right)


def find_target(card: list[End], address: int) -> End:
    """The most exact place where ADDRESS is drawn in a card, whose heading comes first."""
    if address == card[0].card.start:
        return card[0]
    return min((end for end in card if end.spot.low <= address < end.spot.high),
               key=lambda end: (end.spot.high - end.spot.low, not end.spot.is_in_grid,
                                not end.spot.cell))


def draw(arrows: list[Arrow], lanes: dict[int, int]) -> Markup:
    """LANES says how many there is room for beside each edge."""
    arrows = [arrow._replace(channel=_channel(arrow, arrows)) for arrow in arrows]
    chosen = _choose_lanes(arrows)
    return tuple(
        _draw_arrow(arrow, FIRST_LANE + LANE * (chosen[_bundle(arrow)] % lanes[arrow.gutter]))
        for arrow in arrows)


def _channel(arrow: Arrow, arrows: list[Arrow]) -> int:
    """An arrow passes under those that end nearer to the gutter."""
    end = arrow.target
    if not end.spot.is_in_grid:
        return 0
    side = 1 if arrow.gutter == end.right else -1
    nearer = {other.target.spot.x for other in arrows
              if (other.target.left, other.target.y) == (end.left, end.y)
              and side * (other.target.spot.x - end.spot.x) > 0}
    return min(len(nearer), end.spot.channels - 1)


def _bundle(arrow: Arrow) -> Bundle:
    """Arrows to one target share a lane."""
    return arrow.gutter, arrow.target.left + arrow.target.spot.x, arrow.target.y, arrow.link


def _choose_lanes(arrows: list[Arrow]) -> dict[Bundle, int]:
    """The shortest run innermost, each in the first lane that is free all along it."""
    spans: dict[Bundle, list[float]] = {}
    for arrow in arrows:
        start, end = arrow.heights
        spans.setdefault(_bundle(arrow), [end]).append(start)
    taken: dict[tuple[int, int], list[tuple[float, float]]] = {}
    chosen: dict[Bundle, int] = {}
    for bundle, ys in sorted(spans.items(), key=lambda item: max(item[1]) - min(item[1])):
        lane = 0
        while any(top <= max(ys) and min(ys) <= bottom
                  for top, bottom in taken.get((bundle[0], lane), [])):
            lane += 1
        taken.setdefault((bundle[0], lane), []).append((min(ys), max(ys)))
        chosen[bundle] = lane
    return chosen


def _draw_arrow(arrow: Arrow, lane: int) -> Markup:
    source, target = arrow.source, arrow.target
    x = arrow.gutter - lane if arrow.gutter == source.left else arrow.gutter + lane
    start = source.left if x < source.left else source.right - 8 * (arrow.link != "chain")
    y, end_y = arrow.heights
    if target.spot.is_in_grid:
        tip = target.left + target.spot.x, target.y - y
    else:
        tip = target.left if x < target.left else target.right, end_y - y
    opening = (f'<g class="arrow {arrow.link}-arrow" data-source="{source.spot.low}" '
               f'data-target="{arrow.address}"')
    return (opening, f' transform="translate(0 {y:g})">',
            _shape(arrow.link, start, x, end_y - y, *tip))


@functools.lru_cache(maxsize=1024)
def _shape(link: Link, start: int, lane: int, y: float, tip_x: float, tip_y: float) -> str:
    """From START at height 0, along LANE to height Y, and on to the tip. Heights are relative, so
    that the page stores a shape once however it is moved."""
    out, back = (1 if lane > start else -1), (1 if tip_x > lane else -1)
    down, bend = (1 if y > 0 else -1), min(CORNER, abs(y) / 2)
    route = (f"M{start} 0H{lane - out * bend:g}q{out * bend:g} 0 {out * bend:g} {down * bend:g}"
             f"V{y - down * bend:g}q0 {down * bend:g} {back * bend:g} {down * bend:g}")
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
    return svg.path(route, f"line {link}-line") + tail + svg.path(head, f"tip {link}-end") + "</g>"
