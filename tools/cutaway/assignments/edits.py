"""Turns the real source into a starter. docs/assignments.md gives the form of starter.edits."""

import re
from pathlib import Path

from cutaway.base.errors import CutawayError

Source = dict[str, bytes]  # each file's path from the top of the tree, and its contents

HEADING = re.compile(r"^@ (\S+) (\w+) ?(.*)\n?", re.MULTILINE)
COMMENT = r"(?:^/\*(?:[^*]|\*(?!/))*\*/\n)?"


def apply(edits: Path, source: Source) -> None:
    """An edit that no longer fits the source is an error, so a starter cannot go stale unseen."""
    _, *parts = HEADING.split(edits.read_text(encoding="utf-8-sig"))
    for file, verb, subject, text in zip(*(parts[start::4] for start in range(4))):
        text = text.strip("\n") + "\n" if text.strip() else ""
        if verb == "add":
            source[file] = (edits.parent / subject).read_bytes() if subject else text.encode()
            continue
        old = source.get(file, b"").decode()
        pattern = _pattern(verb, re.escape(subject.replace(r"\n", "\n")))
        found = list(re.finditer(pattern, old, re.MULTILINE | re.DOTALL)) if pattern else []
        if len(found) != 1:
            raise CutawayError(f"{edits} does not fit the source: `{verb} {subject}` should match "
                               f"one place in {file}, but matches {len(found)}")
        start, end = found[0].span("cut")
        new = old[:start] + (text.rstrip("\n") if verb == "change" else text) + old[end:]
        source[file] = re.sub(r"\n{3,}", "\n\n", new.rstrip("\n") + "\n").encode()


def _pattern(verb: str, name: str) -> str | None:
    """Its group `cut` is what the edit replaces."""
    opening = rf"^\w[^\n(;]*\b{name}\([^;{{]*\)\n\{{\n"
    kinds = [rf"{opening}.*?^\}}\n", rf"^struct {name} \{{\n.*?^\}};\n", rf"^#define {name}\b.*?\n"]
    return {"body": rf"{opening}(?P<cut>.*?)^\}}\n",
            "definition": f"(?P<cut>{COMMENT}(?:{'|'.join(kinds)}))",
            "line": rf"(?P<cut>^[^\n]*{name}[^\n]*\n)",
            "change": f"(?P<cut>{name})"}.get(verb)
