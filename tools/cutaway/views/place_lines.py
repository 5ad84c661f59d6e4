"""The part of a report that shows the user's own code: the line, its values and its callers."""

import itertools
import os
import textwrap

from cutaway.base.paths import ROOT
from cutaway.base.terminal import BOLD, CYAN, DIM, WIDTH, clipped, coloured, columns, printable
from cutaway.model.crash.data import SIGNAL_FRAME, Examination, Site
from cutaway.model.data import Value
from .wording import say

MOST_CALLERS = 7
MOST_VALUE_ROWS = 3
LONGEST_VALUE = 60


def short_file(file: str) -> str:
    is_lesson = file.startswith(f"{ROOT}/user/lessons/")  # wherever Cutaway has been put
    return clipped(file if columns(file) <= 30 and not is_lesson else os.path.basename(file), 40)


def where(site: Site) -> str:
    source = f"{short_file(site.file)}:{site.line}" if site.file else site.library
    return ", ".join(filter(None, [site.function or f"code at 0x{site.pc:08x}", source]))


def pointer_name(value: Value, level: int | None) -> str | None:
    """What a pointer points at, if that has a name. LEVEL is the frame that the reader is in."""
    place = value.target
    if not place:
        return None
    if place.path and place.level in (None, level) and not place.thread:
        return f"&{place.path}"
    if place.kind == "code":
        return str(place.what["function"] or "") or None
    return say(place.what) if place.path or place.kind in ("dead-frame", "free-block") else None


def _value_text(value: Value, level: int | None) -> str:
    is_stale = value.target and value.target.kind in ("free-block", "dead-frame")
    name = pointer_name(value, level)
    parts = [value.text, name and f"({name})", None if is_stale else value.string]
    return f"{value.name} = {clipped(' '.join(filter(None, parts)), LONGEST_VALUE)}"


def _rows(values: list[Value], level: int | None, indent: str) -> list[str]:
    """No value is split between two rows."""
    rows: list[str] = []
    for text in (printable(_value_text(value, level)) for value in values):
        if rows and columns(f"{rows[-1]}, {text},") <= WIDTH:
            rows[-1] += f", {text}"
        else:
            rows = [*rows[:-1], *(row + "," for row in rows[-1:]), indent + text]
    return list(map(clipped, rows[:MOST_VALUE_ROWS]))


def _source_lines(seen: Examination, place: Site, colour: bool, with_context: bool) -> list[str]:
    label = f"{short_file(place.file or '')}:{place.line}"
    level = seen.frame.call.level if seen.frame else None
    room, indent = WIDTH - columns(label) - 6, " " * (columns(label) + 6)
    shown = {number: text.expandtabs(4) for number, text in seen.source.items()
             if number == place.line or with_context and text.strip()}
    texts = textwrap.dedent("\n".join(map(printable, shown.values()))).split("\n")
    code = dict(zip(shown, (clipped(text.rstrip(), room) for text in texts)))
    own = code.setdefault(place.line or 0, f"(in {place.function})")
    rows = _rows(seen.values, level, indent)
    beside = ""
    if len(rows) == 1 and columns(f"{indent}{own}        {rows[0].lstrip()}") <= WIDTH:
        beside = "        " + rows.pop().lstrip()
    rows += _rows(seen.registers, level, indent)
    if seen.stack_arguments:
        rows.append(clipped(f"{indent}above the return address: " + ", ".join(
            _value_text(value, level) for value in seen.stack_arguments)))
    return [f"  {coloured(label, CYAN, colour)}    {coloured(text, BOLD, colour)}{beside}"
            if number == place.line else
            coloured(f"  {number:{columns(label)}}    {text}", DIM, colour)
            for number, text in code.items()] + rows


def _caller_line(site: Site) -> str:
    times = f" ({site.repeats:,} frames)" if site.repeats > 1 else ""
    arguments = ", ".join(_value_text(value, None) for value in site.arguments)
    return clipped(f"  called from {where(site)}{times}    {arguments}".rstrip())


def _library_line(sites: list[Site]) -> str:
    """One line for a run of frames that are not the user's: how the library was entered."""
    functions = [site.function for site in sites]
    if SIGNAL_FRAME in functions:
        return "  called as a signal handler"
    if "exit" in functions:
        return _caller_line(sites[functions.index("exit")])
    return "  called from the start-up code" if "_start" in functions else _caller_line(sites[-1])


def place_lines(seen: Examination, place: Site | None, colour: bool,
                with_context: bool = True) -> list[str]:
    if not seen.sites:
        return []
    if place and place.file:
        lines = _source_lines(seen, place, colour, with_context)
    else:
        place = seen.sites[0]
        lines = [clipped(f"  in {where(place)}")]
    if place.repeats > 1:
        more = "" if seen.is_complete else " or more"
        lines.append(f"  {place.repeats:,}{more} frames of {place.function} are at this line")

    callers: list[str] = []
    lists_all = not place.is_own
    for is_own, group in itertools.groupby(seen.sites[seen.sites.index(place) + 1:],
                                           lambda site: site.is_own or lists_all):
        sites = list(group)
        callers += map(_caller_line, sites) if is_own else [_library_line(sites)]
    if len(callers) > MOST_CALLERS:
        callers[MOST_CALLERS - 3:-2] = [f"  ... {len(callers) - MOST_CALLERS + 1} more callers ..."]
    if not seen.is_complete and seen.sites[-1].function != "main":
        callers.append("  further callers are unknown")
    return lines + callers
