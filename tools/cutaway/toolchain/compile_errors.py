"""Says why a build failed, where the tool's own messages would hide the cause or mislead."""

import re
from pathlib import Path
from typing import NamedTuple

from cutaway.base.errors import CompileError
from cutaway.base.languages import ASSEMBLY, encoding_problem, language_of
from .build_tools import MOST_BYTES, ToolRun

COLOURS = re.compile(r"\x1b\[[0-9;]*[mK]")
PLACE = re.compile(r"^(.+?):\d+:", re.MULTILINE)
NESTED_TOO_DEEPLY = re.compile(r"^(.+?):\d+:\d+: error: .?#include.? nested (depth|too deeply).*",
                               re.MULTILINE)
REGISTER_64 = r"r(?:[abcd]x|[sd]i|[sbi]p|(?:[89]|1[0-5])[dwb]?)\b"
REFUSED_AS_64_BIT = re.compile(rf"bad register name `%{REGISTER_64}|64-bit mode|"
                               r"not supported in 32-bit mode|64-bit unsupported")
WRITTEN_FOR_64_BITS = re.compile(
    rf"^[^;#\n]*?(?:[\s,\[(%]{REGISTER_64}|\bbits\s+64|\.code64|\bdefault\s+rel)",
    re.MULTILINE | re.IGNORECASE)
SWITCH_TO_64_BITS = re.compile(r"^[ \t\[.]*(bits\s+64|code64|use64)\b",
                               re.MULTILINE | re.IGNORECASE)
X86_64 = ("is x86-64 assembly, but Cutaway's machine is a 32-bit i386: use eax and not rax, pass "
          "arguments on the stack, and make system calls with int 0x80")
# gcc, as and nasm name a line first. ld names it after its own name, or after an object's.
DIAGNOSTIC = re.compile(r"^(?:\S*ld: )?([^:\n]+):(\d+):(?:(\d+):)?(?:\(\S+\):)? (?:(?:fatal )?"
                        r"(error|warning|note|fatal): |(?=undefined reference|multiple definition))"
                        r"(.*)", re.MULTILINE | re.IGNORECASE)
MOST_ERRORS_SHOWN = 5
LIMIT_TEXT = f"{MOST_BYTES >> 30} GB"


class Diagnostic(NamedTuple):
    file: str
    line: int
    column: int | None
    severity: str  # error, warning or note
    message: str


def diagnostics(output: str) -> list[Diagnostic]:
    """The messages in a build's OUTPUT that are about a line, for an editor to mark."""
    return list(dict.fromkeys(
        Diagnostic(file, int(line), int(column) if column else None,
                   kind.lower() if kind.lower() in ("warning", "note") else "error", message)
        for file, line, column, kind, message in DIAGNOSTIC.findall(output)))


def failure(run: ToolRun, names: list[str], seconds: float) -> CompileError:
    """The error's OUTPUT is what is worth showing of the tool's."""
    output = COLOURS.sub("", run.output)
    subject = ", ".join(names)
    if problem := next(filter(None, map(encoding_problem, [*set(PLACE.findall(output))])), None):
        return CompileError(problem, "")
    if nested := NESTED_TOO_DEEPLY.search(output):
        return CompileError(f"{subject} did not compile: {nested[1]} includes itself, perhaps "
                            "through other headers. Give each header an include guard, or start "
                            "it with #pragma once", nested[0] + "\n")
    if run.passed_limit:
        # Not the rest, in which gcc may take the limit for a bug of its own.
        errors = re.findall(r"^.+?:\d+:(?:\d+:)? error: .*\n", output, re.MULTILINE)
        return CompileError(f"{subject} did not compile: {_limit_text(run, seconds)}",
                            "".join(errors[:MOST_ERRORS_SHOWN]))
    return CompileError(f"{subject} did not compile{_hint(output, names)}", output)


def warning_for_assembly(name: str) -> str | None:
    """The assemblers accept 64-bit code if they are told to, but the CPU then misreads it."""
    return f"cutaway: {name} {X86_64}" if SWITCH_TO_64_BITS.search(_text_of(name)) else None


def _text_of(name: str) -> str:
    return Path(name).read_text(encoding="utf-8-sig", errors="replace")


def _limit_text(run: ToolRun, seconds: float) -> str:
    if run.passed_limit == "time":
        return (f"the compiler was stopped after {seconds:g} seconds. The likely cause is a file "
                "that includes itself, or a macro or template that expands without end. If the "
                "program is only large, raise --compile-timeout")
    if run.passed_limit == "memory":
        return (f"the compiler needed more than {LIMIT_TEXT} of memory. The likely cause is an "
                "#include of an endless file, a macro or template that expands without end, or a "
                "huge array with an initial value")
    return (f"the compiler wrote a file of more than {LIMIT_TEXT}. The likely cause is a huge "
            "array with an initial value")


def _hint(output: str, names: list[str]) -> str:
    for name in names:
        if language_of(name) in ASSEMBLY and WRITTEN_FOR_64_BITS.search(_text_of(name)):
            return f": it {X86_64}"
    if REFUSED_AS_64_BIT.search(output):
        return f": some of it {X86_64}"
    for name in names:
        if name.endswith(".C"):
            return (f". {name} was compiled as C++, because its name ends in a capital C. If it "
                    f"is C, rename it to {name[:-1]}c")
    return ""
