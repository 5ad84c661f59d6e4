"""Chooses what to try next: only what fits the language and the facts."""

from cutaway.base.languages import ASSEMBLY, Language, language_of
from ..facts import Fact
from .data import Advice, Circumstances, Crash, Deed, Evidence

BULKY_FRAME = 16 * 1024
BY_DEED = {
    Deed.NEVER_SET: Advice.SET_POINTER, Deed.QUOTIENT_TOO_LARGE: Advice.WIDER_TYPE,
    Deed.UNCAUGHT: Advice.CATCH, Deed.ASSERTION: Advice.ASSERTION,
    Deed.CALLED_DEAD_FRAME: Advice.CLOSURE, Deed.CALLED_DATA: Advice.CALL_DATA,
    Deed.RAN_DATA: Advice.ASTRAY, Deed.RAN_PAST_CODE: Advice.END_CODE,
    Deed.RETURNED_FROM_START: Advice.EXIT_FROM_START, Deed.POPPED_TWICE: Advice.ONE_POPS,
    Deed.WRONG_VECTOR: Advice.INT_80,
}
BY_VARIANT = {"input": Advice.GIVE_INPUT, "waiting": Advice.WAITING}
FOUND_LATE = ("wild-pointer", "kernel-address", "smashed-return-address", "past-break",
              "heap-corruption")
GUESSES = (Evidence.SMALL_NUMBER, Evidence.MAY_BE_OVERRUN, Evidence.MAY_BE_HEADER)
ABOUT_BLOCKS = ("heap-corruption", "double-free", "invalid-free")


def advice_for(crash: Crash, circumstances: Circumstances) -> list[Fact]:
    files = [crash.place.file] if crash.place and crash.place.file else circumstances.sources
    languages = set(map(language_of, files))
    is_assembly = bool(languages) and languages <= set(ASSEMBLY)
    usual = (Advice.FOR_ASSEMBLY if is_assembly else
             Advice.FOR_CXX if Language.CPP in languages else Advice.FOR_CAUSE)
    finding = crash.examination.finding
    kinds = (finding and finding.advice[:] or _from_the_deed(crash, is_assembly)
             or _from_the_line(crash) or [usual])
    if crash.cause == "smashed-return-address" and kinds == [usual] and not is_assembly:
        kinds += [Advice.BOUND_INPUT] * _was_overwritten_by_text(crash)
        kinds += [Advice.FOR_ASSEMBLY] * bool(languages & set(ASSEMBLY))
    thread = crash.examination.thread
    if crash.cause == "stack-overflow" and thread and thread.has_guard:
        kinds.append(Advice.LARGER_STACK)
    can_be_checked = (circumstances.heap != "checked" and bool(circumstances.sources)
                      and Language.PASCAL not in languages)
    if can_be_checked and _is_uncertain(crash, is_assembly):
        kinds.append(Advice.CHECK)
    if circumstances.heap not in ("page", "checked") and _page_heap_would_help(crash):
        kinds.append(Advice.PAGE_HEAP)
    return [Fact(kind, cause=crash.cause) for kind in kinds]


def _is_uncertain(crash: Crash, is_assembly: bool) -> bool:
    """The mistake was made earlier than the fault, at a line that is not known."""
    if is_assembly:  # where only the calls and returns are checked
        return crash.deed.kind == Deed.RAN_DATA or (crash.cause == "smashed-return-address"
                                                    and not crash.place)
    is_a_guess = any(each.kind in GUESSES for each in crash.evidence)
    is_explained = (crash.deed.kind in (Deed.NEVER_SET, Deed.CALLED_DATA)
                    or crash.examination.subscript)
    return is_a_guess or crash.deed.kind == Deed.RAN_DATA or (crash.cause in FOUND_LATE
                                                              and not is_explained)


def _page_heap_would_help(crash: Crash) -> bool:
    """It changes what memory holds, so a crash that is not about a block may just go away."""
    seen = crash.examination
    targets = {value.target.kind for value in seen.values if value.target}
    if not any(region["kind"] == "heap" for region in crash.facts["memory"]["regions"]):
        return False
    if crash.cause == "wild-pointer":
        return "free-block" in targets and crash.deed.kind == Deed.KERNELS
    if crash.cause == "past-break":
        return seen.has_heap_blocks
    return crash.cause in ABOUT_BLOCKS


def _was_overwritten_by_text(crash: Crash) -> bool:
    word = crash.examination.broken_return or crash.facts["address"]
    is_text = all(32 <= byte < 127 for byte in word.to_bytes(4, "little")[1:])
    return is_text or crash.deed.kind == Deed.CANARY


def _from_the_deed(crash: Crash, is_assembly: bool) -> list[Advice]:
    deed, variant = crash.deed, crash.facts["variant"]
    if deed.kind == Deed.WROTE_TO_TEXT:
        return [Advice.SPACE_IN_SECTION if deed["has_typo"] else Advice.MOVE_TO_DATA]
    if deed.kind == Deed.RECURSION or variant == "recursion":
        is_bulky = any(site.frame_size >= BULKY_FRAME for site in crash.examination.sites)
        return [Advice.BASE_CASE, Advice.FOR_CAUSE if is_bulky else Advice.USE_LOOP]
    if crash.cause == "timeout" and variant in BY_VARIANT:
        return [BY_VARIANT[variant]]
    if isinstance(deed.kind, Deed) and deed.kind in BY_DEED and not (
            is_assembly and crash.cause == "divide-error"):
        return [BY_DEED[deed.kind]]
    return []


def _from_the_line(crash: Crash) -> list[Advice]:
    """The commonest slips, which the values and warnings give away."""
    seen, callee = crash.examination, crash.examination.callee or ""
    nulls = [value for value in seen.values if value.pointer == 0 and crash.cause == "null-pointer"]
    flags = {warning.flag for warning in crash.warnings}
    is_in_c = not seen.registers
    slips = {
        Advice.COPY_LITERAL: seen.literal and is_in_c,
        Advice.RETURNED_LOCAL: "return-local-addr" in flags and crash.cause == "null-pointer",
        Advice.FOPEN: any(value.type == "FILE *" for value in nulls),
        Advice.ARGV: any(value.name.startswith("argv[") for value in nulls),
        Advice.SCANF: callee.endswith("scanf") and crash.access == "write" and is_in_c,
        Advice.PRINTF: "format" in flags and callee.endswith("printf"),
        Advice.MALLOC: crash.cause == "null-pointer" and seen.event_site,
    }
    found = [kind for kind, applies in slips.items() if applies][:1]
    if not found and seen.broken_return is not None and crash.cause == "kernel-address":
        return [Advice.CHECK_BOUNDS]
    return found
