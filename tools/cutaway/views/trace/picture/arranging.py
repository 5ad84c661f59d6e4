"""Puts columns side by side, or one below the other, and adds the arrows between them."""

import functools
import itertools
from typing import NamedTuple

from . import arrows
from .arrows import Arrow
from .columns import INNER_LANES, LANE, LEFT_LANES, Column
from .rows import ADDRESSES
from .svg import Drawing, Markup, Moved

# The first stack's cards begin at x = 0, and a drawing's width counts from there.
OUTER_LANES = range(INNER_LANES.stop, INNER_LANES.stop + 4 * LANE, LANE)
BETWEEN_LANES = range(OUTER_LANES.start - LANE // 2, OUTER_LANES[-1], LANE)
LEFT = ADDRESSES - LEFT_LANES[-1] + 2  # how far a stack reaches to the left of its cards
DATA_X = OUTER_LANES[-1] + 14
RIGHT_BESIDE, RIGHT_BELOW = DATA_X + INNER_LANES[-1] + 3, OUTER_LANES[-1] + 3
STACK_PITCH = RIGHT_BELOW + LEFT
ROOM_BELOW_STACKS = LANE * (len(OUTER_LANES) + 1)


class Picture(NamedTuple):
    wide: Drawing
    narrow: Drawing  # one column
    # Of the two columns of the wide one, if the data stands beside the stack. Otherwise 0.
    stack_height: int = 0
    data_height: int = 0


@functools.lru_cache(maxsize=16)
def of_process(stacks: tuple[Column, ...], data: Column, has_data_below: bool) -> Picture:
    columns = [*stacks, data]
    # For each outgoing cell of each column: the column that has its target, and where.
    ends = [[next(((index, *found) for index, other in enumerate(columns)
                   if other is not own and (found := other.find(each.cell))), None)
             for each in own.outgoing] for own in columns]
    markups = [own.markup(tuple(end and end[2].name for end in found))
               for own, found in zip(columns, ends)]

    def arranged(places: list[tuple[int, int]], width: int, bottom: int) -> Drawing:
        """BOTTOM is that of the stacks, if they stand side by side."""
        by_gutter: dict[int | None, list[Arrow]] = {}
        for own, found, (x, y) in zip(columns, ends, places):
            for (cell, start), end in zip(own.outgoing, found):
                if end and cell.link:
                    other_x, other_y = places[end[0]]
                    gutter = (max(x, other_x) if y != other_y else None if bottom
                              else min(x, other_x))
                    by_gutter.setdefault(gutter, []).append(Arrow(
                        cell.link, cell.address, cell.target, x, y + start, other_x,
                        other_y + end[1], end[2]))
        drawn: list[Markup] = [
            arrows.draw_around(each, BETWEEN_LANES, bottom + LANE) if x is None else
            arrows.draw(each, range(x + OUTER_LANES.start, x + OUTER_LANES.stop, LANE))
            for x, each in by_gutter.items()]
        return Drawing((*(Moved(*place, each) for place, each in zip(places, markups)), *drawn),
                       width, max(y + own.height for own, (_, y) in zip(columns, places)) + LANE)

    tops = itertools.accumulate((each.height + LANE for each in stacks), initial=0)
    narrow = arranged([(0, top) for top in tops], RIGHT_BELOW, 0)
    if len(stacks) == 1 and (has_data_below or not data.height):
        return Picture(narrow, narrow)
    if not has_data_below:
        return Picture(arranged([(0, 0), (DATA_X, 0)], RIGHT_BESIDE, 0), narrow,
                       stacks[0].height + LANE, data.height)
    bottom = max(each.height for each in stacks)
    places = [(STACK_PITCH * index, 0) for index in range(len(stacks))]
    return Picture(arranged([*places, (0, bottom + ROOM_BELOW_STACKS)],
                            places[-1][0] + RIGHT_BELOW, bottom), narrow)


def of_processes(pictures: list[Picture]) -> Picture:
    """No arrow leads from one process to another."""
    wide, narrow = [each.wide for each in pictures], [each.narrow for each in pictures]
    *lefts, right = itertools.accumulate((each.width + LEFT for each in wide), initial=0)
    *tops, bottom = itertools.accumulate((each.height + ROOM_BELOW_STACKS for each in narrow),
                                         initial=0)
    return Picture(Drawing(tuple(Moved(x, 0, each.markup) for x, each in zip(lefts, wide)),
                           right - LEFT, max(each.height for each in wide)),
                   Drawing(tuple(Moved(0, y, each.markup) for y, each in zip(tops, narrow)),
                           RIGHT_BELOW, bottom))
