"""Follows what the program writes, and so which bytes of its frames it has never set."""

from collections.abc import Iterable

from ..data import WORD
from .memo import Memo
from .ranges import Ranges
from .stores import Stretch

MOST_WORDS_FORGOTTEN = 1 << 14  # beyond this, it is quicker to forget everything
UNSET = "unset"  # a ground for the memo, with the number of a stretch of the stack
UNSET_STRETCH = 64


def unset_grounds(start: int, end: int) -> Iterable[tuple[str, int]]:
    """Long stretches are named less exactly, so that there are few of them."""
    if end - start > MOST_WORDS_FORGOTTEN:
        return [(UNSET, -1)]
    return ((UNSET, at) for at in range(start // UNSET_STRETCH, (end - 1) // UNSET_STRETCH + 1))


class Writes:
    def __init__(self, memo: Memo) -> None:
        self.unset = Ranges()
        self.recent = Ranges()  # since the latest step
        self._memo = memo

    def take_recent(self) -> Ranges:
        recent, self.recent = self.recent, Ranges()
        return recent

    def forget(self, changes: list[Stretch]) -> None:
        """These bytes differ from the stop before, so what was read from them is no longer true."""
        if sum(end - start for start, end in changes) > MOST_WORDS_FORGOTTEN * WORD:
            self._memo.forget_all()
        else:
            self._memo.forget([word for start, end in changes
                               for word in range(start // WORD, (end + WORD - 1) // WORD)])

    def add(self, start: int, end: int) -> None:
        self.recent.add(start, end)
        self.doubt(start, end)

    def doubt(self, start: int, end: int) -> None:
        """These bytes may have been set."""
        if self.unset.touches(start, end):
            for low, high in self.unset.within(start, end):
                if high - low > MOST_WORDS_FORGOTTEN:
                    self._memo.forget_all()
                self._memo.forget([*unset_grounds(low, high), (UNSET, -1)])
            self.unset.remove(start, end)
