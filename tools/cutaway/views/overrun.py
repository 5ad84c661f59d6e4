"""Draws an array, and beside it what an index outside it would have hit."""

from cutaway.base.terminal import RED, clipped, coloured, columns
from cutaway.model.crash.data import Overrun
from .wording import say

LONGEST_ELEMENT, LONGEST_NAME, LONGEST_HIT = 11, 16, 32


def overrun_lines(overrun: Overrun, colour: bool) -> list[str]:
    texts = {index: clipped(value.text, LONGEST_ELEMENT)
             for index, value in overrun.elements.items()}
    texts[overrun.index] = clipped(say(overrun.hit), LONGEST_HIT)
    name = clipped(overrun.name, LONGEST_NAME)
    above, row, below = " " * (columns(name) + 4), f"  {name}  ", ""
    indexes = sorted(texts)
    for before, index in zip([None, *indexes], indexes):
        if before is not None and index > before + 1:
            above, row = above + " " * 6, row + "| ... "
        width = max(columns(texts[index]), len(f"[{index}]"))
        if index == overrun.index:
            below = " " * (columns(row) + 2) + "^ the access"
        above += f"  {f'[{index}]':{width}} "
        row += f"| {texts[index]}{' ' * (width - columns(texts[index]))} "
    return [clipped(above.rstrip()), clipped(row + "|"), coloured(clipped(below), RED, colour)]
