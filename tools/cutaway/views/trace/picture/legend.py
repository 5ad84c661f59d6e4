"""What the marks in a picture mean."""

from . import svg
from .rows import change_mark
from .svg import Drawing


def _arrow(link: str) -> str:
    return svg.path("M0 9h20", f"line {link}-line") + svg.path("M27 9l-8 4v-8z", f"{link}-end")


# By the class that shows a mark to be in use.
MARKS = {
    "pointer-arrow": (_arrow("pointer"), "pointer"),
    "dangling-arrow": (_arrow("dangling"), "dangling"),
    "control-arrow": (_arrow("control"), "control link"),
    "access-arrow": (_arrow("access"), "access link"),
    "chain-arrow": (_arrow("chain"), "free list"),
    "null-mark": (svg.rectangle(13, 2, 14, 14, "box variable")
                  + svg.path("M13 2v14L27 2", "null-mark"), "null"),
    "free-outline": (svg.rectangle(5, 2, 22, 14, "box free"), "not in use"),
    "corner": (svg.rectangle(5, 2, 22, 14, "box changed")
               + change_mark(5, 2), "just written"),
}


def entries() -> list[tuple[str, str, str]]:
    """For each mark: its class, a sample of it, and its meaning."""
    return [(style, sample, words) for style, (sample, words) in MARKS.items()]


def draw(picture: str) -> Drawing:
    """Explains the marks that occur in PICTURE."""
    parts, x = [], 0
    for style, (sample, words) in MARKS.items():
        if f'{style}"' in picture:
            parts.append(svg.Moved(x, 0, sample + svg.text(32, 13, words, "detail")))
            x += 48 + round(svg.SMALL_CHARACTER * len(words))
    return Drawing(tuple(parts), x, 18)
