"""What a student is told of each stage, and the results as JSON."""

import shlex
from typing import Any

from cutaway.base.terminal import printable
from cutaway.grading.feedback import block
from cutaway.grading.records import gradescope_form
from cutaway.views.outcome import JSON_VERSION
from .catalog import Assignment
from .grader import Build
from .trial import MOST_CPU_SECONDS, Mark
from .work import Work

MOST_NAMES = 5
BEFORE_MAIN = "before the stage began, so it is likely that no program can start"


def finding(mark: Mark) -> str:
    """What the result means, in a sentence or two."""
    return printable(_finding(mark))


def _finding(mark: Mark) -> str:
    report = mark.report
    when = ("after the stage's own checks had passed" if mark.was_finished else
            f"while {mark.step}" if mark.step else BEFORE_MAIN)
    if mark.verdict == "pass":
        return "The stage passed."
    if mark.complaint:
        return f"A check failed: {mark.complaint}."
    if mark.verdict == "compile-error":
        return str(report["message"])
    if mark.verdict == "error":
        return f"The stage could not be run: {report['message']}."
    if mark.verdict == "wrong-status":
        return f"The program ended with status {report['exit_code']} {when}."
    if mark.verdict == "timeout" and mark.kernel_report:
        return f"The kernel stopped answering {when}. It is probably in an endless loop."
    if mark.verdict == "timeout":
        return (f"Time ran out {when}. Either a page fault is repeated for ever, since the kernel "
                "has not removed its cause, or a thread waits for a wake that does not come. "
                "With --faults, a repeated fault prints the same line again and again.")
    if mark.kernel_report:
        message = report["kernel_fault"]["message"]
        return f"The kernel panicked {when}: {message}{'.' * (not message.endswith(('.', '?')))}"
    return f"The program was killed by {report['signal']} {when}.{_access(report['fault'])}"


def _access(fault: dict[str, Any] | None) -> str:
    if fault and fault["cause"] == "out-of-memory":
        return " The machine had no free frame left."
    if not fault or not fault["access"] or fault["address"] is None:
        return ""
    return f" It tried to {fault['access']} at address 0x{fault['address']:08x}."


def explanation(assignment: Assignment, mark: Mark) -> str:
    parts = [finding(mark)]
    if mark.kernel_report:
        parts.append(block("Cutaway's report on the kernel:", mark.kernel_report))
    if mark.verdict not in ("pass", "compile-error"):
        limit = ["--timeout", str(MOST_CPU_SECONDS)] * (mark.verdict == "timeout")
        command = ["./cutaway", "run", *mark.stage.flags, *limit, assignment.program, "--",
                   mark.stage.name]
        parts.append(block("To run this stage alone, in your tree:", shlex.join(command)))
    return "\n\n".join(parts)


def remarks(work: Work, build: Build) -> list[str]:
    said = [f"{name} was not handed in, so the starter's was used." for name in work.missing]
    if names := work.also_changed:
        said.append(f"Your changes to {', '.join(names[:MOST_NAMES])}"
                    f"{' and more' * (len(names) > MOST_NAMES)} were not used, since only the "
                    "files of the assignment are graded.")
    return said + [block("The compiler said:", build.messages)] * bool(build.messages)


def passed(marks: list[Mark]) -> int:
    return sum(mark.verdict == "pass" for mark in marks)


def as_json(assignment: Assignment, marks: list[Mark], said: list[str],
            is_sandboxed: bool) -> dict[str, Any]:
    tests = [{"name": mark.stage.name, "title": mark.stage.title, "verdict": mark.verdict,
              "message": finding(mark), "report": mark.report} for mark in marks]
    return {"version": JSON_VERSION, "assignment": assignment.name, "passed": passed(marks),
            "total": len(marks), "tests": tests, "remarks": said, "is_sandboxed": is_sandboxed}


def for_gradescope(assignment: Assignment, marks: list[Mark], said: list[str]) -> dict[str, Any]:
    overview = "\n".join([f"Tests passed: {passed(marks)} of {len(marks)}.", *said])
    return gradescope_form(overview, [(f"{mark.stage.name}: {mark.stage.title}",
                                       mark.verdict == "pass", explanation(assignment, mark))
                                      for mark in marks])
