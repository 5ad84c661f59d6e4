"""Says why a program aborted, from glibc's last words and the pointers on the user's line."""

import re

from ..facts import Fact
from .data import Crash, Deed, Evidence

FROM_ALLOCATOR = re.compile(r"^(malloc|free|realloc|calloc|munmap_chunk|mremap_chunk|corrupted|"
                            r"double free|invalid fastbin|int_mallinfo|break adjusted|_int_)|"
                            r"malloc\.c|malloc assertion")
SURELY_TWICE = re.compile(r"double free detected|double free or corruption \((fasttop|top)\)")
MAYBE_TWICE = "double free or corruption (!prev)"
ABOUT_THE_POINTER = re.compile(r"^(free|realloc|munmap_chunk|mremap_chunk)\(\): invalid "
                               r"(pointer|size|old size)|double free or corruption \(out\)")
NOT_FROM_MALLOC = ("frame", "dead-frame", "arguments", "static", "code")
HEAP_ALIGNMENT = 16


def refine_abort(crash: Crash) -> None:
    seen = crash.examination
    message = seen.abort_message or ""
    functions = " ".join(site.function or "" for site in seen.sites if not site.is_own)
    assertion = re.search(r"Assertion `(.*)' failed", message, re.DOTALL)

    if FROM_ALLOCATOR.search(message):
        _refine_heap_abort(crash, message)
    elif "stack smashing detected" in message:
        crash.cause = "smashed-return-address"
        crash.deed, crash.evidence = Fact(Deed.CANARY), [Fact(Evidence.CANARY)]
        seen.callee = None
    elif assertion:
        crash.deed, seen.callee = Fact(Deed.ASSERTION, condition=assertion[1]), None
    elif re.search("__cxa_(re)?throw|std::terminate", functions):
        crash.deed = Fact(Deed.UNCAUGHT if "throw" in functions else Deed.TERMINATE)
        if (seen.callee or "").startswith("cxa_"):
            seen.callee = None
    elif message:
        crash.evidence = [Fact(Evidence.LAST_WORDS, message=message)]
    elif seen.callee == "abort":
        crash.deed, seen.callee = Fact(Deed.CALLED_ABORT), None


def _refine_heap_abort(crash: Crash, message: str) -> None:
    crash.evidence = [Fact(Evidence.LAST_WORDS, message=message)]
    pointers = [value for value in crash.examination.values if value.target]
    strays = [value for value in pointers if value.target and value.pointer and (
        value.target.kind in NOT_FROM_MALLOC or value.pointer % HEAP_ALIGNMENT
        or value.target.kind == "heap-block" and value.target.start != value.pointer)]
    is_block_start = (bool(pointers) and not strays and crash.examination.heap_was_searched
                      and not re.search(r"[+&]|-[^>]", crash.examination.source_line or ""))

    if SURELY_TWICE.search(message) or message == MAYBE_TWICE:
        crash.cause, crash.deed = "double-free", Fact(Deed.FREED_TWICE)
        if message == MAYBE_TWICE:
            crash.evidence.append(Fact(Evidence.MAY_BE_OVERRUN))
    elif ABOUT_THE_POINTER.search(message) and not is_block_start:
        crash.cause, crash.deed = "invalid-free", Fact(Deed.NOT_FROM_MALLOC)
        if len(pointers) == len(strays) == 1 and strays[0].target:
            crash.evidence.append(Fact(Evidence.POINTS_AT, name=strays[0].name,
                                       what=strays[0].target.what))
        else:
            crash.evidence.append(Fact(Evidence.MAY_BE_HEADER))
    else:
        crash.cause, crash.deed = "heap-corruption", Fact(Deed.HEAP_OVERWRITTEN)
        crash.evidence.append(Fact(Evidence.DONE_EARLIER))
