"""Text for a person's terminal."""

import os
import sys
import unicodedata

WIDTH = 100
BOLD, DIM, RED, YELLOW, CYAN = "1", "2", "1;31", "33", "36"


def say(text: str = "", end: str = "\n") -> None:
    """Prints on standard error. If that is full or closed, the text is lost, but the command goes
    on to its true status and files."""
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr.fileno())


def discard(descriptor: int) -> None:
    """Python keeps what it could not write, and would fail again as it exits."""
    with open(os.devnull, "wb") as nothing:
        os.dup2(nothing.fileno(), descriptor)


def wants_colour(descriptor: int) -> bool:
    return (os.isatty(descriptor) and not os.environ.get("NO_COLOR")
            and os.environ.get("TERM") != "dumb")


def coloured(text: str, colour: str, enabled: bool) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m" if enabled and text else text


def printable(text: str) -> str:
    """A user's text must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def clipped(text: str, width: int = WIDTH) -> str:
    text = printable(text[:2 * width])
    if columns(text) <= width:
        return text
    while text and columns(text) > width - 3:
        text = text[:-1]
    return text + "..."
