"""SVG's elements. All of the user's text enters a drawing through `escaped`."""

import functools
import html
import re
from collections.abc import Callable, Hashable
from importlib import resources
from typing import Any, NamedTuple, TypeVar, Union

from cutaway.base.terminal import columns

# Markup is a tree of strings to be joined. Consecutive steps share most of their branches, which
# the page then stores once.
Markup = Union[str, "Moved", tuple["Markup", ...]]

# The width of a character at the two sizes in picture.css. Monospaced fonts agree on 0.6 em.
CHARACTER, SMALL_CHARACTER = 7.85, 6.65
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
MOST_REMEMBERED = 2048

HATCHING = "".join(
    f'<pattern id="{name}" width="6" height="6" patternUnits="userSpaceOnUse" '
    f'patternTransform="rotate(45)"><rect width="6" height="6" class="{name}-ground"/>'
    f'<rect width="1.2" height="6" class="{name}-lines"/></pattern>'
    for name in ("hatch", "new-hatch"))

Result = TypeVar("Result")


class Moved(NamedTuple):
    x: float
    y: float
    inside: Any  # Markup


class Drawing(NamedTuple):
    markup: Markup
    width: int
    height: int


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """Like functools.lru_cache, but the first argument is known by its identity. The model gives
    the same object for what has not changed, so that is drawn only once."""
    results: dict[Hashable, tuple[Result, object]] = {}

    @functools.wraps(function)
    def recall(first: object, *others: Hashable) -> Result:
        key = id(first), others
        if key not in results:
            if len(results) > MOST_REMEMBERED:
                results.clear()
            results[key] = function(first, *others), first  # which keeps its id from reuse
        return results[key][0]

    return recall


def style_sheet() -> str:
    return (resources.files(__package__) / "picture.css").read_text()


def joined(markup: Markup) -> str:
    if isinstance(markup, Moved):
        return f'<g transform="translate({markup.x:g} {markup.y:g})">{joined(markup.inside)}</g>'
    return markup if isinstance(markup, str) else "".join(map(joined, markup))


def escaped(words: str) -> str:
    return html.escape(NOT_IN_XML.sub("\ufffd", words))


def fits(words: str, width: float, character: float = CHARACTER) -> bool:
    return columns(words) <= int(width / character)


def _start_that_fits(words: str, room: int) -> str:
    words = words[:max(room, 0)]
    while columns(words) > max(room, 0):
        words = words[:-1]
    return words


def fitted(words: str, width: float, character: float = CHARACTER) -> str:
    if fits(words, width, character):
        return words
    if number := re.fullmatch(r"(-?\d\.\d+)(e[-+]\d+)", words):
        return fitted(number[1], width - character * len(number[2]), character) + number[2]
    words = _start_that_fits(words, int(width / character) - 1)
    return words + "…" if words else ""


def wrapped(words: str, width: float, character: float = CHARACTER) -> list[str]:
    """Lines that together are exactly WORDS. They end after a space, if one is near their end."""
    lines = []
    while not fits(words, width, character):
        line = _start_that_fits(words, int(width / character)) or words[0]
        if (space := line.rfind(" ")) > len(line) * 2 // 3:
            line = line[:space + 1]
        lines.append(line)
        words = words[len(line):]
    return [*lines, words]


@functools.lru_cache(maxsize=8192)
def text(x: float, y: float, words: str, style: str = "") -> str:
    classes = f' class="{style}"' if style else ""
    return f'<text x="{x:g}" y="{y:g}"{classes}>{escaped(words)}</text>' if words else ""


@functools.lru_cache(maxsize=4096)
def rectangle(x: float, y: float, width: float, height: float, style: str) -> str:
    return (f'<rect x="{round(x, 1):g}" y="{y:g}" width="{round(width, 1):g}" '
            f'height="{height:g}" class="{style}"/>')


def path(commands: str, style: str) -> str:
    return f'<path d="{commands}" class="{style}"/>'


def group(inside: Markup, style: str, tip: str = "", span: tuple[int, int] | None = None) -> Markup:
    """TIP has the words that did not fit. SPAN tells a script which addresses are drawn here."""
    attributes = f' data-low="{span[0]}" data-high="{span[1]}"' if span else ""
    rest = f' tabindex="0"><title>{escaped(tip)}</title>' if tip else ">"
    return f'<g class="{style}"{attributes}{rest}', inside, "</g>"
