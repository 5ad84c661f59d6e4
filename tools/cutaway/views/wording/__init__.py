"""All the words for the model's facts. Nothing ever reads a sentence that is made here."""

import json
import os
import string
from collections.abc import Callable, Iterable
from typing import Any

from cutaway.model.facts import Fact
from . import advice, checks, crashes, memory
from .notation import Wording, address_text, counted, size_text

WORDING: Wording = {**memory.WORDING, **crashes.WORDING, **checks.WORDING, **advice.WORDING}
LONGEST_LITERAL = 50

# What may follow the colon in a template's field, besides Python's own formats and `#noun`.
FORMATS: dict[str, Callable[[Any], str]] = {
    "address": address_text,
    "size": size_text,
    "file": os.path.basename,
    "literal": lambda text: (json.dumps(text[:LONGEST_LITERAL], ensure_ascii=False)
                             + "..." * (len(text) > LONGEST_LITERAL)),
    "bytes": lambda data: json.dumps(data.decode(errors="replace"), ensure_ascii=False),
    "spelling": lambda word: int(word).to_bytes(4, "little").decode("latin-1"),
    "did": {"read": "read", "write": "wrote", "execute": "jumped"}.__getitem__,
}


class _Formatter(string.Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, Fact):
            return say(value)
        if spec.startswith("#") and spec[1:].isalpha():
            return counted(abs(value), spec[1:])
        return FORMATS[spec](value) if spec in FORMATS else format(value, spec)


def say(fact: Fact) -> str:
    """A user's text is only ever a value, never a template."""
    template = WORDING[fact.kind]
    return _Formatter().vformat(template if isinstance(template, str) else template(fact), (),
                                fact.values)


def say_all(facts: Iterable[Fact]) -> str:
    return " ".join(filter(None, map(say, facts)))
