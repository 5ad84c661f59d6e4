"""What the lab finds, as a table and as JSON. Fields may be added to that, but never changed."""

import json
import statistics
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cutaway.base.outputs import write_text
from cutaway.base.terminal import columns, printable
from cutaway.model.crash.data import Crash
from cutaway.views.fault_json import fault_json
from cutaway.views.outcome import JSON_VERSION
from .trace_file import Operation

CALLS = {"a": "malloc", "r": "realloc", "f": "free"}


@dataclass
class Failure:
    message: str
    number: int | None = None  # of the operation, from 1
    operation: Operation | None = None
    crash: Crash | None = None
    report: list[str] = field(default_factory=list)


@dataclass
class Result:
    heap: str
    trace: str
    utilisation: float | None = None
    instructions_per_op: float | None = None
    failure: Failure | None = None


def failure_line(result: Result, failure: Failure) -> str:
    where, operation = result.trace, failure.operation
    if operation:
        where += (f":{operation.line}, operation {failure.number:,} "
                  f"(`{operation}`, a {CALLS[operation.kind]})")
    return printable(f"{result.heap} failed on {where}: {failure.message}.")


class Table:
    """The rows of one heap, made one at a time so that each shows as soon as it is known."""

    def __init__(self, names: list[str]) -> None:
        self._width = max(columns(name) for name in [*names, "mean"]) + 2

    def heading(self, heap: str) -> str:
        return self._line(heap, "valid", "utilisation", "instructions/op")

    def row(self, result: Result) -> str:
        if result.utilisation is None or result.instructions_per_op is None:
            return self._line(f"  {result.trace}", "NO", "-", "-")
        return self._line(f"  {result.trace}", "yes", f"{result.utilisation:.1%}",
                          f"{result.instructions_per_op:,.1f}")

    def mean(self, results: list[Result]) -> str:
        """Counts differ a hundredfold from trace to trace, so their mean is the geometric one."""
        if any(result.failure for result in results):
            return self._line("  mean", "NO", "-", "-")
        utilisation = statistics.fmean(result.utilisation or 0 for result in results)
        cost = statistics.geometric_mean(result.instructions_per_op or 1 for result in results)
        return self._line("  mean", "", f"{utilisation:.1%}", f"{cost:,.1f}")

    def _line(self, name: str, valid: str, utilisation: str, cost: str) -> str:
        padding = " " * (self._width - columns(name))
        return f"{printable(name)}{padding}  {valid:>5}  {utilisation:>11}  {cost:>15}"


def _failure_json(failure: Failure) -> dict[str, Any]:
    operation = failure.operation
    return {"message": failure.message, "operation": failure.number,
            "line": operation.line if operation else None,
            "text": str(operation) if operation else None,
            "fault": fault_json(failure.crash) if failure.crash else None}


def write_json(path: Path | None, results: list[Result], **more: str) -> None:
    entries = [{"heap": result.heap, "trace": result.trace, "valid": not result.failure,
                "utilisation": result.utilisation,
                "instructions_per_op": result.instructions_per_op,
                "failure": _failure_json(result.failure) if result.failure else None}
               for result in results]
    if path:
        write_text(path, json.dumps({"version": JSON_VERSION, "results": entries, **more},
                                    indent=2) + "\n")
