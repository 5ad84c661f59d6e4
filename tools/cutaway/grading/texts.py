"""Reading the text of tests, and comparing what a program wrote with it."""

import codecs
import re
from dataclasses import dataclass
from itertools import zip_longest

NOT_IN_TEXT = re.compile(rb"[\0-\x06\x0e-\x1a\x1c-\x1f]")
LINE = re.compile(rb"[^\n]*\n|[^\n]+")
SHOWN_BEFORE, SHOWN = 30, 72  # characters of a long line


@dataclass(frozen=True)
class Difference:
    line: int
    column: int
    expected: str | None  # the line, or the part of it around the column; None past the end
    actual: str | None


def as_saved_on_linux(data: bytes) -> bytes:
    """Text loses its byte-order mark and carriage returns. Anything else stays as it is."""
    text = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell's > writes
        try:
            text = data.decode("utf-16").encode()
        except UnicodeError:
            return data
    return data if NOT_IN_TEXT.search(text) else text.replace(b"\r\n", b"\n")


def first_difference(expected: bytes, actual: bytes, ignores_space: bool) -> Difference | None:
    if expected == actual:
        return None
    trims = ignores_space and not NOT_IN_TEXT.search(expected)
    pairs = zip_longest(_lines(expected, trims), _lines(actual, trims))
    for number, (wanted, got) in enumerate(pairs, 1):
        if wanted != got:
            one, other = (each.decode(errors="surrogateescape") if each else None
                          for each in (wanted, got))
            same = next(index for index, (a, b) in enumerate(zip_longest(one or "", other or ""))
                        if a != b)
            return Difference(number, same + 1, _around(one, same), _around(other, same))
    return None


def _lines(data: bytes, trims: bool) -> list[bytes]:
    if trims:
        return [line.rstrip() + b"\n" for line in LINE.findall(data.rstrip())]
    return LINE.findall(data)


def _around(line: str | None, index: int) -> str | None:
    if line is None:
        return None
    start = max(0, index - SHOWN_BEFORE) if index >= SHOWN - SHOWN_BEFORE else 0
    return "..." * bool(start) + line[start:start + SHOWN] + "..." * (len(line) > start + SHOWN)


def quoted(text: str) -> str:
    """As a string in C, so that a difference in white space can be seen."""
    def spelled(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        if character.isprintable():
            return character
        return {"\n": r"\n", "\t": r"\t", "\r": r"\r"}.get(character) or "".join(
            f"\\x{byte:02x}" for byte in character.encode(errors="surrogateescape"))

    return '"' + "".join(map(spelled, text)) + '"'
