"""Joins what the kernel knows with what the program showed. A cause changes only on evidence, and
a guess is called one."""

import os
import re

from cutaway.base.errors import CompilerWarning
from ..data import RESERVED_END
from ..facts import Fact
from ..heaps.data import SourcePlace
from ..places import named
from .aborts import refine_abort
from .advice import advice_for
from .backtrace import as_typed
from .data import (Circumstances, Crash, Deed, Evidence, Examination, Facts, Finding, Note, Related,
                   Site)

MAP_FAILED = 0xFFFFFFFF
LARGE_FRAME = 1 << 20
MOST_WARNINGS = 3
ABOUT_A_VARIABLE = ("uninitialized", "maybe-uninitialized", "int-conversion", "use-after-free",
                    "dangling-pointer", "incompatible-pointer-types", "int-to-pointer-cast",
                    "discarded-qualifiers", "write-strings")
# A warning of these kinds can bear on the cause from anywhere in the program.
FROM_AFAR = {
    "null-pointer": ("return-local-addr",),
    "dead-frame": ("return-local-addr", "dangling-pointer"),
    "stack-overflow": ("infinite-recursion",),
    "smashed-return-address": ("stringop-overflow", "format-overflow", "array-bounds"),
    "heap-corruption": ("stringop-overflow", "sizeof-pointer-memaccess", "use-after-free"),
    "double-free": ("use-after-free",),
    "use-after-free": ("use-after-free",),
    "heap-overflow": ("stringop-overflow", "sizeof-pointer-memaccess"),
}
HARMLESS = ("unused", "sign-compare", "parentheses", "misleading-indentation", "comment")


def explain(facts: Facts, seen: Examination, circumstances: Circumstances) -> Crash:
    access = facts["access"]
    crash = Crash(facts, seen, facts["cause"], Fact(Deed.KERNELS, text=facts["deed"]),
                  facts["address"] if access else seen.address, access or seen.access,
                  next((site for site in seen.sites if site.is_own), None),
                  [Fact(Evidence.KERNELS, text=facts["evidence"])] if facts["evidence"] else [],
                  circumstances.sources)
    if not crash.place and seen.sites and not seen.sites[0].library and not seen.sites[0].file:
        crash.place = next((site for site in seen.sites if not site.library), None)
        if not seen.finding:
            seen.problem = seen.problem or Fact(Note.NO_DEBUG_INFO)
    if seen.finding:
        _adopt(crash, seen.finding, circumstances.sources)
    elif crash.cause == "abort":
        refine_abort(crash)
    elif crash.cause in ("null-pointer", "failed-mmap"):
        _check_pointers_on_line(crash)
    elif crash.cause == "stack-overflow":
        _refine_overflow(crash)
    elif seen.divisor is not None:
        _refine_division(crash, seen.divisor)
    crash.warnings = _bearing_on(crash, circumstances.warnings)
    _check_never_set(crash)
    _add_evidence(crash)
    if missing := facts["missing_calls"]:
        crash.evidence.insert(0, Fact(Note.MISSING_CALLS, calls=", ".join(missing)))
    crash.advice = advice_for(crash, circumstances)
    if seen.unflushed_size:
        crash.notes.append(Fact(Note.OUTPUT_LOST, size=seen.unflushed_size, end=seen.unflushed))
    crash.notes += [seen.problem] if seen.problem else []
    return crash


def _adopt(crash: Crash, finding: Finding, sources: list[str]) -> None:
    seen, block = crash.examination, finding.block
    crash.cause, crash.deed, crash.evidence = finding.cause, finding.deed, finding.evidence
    seen.target = seen.literal = None  # of the kernel's account, which this one replaces
    if finding.hides_address:
        seen.subscript = None
    crash.related += finding.related
    if finding.deed.kind == Deed.WRONG_DELETE:
        seen.callee = None
    if finding.is_at_exit and not crash.place:
        seen.sites = []  # main has returned, and the rest is the C library's
    if not block:
        return
    crash.block = block
    freed = Related.FIRST_FREED if finding.cause == "double-free" else Related.FREED
    is_file = crash.cause == "closed-file"
    kinds = (Related.OPENED, Related.CLOSED) if is_file else (Related.ALLOCATED, freed)
    for kind, call in zip(kinds, (block.allocated, block.freed)):
        if call and call.places:
            crash.related.append((Fact(kind, through=call.through),
                                  _site(call.places[:2], sources)))


def _site(places: list[SourcePlace], sources: list[str]) -> Site:
    first, *callers = places
    return Site(first.function, as_typed(first.path, first.file, sources), first.line, is_own=True,
                caller=_site(callers, sources) if callers else None)


def _check_pointers_on_line(crash: Crash) -> None:
    """The kernel cannot tell NULL plus 3 from MAP_FAILED plus 4, but the variables can."""
    values, address = crash.examination.values, crash.address or 0
    pointers = {value.pointer for value in values}
    if crash.cause == "failed-mmap" and 0 in pointers and MAP_FAILED not in pointers \
            and address < RESERVED_END:
        crash.cause, crash.deed = "null-pointer", Fact(Deed.THROUGH_NULL, access=crash.access)
        crash.evidence = [Fact(Evidence.PAST_NULL, address=address)]
        crash.examination.event_site = None
    elif crash.cause == "null-pointer" and MAP_FAILED in pointers and 0 not in pointers:
        name = next(value.name for value in values if value.pointer == MAP_FAILED)
        crash.evidence.append(Fact(Evidence.WRAPS_AROUND, name=name))
    elif crash.cause == "null-pointer" and 0 not in pointers:
        crash.evidence += [Fact(Evidence.SMALL_NUMBER, name=value.name, number=value.pointer)
                           for value in values
                           if value.pointer and 0 <= address - value.pointer < RESERVED_END][:1]


def _names_in(warning: CompilerWarning) -> set[str]:
    return set(re.findall("‘(\\w+)’", warning.text))


def _check_never_set(crash: Crash) -> None:
    """Where a leftover value happens to point says nothing about the mistake."""
    seen = crash.examination
    proven = {name for warning in crash.warnings if warning.flag == "uninitialized"
              for name in _names_in(warning)}
    if crash.address is None or not crash.address_matters or crash.cause == "stack-overflow":
        return
    for value in seen.values:
        if value.pointer is None or not 0 <= crash.address - value.pointer < RESERVED_END \
                or value.name not in proven:
            continue
        if crash.cause not in ("null-pointer", "null-call"):
            crash.cause = "wild-pointer"
        crash.deed = Fact(Deed.NEVER_SET, access=crash.access, name=value.name)
        crash.evidence = [Fact(Evidence.LEFTOVER, value=value.pointer)]
        seen.literal = seen.target = seen.event_site = value.target = None
        return


def _refine_overflow(crash: Crash) -> None:
    """The kernel cannot see through library code, where the last straw often falls."""
    sites = [site for site in crash.examination.sites if site.is_own]
    if not sites or crash.facts["variant"]:
        return
    largest = max(sites, key=lambda site: site.frame_size)
    busiest = max(sites, key=lambda site: site.repeats)
    if busiest.repeats > 1:
        crash.deed = Fact(Deed.RECURSION)
        crash.evidence.insert(0, Fact(Evidence.FRAMES, function=busiest.function,
                                      count=busiest.repeats, size=busiest.frame_size,
                                      is_exact=crash.examination.is_complete))
    elif largest.frame_size >= LARGE_FRAME:
        crash.deed = Fact(Deed.LARGE_FRAME)
        crash.evidence.insert(0, Fact(Evidence.FRAME_SIZE, function=largest.function,
                                      size=largest.frame_size))


def _refine_division(crash: Crash, divisor: int) -> None:
    crash.deed = Fact(Deed.QUOTIENT_TOO_LARGE if divisor else Deed.DIVIDED_BY_ZERO)
    crash.evidence = [Fact(Evidence.DIVISOR if divisor else Evidence.ZERO_DIVISOR, divisor=divisor)]


def _add_evidence(crash: Crash) -> None:
    seen = crash.examination
    if seen.subscript and (crash.cause != "null-pointer" or seen.subscript.kind == Evidence.INDEX):
        crash.evidence.insert(0, seen.subscript)
    if seen.literal:
        crash.evidence.append(seen.literal)
    elif seen.target and seen.target.kind in ("static", "code"):
        crash.evidence.append(Fact(Evidence.BELONGS_TO, what=seen.target.what))
    if seen.event_site:
        event = crash.facts["event"]
        crash.related.append((Fact(Related.FAILED if event["error"] else Related.GIVEN_BACK,
                                   call=seen.event_callee or event["call"]), seen.event_site))
    if seen.thread and seen.created_at:
        crash.related.append((Fact(Related.CREATED, thread=named(seen.thread)), seen.created_at))
    if suspect := seen.suspect:
        crash.evidence.append(Fact(Evidence.SUSPECT, function=suspect.function, file=suspect.file,
                                   line=suspect.line))
    if seen.broken_return is not None and seen.sites:
        crash.evidence.append(Fact(Evidence.RETURN_ADDRESS, function=seen.sites[-1].function,
                                   value=seen.broken_return))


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
        return (is_earlier_in_function and warning.flag in ABOUT_A_VARIABLE
                and (bool(_names_in(warning) & names) or "uninitialized" not in warning.flag))

    return list(filter(bears, dict.fromkeys(warnings)))[:MOST_WARNINGS]
