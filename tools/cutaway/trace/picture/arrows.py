"""Routes arrows through the gutters beside the two columns, so that none crosses a card's text."""

from dataclasses import dataclass

from . import svg
from .cards import Card, Spot
from .cells import Link
from .svg import Markup

LANE, FIRST_LANE, CORNER, HEAD = 7, 14, 6, 8
CHANNEL = 6  # how far below a grid's box an arrow runs


@dataclass(frozen=True)
class End:
    """A spot, in the picture's coordinates."""

    card: Card
    spot: Spot
    left: int
    right: int
    y: float

    @property
    def approach(self) -> float:
        """The height at which an arrow comes in."""
        return self.y + CHANNEL * self.spot.is_in_grid


@dataclass(frozen=True)
class Arrow:
    link: Link
    address: int
    source: End
    target: End

    @property
    def gutter(self) -> int | None:
        """The edge beside which it runs; None if it goes from one column to the other."""
        if self.source.left != self.target.left:
            return None
        return self.source.left if self.link in ("control", "access") else self.source.right


def find_target(ends: list[End], address: int) -> End | None:
    """The most exact place where ADDRESS is drawn."""
    around = [end for end in ends if end.spot.low <= address < end.spot.high]
    if not any(end.spot.is_in_grid for end in around):
        around = [end for end in around if end.card.start == address and not end.spot.cell] or around
    return min(around, default=None,
               key=lambda end: (end.spot.high - end.spot.low, not end.spot.is_in_grid,
                                not end.spot.cell))


def draw(arrows: list[Arrow], lanes: dict[int, int]) -> Markup:
    """LANES says how many there is room for beside each edge."""
    chosen = _choose_lanes(arrows)
    drawn = []
    for arrow in arrows:
        gutter = arrow.gutter
        if gutter is None:
            drawn.append(_across(arrow))
        else:
            lane = FIRST_LANE + LANE * (chosen[_bundle(arrow)] % lanes[gutter])
            drawn.append(_along(arrow, gutter, lane))
    return tuple(drawn)


def _bundle(arrow: Arrow) -> tuple[int | None, float, float, Link]:
    """Arrows to one target share a lane."""
    return arrow.gutter, arrow.target.spot.x, arrow.target.y, arrow.link


def _choose_lanes(arrows: list[Arrow]) -> dict[object, int]:
    """The shortest run innermost, each in the first lane that is free all along it."""
    spans: dict[tuple[int | None, float, float, Link], list[float]] = {}
    for arrow in arrows:
        spans.setdefault(_bundle(arrow), [arrow.target.approach]).append(arrow.source.y)
    taken: dict[tuple[int | None, int], list[tuple[float, float]]] = {}
    chosen: dict[object, int] = {}
    for bundle, ys in sorted(spans.items(), key=lambda item: max(item[1]) - min(item[1])):
        lane = 0
        while any(top < max(ys) and min(ys) < bottom
                  for top, bottom in taken.get((bundle[0], lane), [])):
            lane += 1
        taken.setdefault((bundle[0], lane), []).append((min(ys), max(ys)))
        chosen[bundle] = lane
    return chosen


def _along(arrow: Arrow, edge: int, lane: int) -> str:
    out = 1 if edge == arrow.source.right else -1
    start = edge - 8 * (out > 0 and arrow.link != "chain")
    # A link that both arrives at a row and leaves it does so at two heights.
    shift = 3 * (arrow.link in ("control", "chain"))
    down = 1 if arrow.target.approach >= arrow.source.y else -1
    y, end_y = arrow.source.y + shift * down, arrow.target.approach - shift * down
    if abs(end_y - y) < 2 * CORNER:  # it points at itself
        y, end_y, down = y + 4, end_y - 5, -1
    bend = min(CORNER, abs(end_y - y) / 2)
    route = (f"M{start} {y:g}H{edge + out * (lane - bend):g}q{out * bend:g} 0 {out * bend:g} "
             f"{down * bend:g}V{end_y - down * bend:g}q0 {down * bend:g} {-out * bend:g} "
             f"{down * bend:g}")
    return _finish(arrow, start, y, route, edge, end_y, -out)


def _across(arrow: Arrow) -> str:
    source, target = arrow.source, arrow.target
    way = 1 if source.left < target.left else -1
    leaves, arrives = (source.right, target.left) if way > 0 else (source.left, target.right)
    start, end = leaves - 8 * (way > 0), arrives - way * (HEAD + 2)
    middle = (leaves + end) // 2
    route = (f"M{start} {source.y:g}H{leaves}C{middle + way * 12} {source.y:g} "
             f"{middle - way * 12} {target.approach:g} {end} {target.approach:g}")
    return _finish(arrow, start, source.y, route, arrives, target.approach, way)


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
