"""A crash, and the leaks at an exit, as JSON. Fields may be added, but never changed."""

from typing import Any

from cutaway.model.crash.backtrace import as_typed
from cutaway.model.crash.data import Crash, Site, Wait
from cutaway.model.data import Value
from cutaway.model.heaps.data import Block, CallSite, LeakCheck
from .place_lines import pointer_name
from .report import sentence
from .waits import wait_sentence
from .wording import say, say_all


def place_json(site: Site | None) -> dict[str, Any]:
    return {key: getattr(site, key, None) for key in ("function", "file", "line")}


def site_json(site: Site) -> dict[str, Any]:
    return {**place_json(site), "library": site.library,
            **({"repeats": site.repeats} if site.repeats > 1 else {}),
            **({"arguments": values_json(site.arguments)} if site.arguments else {})}


def values_json(values: list[Value], level: int | None = None) -> list[dict[str, str]]:
    return [{"name": value.name, "value": value.text,
             **({"points_at": name} if (name := pointer_name(value, level)) else {})}
            for value in values]


def fault_json(crash: Crash) -> dict[str, Any]:
    seen = crash.examination
    slots, level = (seen.frame.slots, seen.frame.call.level) if seen.frame else ([], None)
    return {
        "cause": crash.cause, "address": crash.address, "access": crash.access,
        "message": sentence(crash), **place_json(crash.place),
        "source": seen.source_line,
        "values": values_json(seen.values + seen.registers + seen.stack_arguments, level),
        "evidence": list(map(say, crash.evidence)),
        "related": [{"what": say(what), **place_json(site)} for what, site in crash.related],
        "warnings": [{"file": each.file, "line": each.line, "message": each.text}
                     for each in crash.warnings],
        "frame": [{"address": slot.address, "size": slot.size, "kind": slot.kind,
                   "name": say(slot.name), "value": slot.value.text if slot.value else None}
                  for slot in slots],
        "notes": list(map(say, crash.notes)),
        "advice": say_all(crash.advice),
        **({"block": _block_json(crash.block, crash.sources)} if crash.block else {}),
        **({"thread": {"number": seen.thread.number, "tid": seen.thread.tid,
                       "created": seen.created_at and place_json(seen.created_at)}}
           if seen.thread else {}),
        **({"waits": list(map(_wait_json, seen.waits))} if seen.waits else {}),
    }


def _wait_json(wait: Wait) -> dict[str, Any]:
    return {"threads": [thread.number for thread in wait.threads], "message": wait_sentence(wait),
            "holder": wait.holder and wait.holder.number, **place_json(wait.site)}


def leaks_json(check: LeakCheck, sources: list[str]) -> dict[str, Any]:
    leaks = [{"bytes": leak.bytes, "blocks": leak.blocks, **_call_json(leak.site, sources)}
             | ({"state": leak.reach} if leak.reach else {})
             for leak in check.leaks or []]
    return {"leaks": None if check.leaks is None else leaks,
            "passed_guard_limit": check.passed_limit,
            **({"check_warnings": [say(check.warning)]} if check.warning else {})}


def _call_json(call: CallSite, sources: list[str]) -> dict[str, Any]:
    places = [{"function": place.function, "file": as_typed(place.path, place.file, sources),
               "line": place.line} for place in call.places]
    first, *callers = places or [dict.fromkeys(["function", "file", "line"])]
    return {**first, "through": call.through, "callers": callers}


def _block_json(block: Block, sources: list[str]) -> dict[str, Any]:
    calls = {"allocated": block.allocated, "freed": block.freed}
    return {"address": block.address, "size": block.size,
            **{key: _call_json(call, sources) if call else None for key, call in calls.items()}}
