"""The heap's part of the report: its account of a crash, and the leaks at exit."""

import os
from typing import Any

from ..model.heap_data import Block, CallSite, Finding, LeakCheck, SourcePlace
from ..model.heap_text import leak_lines
from ..session import Facts, Session
from ..terminal import printable
from .crash import Crash, Site
from .inquiry import NoAnswer, ask_gdb

LEAK_SECONDS = 15.0  # of CPU time; the most blocks that can be guarded take about two


def refine_by_heap(crash: Crash, finding: Finding, sources: list[str]) -> None:
    seen, block = crash.examination, finding.block
    crash.cause, crash.deed, crash.evidence = finding.cause, finding.deed, finding.evidence
    seen.target = seen.event_site = None  # of the kernel's account, which this one replaces
    if finding.is_at_exit and not crash.place:
        seen.sites = []  # main has returned, and the rest is the C library's
    if not block:
        return
    crash.extra["block"] = _block_json(block, sources)
    freed = "first freed" if finding.cause == "double-free" else "freed"
    for what, call in ("allocated", block.allocated), (freed, block.freed):
        if call and call.places:
            crash.related.append((what + call.by_whom, _site(call.places[:2], sources)))


def find_leaks(session: Session, facts: Facts) -> tuple[list[str], dict[str, Any]]:
    """What to say of the first process at its exit, and the fields for the JSON."""
    try:
        check: LeakCheck = ask_gdb(session, facts, "cutaway.report.heap_at_exit", LEAK_SECONDS)
    except NoAnswer as problem:
        return [f"cutaway: leaks were not looked for. {problem}"], {"leaks": None}
    leaks = [{"bytes": leak.bytes, "blocks": leak.blocks,
              **_call_json(leak.site, session.program.sources)} for leak in check.leaks or []]
    return (list(map(printable, leak_lines(check))),
            {"leaks": None if check.leaks is None else leaks,
             "passed_guard_limit": check.passed_limit})


def _as_typed(place: SourcePlace, sources: list[str]) -> str:
    path = os.path.realpath(place.path)
    return next((name for name in sources if os.path.realpath(name) == path), place.file)


def _site(places: list[SourcePlace], sources: list[str]) -> Site:
    first, *callers = places
    return Site(first.function, _as_typed(first, sources), first.line, is_own=True,
                caller=_site(callers, sources) if callers else None)


def _call_json(call: CallSite, sources: list[str]) -> dict[str, Any]:
    places = [{"function": place.function, "file": _as_typed(place, sources), "line": place.line}
              for place in call.places]
    first, *callers = places or [dict.fromkeys(["function", "file", "line"])]
    return {**first, "through": call.through, "callers": callers}


def _block_json(block: Block, sources: list[str]) -> dict[str, Any]:
    calls = {"allocated": block.allocated, "freed": block.freed}
    return {"address": block.address, "size": block.size,
            **{key: _call_json(call, sources) if call else None for key, call in calls.items()}}
