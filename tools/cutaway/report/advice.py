"""What to try next, for each cause."""

from ..languages import ASSEMBLY, language_of
from ..options import Options
from .crash import Crash

BULKY_FRAME = 16 * 1024
PAGE_HEAP = "Run again with --heap page, which "
ADVICE = {
    "null-pointer": "Find where the pointer got its value, and test it for NULL before using it.",
    "null-call": "Give the function pointer a function before this call, or test it for NULL.",
    "wild-pointer": "Look for a pointer that was never set or has been overwritten, or an index "
                    "far out of range.",
    "kernel-address": "Look for a pointer that was never set, a negative number used as a pointer, "
                      "or a loop that runs off the end of a local array.",
    "write-to-read-only": "Write to a copy, or make the memory writable: leave out const, or map "
                          "it with PROT_WRITE.",
    "no-access": "Stay within the part that may be used, or call mprotect on this page first.",
    "stack-overflow": "Make large arrays static, or get them from malloc.",
    "smashed-return-address": "Check each write to a local array against its size. Use fgets, "
                              "snprintf or a width in scanf, as in %19s.",
    "past-break": "Check the index or loop bound against the size that was allocated.",
    "use-after-unmap": "Give memory back only after its last use. A realloc that moves a block "
                       "leaves every older pointer to it dangling.",
    "failed-mmap": "Compare mmap's result with MAP_FAILED, not NULL, and print errno with perror.",
    "past-end-of-file": "Make the file long enough with ftruncate before touching the mapping.",
    "divide-error": "Test the divisor before dividing.",
    "illegal-instruction": "Look at the instruction: cutaway debug, then continue and x/i $pc.",
    "privileged-instruction": "Ask the kernel with a system call; to end, call exit.",
    "heap-corruption": "Check that each block is as large as what is written into it.",
    "double-free": "Free each block once. Set the pointer to NULL, and a second free is harmless.",
    "invalid-free": "Pass free only the very pointer that malloc returned.",
    "use-after-free": "Read what you need from a block before you free it. After realloc, use "
                      "only the pointer that it returned.",
    "heap-overflow": "Check the highest index used against the size given to malloc: sizeof *p, "
                     "not sizeof p, and a byte more for a string's final zero.",
    "out-of-memory": "Look for a loop that allocates without freeing, or raise --mem.",
    "timeout": "Check that the loop around this line can end, or raise --timeout.",
}
FOR_ASSEMBLY = {
    "smashed-return-address": "In assembly, pop all that you pushed before ret; _start cannot "
                              "return, and must make the exit system call.",
    "divide-error": "In assembly, set edx first: cdq before idiv, or zero before div.",
}
FOR_PAGE_HEAP = {
    "heap-corruption": "names the block that was overrun, or used after it was freed.",
    "double-free": "names the lines that allocated and first freed the block.",
    "invalid-free": "tells a wrong pointer from a damaged block.",
    "past-break": "stops at the first byte past a block from malloc.",
    "wild-pointer": "shows whether it came out of a freed block.",
}


def advice_for(crash: Crash, options: Options, sources: list[str]) -> str:
    advice = _from_the_line(crash) or _from_the_cause(crash) or ADVICE.get(crash.cause) or ""
    if any(language_of(source) in ASSEMBLY for source in sources):
        advice = f"{advice} {FOR_ASSEMBLY.get(crash.cause, '')}".strip()
    has_heap = any(region["kind"] == "heap" for region in crash.facts["memory"]["regions"])
    may_be_the_heap = has_heap and not _was_never_set(crash)
    if crash.cause in FOR_PAGE_HEAP and options.heap != "page" and may_be_the_heap:
        advice += " " + PAGE_HEAP + FOR_PAGE_HEAP[crash.cause]
    return advice


def _was_never_set(crash: Crash) -> bool:
    return crash.deed.endswith("never set")


def _from_the_line(crash: Crash) -> str | None:
    """The commonest slips, which the values and warnings give away."""
    seen = crash.examination
    nulls = [value for value in seen.values if value.pointer == 0 and crash.cause == "null-pointer"]
    flags = {warning.flag for warning in crash.warnings}
    if _was_never_set(crash):
        return "Point it at memory first: an array, a variable, or a block from malloc."
    if seen.literal:
        return 'Declare an array, as in char s[] = "...", which is a writable copy of the literal.'
    if "return-local-addr" in flags:
        return ("A local dies when its function returns, so gcc returned NULL in place of its "
                "address. Return the value itself, or a block from malloc.")
    if any(value.type == "FILE *" for value in nulls):
        return ("fopen gives NULL when it fails: test for that, and print why with perror. The "
                "program sees only the files that you copy in with --file.")
    if any(value.name.startswith("argv[") for value in nulls):
        return "Test argc before using argv. The program's arguments go after -- in the command."
    if (seen.callee or "").endswith("scanf") and crash.access == "write":
        return "Each argument of scanf must be an address: &number, or an array with enough room."
    if "format" in flags and (seen.callee or "").endswith("printf"):
        return "Make each argument match its conversion: %s takes a string, %d an int, %c a char."
    if crash.cause == "null-pointer" and "event" in crash.facts and seen.event_site:
        return "Test malloc's result for NULL, and check the size that it was asked for."
    if "past the last instruction" in crash.facts["evidence"]:
        return "End a function with ret, and _start with the exit system call."
    if seen.broken_return is not None:
        return ADVICE["smashed-return-address"]
    return None


def _from_the_cause(crash: Crash) -> str | None:
    seen = crash.examination
    if crash.cause == "stack-overflow" and "recurs" in crash.deed:
        is_bulky = any(site.frame_size >= BULKY_FRAME for site in seen.sites)
        return ("Check that the recursion has a base case, and that every call comes nearer to it. "
                + (ADVICE["stack-overflow"] if is_bulky else "If it must go so deep, use a loop."))
    if crash.cause == "timeout" and "waiting" in crash.deed:
        return ("Give the program its input, as in: cutaway run ... < input.txt"
                if "input" in crash.deed else "Check that what it waits for can happen.")
    if crash.cause == "divide-error" and seen.divisor:
        return "Test for this case, or use a wider type."
    if crash.cause == "abort" and "exception" in crash.deed:
        return "Remove the reason that the message above gives, or catch the exception."
    if crash.cause == "abort" and "assertion" in crash.deed:
        return "Find which caller passed these values, or left the data this way."
    return None
