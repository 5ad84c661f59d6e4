"""Remembers answers from step to step. Most of memory does not change at a step, so most of what
was read before is still true."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

MOST_ANSWERS = 20_000

Answer = TypeVar("Answer")


class Memo:
    """An answer is forgotten when anything that it rests on has changed. Such a ground is any
    value that names a thing: the number of a word of memory, or the key of another answer."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._users: defaultdict[Hashable, set[Hashable]] = defaultdict(set)  # of each ground
        self._asking: Hashable = None  # the key of the answer that is being worked out

    def get(self, key: Hashable, work_out: Callable[..., Answer], *arguments: object) -> Answer:
        outer = self._asking
        if outer is not None:
            self._users[key].add(outer)
        if key not in self._answers:
            self._asking = key
            try:
                self._answers[key] = work_out(*arguments)
            finally:
                self._asking = outer
        answer: Answer = self._answers[key]
        return answer

    def rests_on(self, grounds: Iterable[Hashable]) -> None:
        if self._asking is not None:
            for ground in grounds:
                self._users[ground].add(self._asking)

    def forget(self, grounds: Iterable[Hashable]) -> None:
        pending = list(self._users.keys() & grounds)
        while pending:
            for key in self._users.pop(pending.pop(), ()):
                self._answers.pop(key, None)
                pending.append(key)
        if len(self._answers) > MOST_ANSWERS:
            self.forget_all()

    def forget_all(self) -> None:
        self._answers.clear()
        self._users.clear()
