"""What a student is told, as plain text."""

import textwrap

from cutaway.base.terminal import WIDTH, printable
from .marks import Mark, Result
from .texts import quoted

TITLE = "Cutaway's feedback on "


def page(result: Result) -> str:
    parts = [f"{TITLE}{printable(result.name)}", overview(result)]
    for mark in result.marks:
        parts.append(f"== {printable(mark.name)}: {mark.verdict}")
        if result.was_built and (mark.verdict != "pass" or mark.explanation):
            parts.append(explanation(mark))
    return "\n\n".join(parts) + "\n"


def overview(result: Result) -> str:
    lines = [f"Tests passed: {result.passed} of {len(result.marks)}."]
    if result.compiled:
        lines += textwrap.wrap(printable(f"Compiled: {', '.join(result.compiled)}."), WIDTH)
    lines += map(printable, result.remarks)
    if not result.was_built:
        lines += ["", block("No test could be run:", result.marks[0].report["message"])]
    elif result.messages:
        lines += ["", block("Messages from the build:", result.messages)]
    return "\n".join(lines)


def explanation(mark: Mark) -> str:
    parts = [_finding(mark)]
    if mark.difference:
        parts.append("\n".join(
            f"  {label:9} {'(nothing more)' if line is None else quoted(line)}" for label, line in
            [("expected:", mark.difference.expected), ("yours:", mark.difference.actual)]))
    if mark.explanation and mark.verdict != "too-much-output":  # that is about our own signal
        parts.append(block("Cutaway's report:", mark.explanation))
    if mark.errors:
        parts.append(block("The program's standard error:", mark.errors))
    return "\n\n".join(parts)


def _finding(mark: Mark) -> str:
    fault, file = mark.report["fault"], printable(mark.file or "")
    if mark.difference:
        return (f"{f'The file {file}' if file else 'The output'} first differs at line "
                f"{mark.difference.line}, column {mark.difference.column}.")
    match mark.verdict:
        case "pass":
            return "The test passed."
        case "wrong-file" if mark.file_problem == "too-large":
            return f"The file {file} is far larger than expected."
        case "wrong-file":
            return f"The program did not leave the file {file}."
        case "wrong-status":
            return (f"The exit status was {mark.report['exit_code']}, but should be "
                    f"{mark.expected_status}.")
        case "crash":
            signal = mark.report["signal"]
            return f"The program was ended by {signal}." if signal else "A child process crashed."
        case "leak":
            return "The results are right, but the program lost memory that it had allocated."
        case "timeout":
            return "The program did not end in time."
        case "too-much-output":
            place = f" at {fault['file']}:{fault['line']}" if fault and fault["line"] else ""
            return printable(f"The program printed far too much, and was stopped{place}.")
        case "compile-error":
            return "The submission did not compile."
    return block("The test could not be marked:", mark.report.get("message") or "it was stopped")


def block(heading: str, text: str) -> str:
    """Indented, so that nothing which a program prints can pass for a line of the page's own."""
    lines = (f"  {printable(line.expandtabs())}".rstrip() for line in text.rstrip().split("\n"))
    return "\n".join([heading, *lines])
