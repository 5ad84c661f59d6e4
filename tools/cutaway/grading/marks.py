"""What is found out about a submission, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

from .texts import Difference

Verdict = Literal["pass", "wrong-output", "wrong-file", "wrong-status", "crash", "leak", "timeout",
                  "too-much-output", "compile-error", "error"]


@dataclass
class Mark:
    """The result of one test."""

    name: str
    verdict: Verdict
    report: dict[str, Any]  # as `cutaway run --json` writes it
    expected_status: int = 0
    file: str | None = None  # the one that is wrong, from /home
    file_problem: Literal["missing", "too-large"] | None = None
    difference: Difference | None = None  # in that file, or else in the output
    explanation: str = ""  # what `cutaway run` would have said
    errors: str = ""  # the start of the program's standard error

    @property
    def cause(self) -> str:
        causes = [str(each["fault"]["cause"]) for each in (self.report, *self.report["children"])
                  if each["fault"]]
        return causes[0] if causes and self.verdict == "crash" else self.verdict


@dataclass
class Result:
    name: str  # as typed
    compiled: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # about files that were left out
    messages: str = ""  # the compiler's
    was_built: bool = False
    marks: list[Mark] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return sum(mark.verdict == "pass" for mark in self.marks)
