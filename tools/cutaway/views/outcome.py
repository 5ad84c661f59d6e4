"""How a run ended, and its JSON form. Fields may be added to that, but never changed."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cutaway.base.errors import CANNOT_RUN
from cutaway.base.outputs import write_text
from .signals import signal_name

if TYPE_CHECKING:
    from cutaway.model.crash.data import Crash

JSON_VERSION = 1
TIMED_OUT = 124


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


def _crash_json(crash: "Crash | None") -> dict[str, Any]:
    if not crash:
        return {"fault": None, "backtrace": [], "backtrace_is_complete": None}
    from .fault_json import fault_json, site_json  # a run that ends well should not pay for it
    return {"fault": fault_json(crash), "backtrace": list(map(site_json, crash.examination.sites)),
            "backtrace_is_complete": crash.examination.is_complete}


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "outcome": outcome.kind,
        "exit_code": outcome.exit_code,
        "signal": signal_name(outcome.signal) if outcome.signal else None,
        **({"message": outcome.message} if outcome.message else {}),
        **_crash_json(outcome.crash),
        "regions": [{key: region[key] for key in ("start", "end", "permissions", "kind")}
                    | {"name": region["name"] or None} for region in outcome.regions],
        "children": [outcome_json(child) for child in outcome.children],
        "missing_calls": outcome.missing_calls,
        **outcome.extra,
    }


def write_json(outcome: Outcome, path: Path | None) -> None:
    if path:
        write_text(path, json.dumps(outcome_json(outcome), indent=2) + "\n")
