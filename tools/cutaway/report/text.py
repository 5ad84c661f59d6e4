"""Draws a crash: the cause, then the user's own code, then the evidence."""

import itertools
import os
import signal
import textwrap
from typing import Any

from ..model.data import KERNEL_BASE, RESERVED_END, Value
from ..model.text import frame_lines
from ..terminal import BOLD, CYAN, RED, WIDTH, YELLOW, clipped, coloured, columns, printable
from .crash import SIGNAL_FRAME, Crash, Examination, Site
from .outcome import signal_name

MOST_LINES = 40
MOST_CALLERS = 7
FEWEST_SLOTS, MOST_SLOTS = 4, 12
TITLES = {"timeout": "Timeout", "out-of-memory": "Out of memory",
          "divide-error": "Arithmetic error"}
WITHOUT_FRAME = ("killed", "out-of-memory")


def report_lines(crash: Crash, child: int | None, in_full: bool, colour: bool) -> list[str]:
    headline = [coloured(line, RED, colour) for line in wrapped(_headline(crash, child, in_full))]
    if not in_full:
        return headline
    warnings = [f"gcc warned at {_short(each.file)}:{each.line}: {each.text}"
                for each in crash.warnings]
    before = [headline, place_lines(crash.examination, crash.place, colour),
              wrapped(" ".join(crash.evidence)) + _related_lines(crash),
              [coloured(line, YELLOW, colour) for each in warnings for line in wrapped(each)[:2]]]
    advice = wrapped(f"Try: {crash.advice}") if crash.advice else []
    after = [_map_lines(crash, colour),
             [line for note in crash.notes for line in wrapped(note)],
             [coloured(line, BOLD, colour) for line in advice]]
    room = MOST_LINES - sum(len(part) + 1 for part in before + after if part)
    parts = filter(None, [*before, _frame_lines(crash, room), *after])
    return [line for part in parts for line in [*part, ""]][:-1]


def wrapped(text: str) -> list[str]:
    return [clipped(line) for line in textwrap.wrap(printable(text), WIDTH, break_on_hyphens=False)]


def _short(file: str) -> str:
    return clipped(file if columns(file) <= 30 else os.path.basename(file), 40)


def where(site: Site) -> str:
    source = f"{_short(site.file)}:{site.line}" if site.file else site.library
    return ", ".join(filter(None, [site.function or f"code at 0x{site.pc:08x}", source]))


def _headline(crash: Crash, child: int | None, in_full: bool) -> str:
    number = crash.facts["signal"]
    title = TITLES.get(crash.cause) or signal.strsignal(number) or signal_name(number)
    title = "Interrupted" if number == signal.SIGINT else title
    whose = f" in child process {child}" if child else ""
    place = f" ({where(crash.place)})" if crash.place and not in_full else ""
    return f"{title}{whose}: {crash.sentence}{place}"


def _value_text(value: Value) -> str:
    is_freed = value.target and value.target.kind == "free-block"
    text = f"{value.text} {value.string}" if value.string and not is_freed else value.text
    return f"{value.name} = {clipped(text, 44)}"


def _source_lines(seen: Examination, place: Site, colour: bool) -> list[str]:
    label = f"{_short(place.file or '')}:{place.line}"
    code = clipped(seen.source_line or f"(in {place.function})", WIDTH - columns(label) - 6)
    line = f"  {coloured(label, CYAN, colour)}    {coloured(code, BOLD, colour)}"
    values = printable(", ".join(map(_value_text, seen.values)))
    if columns(f"  {label}    {code}        {values}") <= WIDTH:
        return [f"{line}        {values}".rstrip()]
    indent = " " * (columns(label) + 6)
    rows = textwrap.wrap(values.replace(" = ", "\0=\0"), WIDTH - len(indent))[:2]
    return [line, *(clipped(indent + row.replace("\0", " ")) for row in rows)]


def _caller_line(site: Site) -> str:
    times = f" ({site.repeats:,} frames)" if site.repeats > 1 else ""
    return clipped(f"  called from {where(site)}{times}")


def _library_line(sites: list[Site]) -> str:
    """One line for a run of frames that are not the user's: how the library was entered."""
    functions = [site.function for site in sites]
    if SIGNAL_FRAME in functions:
        return "  called as a signal handler"
    if "exit" in functions:
        return _caller_line(sites[functions.index("exit")])
    return "  called from the start-up code" if "_start" in functions else _caller_line(sites[-1])


def place_lines(seen: Examination, place: Site | None, colour: bool) -> list[str]:
    if not seen.sites:
        return []
    if place and place.file:
        lines = _source_lines(seen, place, colour)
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


def _related_lines(crash: Crash) -> list[str]:
    lines = []
    for what, site in crash.related:
        line = f"  {what}: {where(site)}"
        if not site.caller:
            lines.append(line)
        elif columns(both := f"{line}, called from {where(site.caller)}") <= WIDTH:
            lines.append(both)
        else:
            lines += [line, f"    called from {where(site.caller)}"]
    return list(map(clipped, lines))


def _frame_lines(crash: Crash, room: int) -> list[str]:
    frame = crash.examination.frame
    if not frame or crash.cause in WITHOUT_FRAME:
        return []
    slots = min(MOST_SLOTS, max(FEWEST_SLOTS, room - 2 - len(frame.notes) - len(frame.elsewhere)))
    return [clipped(f"  {line}") for line in frame_lines(frame, slots)]


def _map_parts(regions: list[dict[str, Any]]) -> list[tuple[str, int, int]]:
    """The whole address space as labelled runs. An empty label is a gap."""
    parts = [("reserved", 0, RESERVED_END)]
    for region in [*regions, {"kind": "kernel", "start": KERNEL_BASE, "end": 1 << 32}]:
        label = "mmap area" if region["kind"] in ("library", "mapping") else region["kind"]
        if label == parts[-1][0]:
            parts[-1] = (label, parts[-1][1], region["end"])
            continue
        if region["start"] > parts[-1][2]:
            parts.append(("", parts[-1][2], region["start"]))
        parts.append((label, region["start"], region["end"]))
    return parts


def _describe_position(address: int, regions: list[dict[str, Any]]) -> str:
    if address < RESERVED_END or address >= KERNEL_BASE:
        return ""
    for region in regions:
        if region["start"] <= address < region["end"]:
            is_named = region["name"] and region["kind"] in ("library", "mapping")
            name = os.path.basename(region["name"]) if is_named else region["kind"]
            return f" in {name}, {region['permissions']}, {region['start']:08x}-{region['end']:08x}"
    below = max((r["end"] for r in regions if r["end"] <= address), default=RESERVED_END)
    above = min((r["start"] for r in regions if r["start"] > address), default=KERNEL_BASE)
    return f" in the gap {below:08x}-{above:08x}"


def _map_lines(crash: Crash, colour: bool) -> list[str]:
    if crash.address is None:
        return []
    regions, picture, column = crash.facts["memory"]["regions"], "  0 ", 0
    for label, start, end in _map_parts(regions):
        piece = f"[{label}]" if label else " . "
        if start <= crash.address < end:
            column = len(picture) + len(piece) // 2
        picture += piece
    note = f"0x{crash.address:08x}{_describe_position(crash.address, regions)}"
    if column + 2 + len(note) <= WIDTH or len(note) + 1 > column:
        marker = " " * column + f"^ {note}"
    else:
        marker = f"{note} ^".rjust(column + 1)
    return [clipped(picture + " 4 GB"), coloured(clipped(marker), RED, colour)]
