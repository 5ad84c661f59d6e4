"""Says why a program aborted, from glibc's last words and the pointers on the user's line."""

import re

from .crash import Crash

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
        crash.deed = "was about to return from a frame that had been overwritten"
        crash.evidence = ["The stack protector found its canary changed: something wrote past the "
                          "end of a local array, toward the return address."]
        seen.callee = None
    elif assertion:
        crash.deed, seen.callee = f"failed the assertion `{assertion[1]}`", None
    elif re.search("__cxa_(re)?throw|std::terminate", functions):
        crash.deed = ("threw an exception that nothing caught" if "throw" in functions
                      else "reached std::terminate")
        if (seen.callee or "").startswith("cxa_"):
            seen.callee = None
    elif message:
        crash.evidence = [f'glibc stopped the program, saying "{message}".']
    elif seen.callee == "abort":
        crash.deed, seen.callee = "called abort", None


def _refine_heap_abort(crash: Crash, message: str) -> None:
    crash.evidence = [f'The C library stopped the program, saying "{message}".']
    pointers = [value for value in crash.examination.values if value.target]
    strays = [value for value in pointers if value.target and value.pointer and (
        value.target.kind in NOT_FROM_MALLOC or value.pointer % HEAP_ALIGNMENT
        or value.target.kind == "heap-block" and value.target.start != value.pointer)]
    is_block_start = (bool(pointers) and not strays and crash.examination.heap_was_searched
                      and not re.search(r"[+&]|-[^>]", crash.examination.source_line or ""))

    if SURELY_TWICE.search(message) or message == MAYBE_TWICE:
        crash.cause, crash.deed = "double-free", "was given a block that was already free"
        if message == MAYBE_TWICE:
            crash.evidence.append("An overrun of this block into the next one's header looks the "
                                  "same, so that is possible too.")
    elif ABOUT_THE_POINTER.search(message) and not is_block_start:
        crash.cause, crash.deed = "invalid-free", "was given a pointer that malloc did not return"
        if len(pointers) == len(strays) == 1 and strays[0].target:
            crash.evidence.append(f"{strays[0].name} points at {strays[0].target.text}.")
        else:
            crash.evidence.append("A block whose header was overwritten looks the same, so that "
                                  "is possible too.")
    else:
        crash.cause, crash.deed = "heap-corruption", "found the heap's own records overwritten"
        crash.evidence.append("The damage was done earlier, usually by a write past the end of a "
                              "block or into a freed one; this line only found it.")
