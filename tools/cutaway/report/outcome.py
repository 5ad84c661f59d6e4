"""How a run ended, and its JSON form. Fields may be added to that, but never changed."""

import json
import signal
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import CANNOT_RUN
from ..outputs import write_text

if TYPE_CHECKING:
    from ..model.data import Value
    from .crash import Crash, Site

JSON_VERSION = 1
TIMED_OUT = 124


def signal_name(number: int) -> str:
    return signal.Signals(number).name if number < 32 else f"SIG{number}"


@dataclass
class Outcome:
    kind: str  # exit, signal, timeout, interrupted, compile-error, error or panic
    exit_code: int
    signal: int | None = None
    message: str | None = None
    crash: "Crash | None" = None
    regions: list[dict[str, Any]] = field(default_factory=list)
    children: list["Outcome"] = field(default_factory=list)
    missing_calls: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)  # further fields of the JSON

    @staticmethod
    def failure(kind: str, message: str) -> "Outcome":
        return Outcome(kind, CANNOT_RUN, message=message)


def place_json(site: "Site | None") -> dict[str, Any]:
    return {key: getattr(site, key, None) for key in ("function", "file", "line")}


def site_json(site: "Site") -> dict[str, Any]:
    repeats = {"repeats": site.repeats} if site.repeats > 1 else {}
    return {**place_json(site), "library": site.library, **repeats}


def values_json(values: list["Value"]) -> list[dict[str, str]]:
    return [{"name": value.name, "value": value.text} for value in values]


def fault_json(crash: "Crash") -> dict[str, Any]:
    seen = crash.examination
    slots = seen.frame.slots if seen.frame else []
    return {
        "cause": crash.cause, "address": crash.address, "access": crash.access,
        "message": crash.sentence, **place_json(crash.place),
        "source": seen.source_line,
        "values": values_json(seen.values),
        "evidence": crash.evidence,
        "related": [{"what": what, **place_json(site)} for what, site in crash.related],
        "warnings": [{"file": each.file, "line": each.line, "message": each.text}
                     for each in crash.warnings],
        "frame": [{"address": slot.address, "size": slot.size, "kind": slot.kind, "name": slot.name,
                   "value": slot.value.text if slot.value else None} for slot in slots],
        "notes": crash.notes,
        "advice": crash.advice,
        **crash.extra,
    }


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    crash = outcome.crash
    return {
        "version": JSON_VERSION,
        "outcome": outcome.kind,
        "exit_code": outcome.exit_code,
        "signal": signal_name(outcome.signal) if outcome.signal else None,
        **({"message": outcome.message} if outcome.message else {}),
        "fault": fault_json(crash) if crash else None,
        "backtrace": [site_json(site) for site in crash.examination.sites] if crash else [],
        "backtrace_is_complete": crash.examination.is_complete if crash else None,
        "regions": [{key: region[key] for key in ("start", "end", "permissions", "kind")}
                    | {"name": region["name"] or None} for region in outcome.regions],
        "children": [outcome_json(child) for child in outcome.children],
        "missing_calls": outcome.missing_calls,
        **outcome.extra,
    }


def write_json(outcome: Outcome, path: Path | None) -> None:
    if path:
        write_text(path, json.dumps(outcome_json(outcome), indent=2) + "\n")
