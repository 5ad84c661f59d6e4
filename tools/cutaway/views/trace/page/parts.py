"""Keeps each distinct piece of markup once, so that a step costs only what is new in it."""

from cutaway.views.trace.picture.svg import Markup, Moved

MOVED = -1  # begins a part that is followed by x, y and the number of what is moved
MOST_KNOWN = 100_000

Part = str | tuple[float, ...]


class Parts:
    def __init__(self) -> None:
        self._numbers: dict[Part, int] = {}
        # Most branches are the very objects of the step before. These are by their ids.
        self._known: dict[int, int] = {}
        self._kept: list[Markup] = []

    @property
    def all(self) -> list[Part]:
        return list(self._numbers)

    def add(self, markup: Markup) -> int:
        if len(self._kept) > MOST_KNOWN:
            self._known, self._kept = {}, []
        return self._known.get(id(markup)) or self._add(markup)

    def _add(self, markup: Markup) -> int:
        known, add = self._known.get, self._add
        if isinstance(markup, str):
            part: Part = markup
        elif isinstance(markup, Moved):
            part = MOVED, _short(markup.x), _short(markup.y), (known(id(markup.inside))
                                                               or add(markup.inside))
        else:
            part = tuple([known(id(each)) or add(each) for each in markup if each])
        number = self._known[id(markup)] = self._numbers.setdefault(part, len(self._numbers))
        self._kept.append(markup)
        return number


def _short(number: float) -> float:
    return int(number) if number == int(number) else number
