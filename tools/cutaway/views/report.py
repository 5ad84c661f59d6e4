"""Draws a crash: the cause, then the user's own code, then the evidence."""

import os
import signal
import textwrap
from typing import Any

from cutaway.base.errors import CompilerWarning
from cutaway.base.terminal import BOLD, RED, WIDTH, YELLOW, clipped, coloured, columns, printable
from cutaway.model.crash.data import Crash
from cutaway.model.data import KERNEL_BASE, RESERVED_END
from cutaway.model.places import named
from .listings import frame_lines
from .overrun import overrun_lines
from .place_lines import place_lines, short_file, where
from .signals import signal_name
from .waits import wait_lines
from .wording import say, say_all
from .wording.checks import WARNINGS

MOST_LINES = 40
FEWEST_SLOTS, MOST_SLOTS = 4, 12
TITLES = {"timeout": "Timeout", "out-of-memory": "Out of memory",
          "divide-error": "Arithmetic error", "deadlock": "Deadlock"}
WITHOUT_FRAME = ("killed", "out-of-memory", "deadlock")


def report_lines(crash: Crash, child: int | None, in_full: bool, colour: bool) -> list[str]:
    headline = [coloured(line, RED, colour) for line in wrapped(_headline(crash, child, in_full))]
    if not in_full:
        return headline
    warnings = [f"gcc warned at {short_file(each.file)}:{each.line}: {each.text}"
                for each in crash.warnings]
    advice = say_all(crash.advice)
    overrun = crash.examination.overrun
    evidence = [wrapped(say_all(crash.evidence)) + _related_lines(crash),
                wait_lines(crash.examination.waits),
                overrun_lines(overrun, colour) if overrun else [],
                [coloured(line, YELLOW, colour) for each in warnings for line in wrapped(each)[:2]]]
    after = [_map_lines(crash, colour),
             [line for note in crash.notes for line in wrapped(say(note))],
             [coloured(line, BOLD, colour) for line in wrapped(advice and f"Try: {advice}")]]
    for with_context in True, False:
        before = [headline, place_lines(crash.examination, crash.place, colour, with_context),
                  *evidence]
        room = MOST_LINES - sum(len(part) + 1 for part in before + after if part)
        frame = _frame_lines(crash, room)
        if len(frame) <= room:
            break
    return [line for part in filter(None, [*before, frame, *after]) for line in [*part, ""]][:-1]


def sentence(crash: Crash) -> str:
    seen = crash.examination
    site = crash.place or next(iter(seen.sites), None)
    function = site.function if site else None
    if seen.callee is not None and function:
        return f"{seen.callee or 'a library function'}, called by {function}, {say(crash.deed)}."
    is_lost = not seen.sites and not seen.finding
    return f"{function or ('a function' if is_lost else 'the program')} {say(crash.deed)}."


def warning_lines(warnings: list[CompilerWarning]) -> list[str]:
    flags = dict.fromkeys(each.flag for each in warnings if each.flag in WARNINGS)
    return [line for flag in flags
            for line in wrapped(f"cutaway: -W{flag} means that {WARNINGS[flag]}.")]


def wrapped(text: str) -> list[str]:
    return [clipped(line) for line in textwrap.wrap(printable(text), WIDTH, break_on_hyphens=False)]


def _headline(crash: Crash, child: int | None, in_full: bool) -> str:
    number = crash.facts["signal"]
    title = TITLES.get(crash.cause) or signal.strsignal(number) or signal_name(number)
    title = "Interrupted" if number == signal.SIGINT and crash.cause != "deadlock" else title
    title = "Stopped by --check" if crash.facts["variant"] == "checked" else title
    thread = crash.examination.thread
    owners = [thread and say(named(thread)), child and f"child process {child}"]
    whose = f" in {' of '.join(str(each) for each in owners if each)}" if any(owners) else ""
    place = f" ({where(crash.place)})" if crash.place and not in_full else ""
    return f"{title}{whose}: {sentence(crash)}{place}"


def _related_lines(crash: Crash) -> list[str]:
    lines = []
    for what, site in crash.related:
        line = f"  {say(what)}: {where(site)}"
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
    if crash.address is None or not crash.address_matters:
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
