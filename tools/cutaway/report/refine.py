"""Joins what the kernel knows with what GDB saw. A cause changes only on evidence, and a guess is
called one."""

import json
import os
import re
import shlex

from ..compiler import CompilerWarning
from ..debugger.launch import gdb_name
from ..model.data import RESERVED_END
from ..model.text import size_text
from ..session import Facts, Session
from .aborts import refine_abort
from .advice import advice_for
from .crash import Crash, Examination
from .heap import refine_by_heap

MAP_FAILED = 0xFFFFFFFF
LARGE_FRAME = 1 << 20
MOST_WARNINGS = 3
ABOUT_A_VARIABLE = ("uninitialized", "maybe-uninitialized", "int-conversion", "use-after-free",
                    "dangling-pointer", "incompatible-pointer-types", "int-to-pointer-cast",
                    "discarded-qualifiers", "write-strings")
# A warning of these kinds can bear on the cause from anywhere in the program.
FROM_AFAR = {
    "null-pointer": ("return-local-addr",),
    "stack-overflow": ("infinite-recursion",),
    "smashed-return-address": ("stringop-overflow", "format-overflow", "array-bounds"),
    "heap-corruption": ("stringop-overflow", "sizeof-pointer-memaccess", "use-after-free"),
    "double-free": ("use-after-free",),
    "use-after-free": ("use-after-free",),
    "heap-overflow": ("stringop-overflow", "sizeof-pointer-memaccess"),
}
HARMLESS = ("unused", "sign-compare", "parentheses", "misleading-indentation", "comment")


def explain(facts: Facts, seen: Examination, session: Session) -> Crash:
    access = facts["access"]
    crash = Crash(facts, seen, facts["cause"], facts["deed"], facts["address"] if access else None,
                  access, next((site for site in seen.sites if site.is_own), None),
                  [facts["evidence"]] if facts["evidence"] else [])
    if not crash.place and seen.sites and not seen.sites[0].library and not seen.sites[0].file:
        crash.place = next((site for site in seen.sites if not site.library), None)
        seen.problem = seen.problem or "This code has no debug information (-g), so no lines."
    if seen.heap_finding:
        refine_by_heap(crash, seen.heap_finding, session.program.sources)
    elif crash.cause == "abort":
        refine_abort(crash)
    elif crash.cause in ("null-pointer", "failed-mmap"):
        _check_pointers_on_line(crash)
    elif crash.cause == "stack-overflow":
        _refine_overflow(crash)
    elif seen.divisor is not None:
        _refine_division(crash, seen.divisor)
    crash.warnings = _bearing_on(crash, session.program.warnings)
    _check_never_set(crash)
    _add_evidence(crash)
    crash.advice = advice_for(crash, session.options, session.program.sources)
    _add_notes(crash, session)
    return crash


def _check_pointers_on_line(crash: Crash) -> None:
    """The kernel cannot tell NULL plus 3 from MAP_FAILED plus 4, but the variables can."""
    values = crash.examination.values
    pointers = {value.pointer for value in values}
    verb = "wrote" if crash.access == "write" else "read"
    if crash.cause == "failed-mmap" and 0 in pointers and MAP_FAILED not in pointers \
            and (crash.address or 0) < RESERVED_END:
        crash.cause, crash.deed = "null-pointer", f"{verb} through a null pointer"
        crash.evidence = [f"Address 0x{crash.address:08x} is {crash.address} bytes past NULL."]
        crash.examination.event_site = None
    elif crash.cause == "null-pointer" and MAP_FAILED in pointers and 0 not in pointers:
        name = next(value.name for value in values if value.pointer == MAP_FAILED)
        crash.evidence.append(f"But {name} is 0xffffffff, which wraps around when added to.")
    elif crash.cause == "null-pointer" and 0 not in pointers:
        for value in values:
            if value.pointer and 0 <= (crash.address or 0) - value.pointer < RESERVED_END:
                crash.evidence.append(f"{value.name} holds the small number {value.pointer}, which "
                                      "is no address. A guess: it was never set.")
                break


def _check_never_set(crash: Crash) -> None:
    """Where a leftover value happens to point says nothing about the mistake."""
    seen, proven = crash.examination, [warning.text for warning in crash.warnings]
    if crash.address is None or crash.cause == "stack-overflow":
        return
    for value in seen.values:
        if value.pointer is None or not 0 <= crash.address - value.pointer < RESERVED_END \
                or f"‘{value.name}’ is used uninitialized" not in proven:
            continue
        if crash.cause not in ("null-pointer", "null-call"):
            crash.cause = "wild-pointer"
        verb = {"read": "read", "write": "wrote"}.get(crash.access or "", "jumped")
        crash.deed = f"{verb} through {value.name}, which was never set"
        crash.evidence = [f"A local starts with whatever the stack held before. Here that was "
                          f"0x{value.pointer:08x}; another build may not even crash."]
        seen.literal = seen.target = seen.event_site = None
        return


def _refine_overflow(crash: Crash) -> None:
    """The kernel cannot see through library code, where the last straw often falls."""
    sites = [site for site in crash.examination.sites if site.is_own]
    if not sites or crash.deed != "found the stack full":
        return
    largest = max(sites, key=lambda site: site.frame_size)
    busiest = max(sites, key=lambda site: site.repeats)
    if busiest.repeats > 1:
        crash.deed = "found the stack filled by recursion"
        frames = f"{busiest.repeats:,}" + ("" if crash.examination.is_complete else " or more")
        size = f", of {size_text(busiest.frame_size)} each" if busiest.frame_size else ""
        crash.evidence.insert(0, f"{busiest.function} has {frames} frames{size}.")
    elif largest.frame_size >= LARGE_FRAME:
        crash.deed = "found the stack filled by one large frame"
        size = size_text(largest.frame_size)
        crash.evidence.insert(0, f"{largest.function}'s frame takes {size}.")


def _refine_division(crash: Crash, divisor: int) -> None:
    if divisor == 0:
        crash.deed = "divided by zero"
        crash.evidence = ["The CPU traps when an integer's / or % has a divisor of 0."]
    else:
        crash.deed = "made a division whose result does not fit"
        crash.evidence = [f"The divisor is {divisor}, not 0. The CPU also traps when the quotient "
                          "is too large for its register, as in INT_MIN / -1."]


def _add_evidence(crash: Crash) -> None:
    seen = crash.examination
    if seen.subscript and crash.cause != "null-pointer":
        crash.evidence.insert(0, seen.subscript)
    if seen.literal:
        text = seen.literal.text
        shown = json.dumps(text[:50], ensure_ascii=False) + "..." * (len(text) > 50)
        crash.evidence.append(f"It holds the string literal {shown}." if seen.literal.is_whole else
                              f"It lies in a string literal, which goes on from there as {shown}.")
    elif seen.target and seen.target.kind in ("static", "code"):
        crash.evidence.append(f"It belongs to {seen.target.text}.")
    if seen.event_site:
        event = crash.facts["event"]
        call = seen.event_callee or event["call"]
        what = f"the {call} that failed" if event["error"] else f"given back by {call}"
        crash.related.append((what, seen.event_site))
    if seen.suspect:
        where = f"{os.path.basename(seen.suspect.file or '')}:{seen.suspect.line}"
        crash.evidence.append(f"A guess: the function is {seen.suspect.function}, since the stack "
                              f"still shows a call that it made at {where}.")
    if seen.broken_return is not None:
        text = seen.broken_return.to_bytes(4, "little").decode("latin-1")
        spelt = f', the text "{text}"' if text.isascii() and text.isprintable() else ""
        crash.evidence.append(f"The frame of {seen.sites[-1].function} has been overwritten: its "
                              f"return address reads 0x{seen.broken_return:08x}{spelt}.")


def _add_notes(crash: Crash, session: Session) -> None:
    seen, core = crash.examination, session.options.core
    if seen.unflushed_size:
        text = json.dumps(seen.unflushed.decode(errors="replace"), ensure_ascii=False)
        start = "..." if seen.unflushed_size > len(seen.unflushed) else ""
        crash.notes.append(f"Output is lost: {size_text(seen.unflushed_size)} ({start}{text}) that "
                           "stdout's buffer had not yet flushed. A pipe or file is written only "
                           "when the buffer fills, a terminal at each newline.")
    if seen.problem:
        crash.notes.append(seen.problem)
    if core and seen.has_core:
        program = shlex.quote(str(session.program.kept_beside(core)))
        crash.notes.append(f"The core file is written, and the program is kept as {program}. "
                           f"Open them with: {gdb_name()} {program} {shlex.quote(str(core))}")
    if seen.core_problem:
        crash.notes.append(f"There is no core file: {seen.core_problem}")


def _bearing_on(crash: Crash, warnings: list[CompilerWarning]) -> list[CompilerWarning]:
    seen, place = crash.examination, crash.place
    lines = {(os.path.normpath(site.file), site.line) for site in seen.sites if site.file}
    names = {value.name for value in seen.values}
    first, last = seen.function_lines

    def bears(warning: CompilerWarning) -> bool:
        file = os.path.normpath(warning.file)
        if warning.flag.startswith(HARMLESS):
            return False
        if (file, warning.line) in lines or warning.flag in FROM_AFAR.get(crash.cause, ()):
            return True
        is_earlier_in_function = (place is not None and file == os.path.normpath(place.file or "")
                                  and first <= warning.line <= last)
        quoted = set(re.findall("‘(\\w+)’", warning.text))
        return (is_earlier_in_function and warning.flag in ABOUT_A_VARIABLE
                and (bool(quoted & names) or "uninitialized" not in warning.flag))

    return list(filter(bears, dict.fromkeys(warnings)))[:MOST_WARNINGS]
