"""SVG's elements. All of the user's text enters a drawing through `escaped`."""

import html
import re
from dataclasses import dataclass
from importlib import resources
from typing import Union

from cutaway.base.terminal import columns

# Markup is a tree of strings to be joined. Consecutive steps share most of their branches, which
# the page then stores once.
Markup = Union[str, tuple["Markup", ...]]

# The width of a character at the two sizes in picture.css. Monospaced fonts agree on 0.6 em.
CHARACTER, SMALL_CHARACTER = 7.85, 6.65
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")

HATCHING = "".join(
    f'<pattern id="{name}" width="6" height="6" patternUnits="userSpaceOnUse" '
    f'patternTransform="rotate(45)"><rect width="6" height="6" fill="{ground}"/>'
    f'<rect width="1.2" height="6" fill="{lines}"/></pattern>'
    for name, ground, lines in [("hatch", "#fff", "#d0d5dd"), ("new-hatch", "#ffe98c", "#dcc25a")])


@dataclass(frozen=True)
class Drawing:
    markup: Markup
    width: int
    height: int


def style_sheet() -> str:
    return (resources.files(__package__) / "picture.css").read_text()


def joined(markup: Markup) -> str:
    return markup if isinstance(markup, str) else "".join(map(joined, markup))


def escaped(words: str) -> str:
    return html.escape(NOT_IN_XML.sub("\ufffd", words))


def fitted(words: str, width: float, character: float = CHARACTER) -> str:
    room = int(width / character)
    if columns(words) <= room:
        return words
    if number := re.fullmatch(r"(-?\d\.\d+)(e[-+]\d+)", words):
        return fitted(number[1], width - character * len(number[2]), character) + number[2]
    words = words[:max(room - 1, 0)]
    while words and columns(words) >= room:
        words = words[:-1]
    return words + "…" if words else ""


def text(x: float, y: float, words: str, style: str = "") -> str:
    classes = f' class="{style}"' if style else ""
    return f'<text x="{x:g}" y="{y:g}"{classes}>{escaped(words)}</text>' if words else ""


def rectangle(x: float, y: float, width: float, height: float, style: str) -> str:
    return (f'<rect x="{round(x, 1):g}" y="{y:g}" width="{round(width, 1):g}" '
            f'height="{height:g}" class="{style}"/>')


def path(commands: str, style: str) -> str:
    return f'<path d="{commands}" class="{style}"/>'


def group(inside: Markup, style: str, tip: str = "", **data: int) -> Markup:
    """TIP is shown under the mouse. DATA tells a script what is drawn here."""
    attributes = "".join(f' data-{name}="{value}"' for name, value in data.items())
    title = f"<title>{escaped(tip)}</title>" if tip else ""
    return f'<g class="{style}"{attributes}>{title}', inside, "</g>"


def moved(x: float, y: float, markup: Markup) -> Markup:
    return f'<g transform="translate({x:g} {y:g})">', markup, "</g>"
