"""The comparison as a table, and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from cutaway.base.outputs import write_text
from cutaway.views.outcome import JSON_VERSION
from .trials import Result

TOO_SLOW = "too slow"


def _cell(result: Result) -> str:
    if result.faults is None:
        return TOO_SLOW
    return f"{result.faults:,}" + ("" if result.writes is None else f" ({result.writes:,})")


def table_lines(results: Sequence[Result]) -> list[str]:
    policies = list(dict.fromkeys(each.policy for each in results))
    cells = {(each.frames, each.policy): _cell(each) for each in results}
    rows = [["frames", *policies],
            *([f"{frames:,}", *(cells[frames, policy] for policy in policies)]
              for frames in sorted({each.frames for each in results}))]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["Page faults, and in brackets the pages written to the swap disk:", "",
             *("   ".join(map(str.rjust, row, widths)) for row in rows)]
    if TOO_SLOW in cells.values():
        lines += ["", f'"{TOO_SLOW}" means that a run with this many frames, or more, reached the '
                      "time limit. --timeout raises it."]
    return lines


def write_json(path: Path, results: Sequence[Result], message: str | None = None) -> None:
    fields = {"version": JSON_VERSION, "results": list(map(asdict, results)),
              **({"message": message} if message else {})}
    write_text(path, json.dumps(fields, indent=2) + "\n")
