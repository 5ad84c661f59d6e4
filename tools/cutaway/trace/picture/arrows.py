"""Routes arrows through the gutters beside the two columns, so that none crosses a card's text."""

from dataclasses import dataclass, replace

from . import svg
from .cards import Card, Spot
from .cells import Link
from .svg import Markup

LANE, FIRST_LANE, CORNER, HEAD = 7, 15, 7, 8
FIRST_CHANNEL, CHANNEL = 7, 4  # how far below a grid's box an arrow runs

Bundle = tuple[int, float, float, Link]


@dataclass(frozen=True)
class End:
    """A spot, in the picture's coordinates."""

    card: Card
    spot: Spot
    left: int
    right: int
    y: float


@dataclass(frozen=True)
class Arrow:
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


def find_target(ends: list[End], address: int) -> End | None:
    """The most exact place where ADDRESS is drawn."""
    around = [end for end in ends if end.spot.low <= address < end.spot.high]
    around = [end for end in around if end.card.start == address and not end.spot.cell] or around
    return min(around, default=None,
               key=lambda end: (end.spot.high - end.spot.low, not end.spot.is_in_grid,
                                not end.spot.cell))


def draw(arrows: list[Arrow], lanes: dict[int, int]) -> Markup:
    """LANES says how many there is room for beside each edge."""
    arrows = [replace(arrow, channel=_channel(arrow, arrows)) for arrow in arrows]
    chosen = _choose_lanes(arrows)
    return tuple(_route(arrow, FIRST_LANE + LANE * (chosen[_bundle(arrow)] % lanes[arrow.gutter]))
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


def _route(arrow: Arrow, lane: int) -> str:
    source, target = arrow.source, arrow.target
    x = arrow.gutter - lane if arrow.gutter == source.left else arrow.gutter + lane
    out, back = (1 if x > source.left else -1), (-1 if x > target.left else 1)
    start = source.left if out < 0 else source.right - 8 * (arrow.link != "chain")
    y, end_y = arrow.heights
    down, bend = (1 if end_y > y else -1), min(CORNER, abs(end_y - y) / 2)
    route = (f"M{start} {y:g}H{x - out * bend:g}q{out * bend:g} 0 {out * bend:g} {down * bend:g}"
             f"V{end_y - down * bend:g}q0 {down * bend:g} {back * bend:g} {down * bend:g}")
    return _finish(arrow, start, y, route, target.left if back > 0 else target.right, end_y, back)


def _finish(arrow: Arrow, start_x: int, start_y: float, route: str, edge: int, y: float,
            way: int) -> str:
    """The last stretch, which heads right if WAY is 1 and left if it is -1, and both ends."""
    target = arrow.target
    if target.spot.is_in_grid:
        x = target.left + target.spot.x
        route += f"H{x:g}V{target.y + 2:g}"
        head = f"M{x:g} {target.y - 2:g}l4.5 {HEAD}h-9z"
    else:
        route += f"H{edge - way * (HEAD - 1)}"
        head = f"M{edge} {y:g}l{-way * HEAD} 4v-8z"
    if arrow.link == "dangling":
        tail = svg.path(f"M{start_x - 4} {start_y - 4:g}l8 8m0-8l-8 8", "cross")
    else:
        radius = 3 if arrow.link == "pointer" else 2
        tail = f'<circle cx="{start_x}" cy="{start_y:g}" r="{radius}" class="{arrow.link}-end"/>'
    return svg.group(svg.path(route, f"line {arrow.link}-line") + tail
                     + svg.path(head, f"tip {arrow.link}-end"), f"arrow {arrow.link}-arrow",
                     source=arrow.source.spot.low, target=arrow.address)
