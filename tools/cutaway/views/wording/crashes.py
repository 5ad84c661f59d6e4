"""Words for what a crashed program did, and for the evidence."""

from cutaway.model.crash.data import Awaited, Deed, Evidence, Note, Related
from cutaway.model.facts import Fact
from .notation import Wording

VECTORS = {0x50: " Without 0x, 80 is a decimal number.", 0x21: " int 0x21 belongs to DOS.",
           **dict.fromkeys([0x10, 0x13, 0x16], " That one belongs to a PC's BIOS.")}


def by_whom(through: str | None) -> str:
    """A template to follow a verb. It is empty where it would be no news."""
    return "" if through in (None, "malloc", "free") else " by {through}"


def _position(fact: Fact) -> str:
    offset, size = fact["offset"], fact["size"]
    where = ("{offset:#byte} before the start of" if offset < 0 else
             "byte {offset} of" if offset < size else
             "just past the end of" if offset == size else "{beyond:#byte} past the end of")
    return where + " a block of {size:#byte} at {start:address}"


def _return_address(fact: Fact) -> str:
    is_text = all(32 <= byte < 127 for byte in fact["value"].to_bytes(4, "little"))
    return ("The frame of {function} has been overwritten: its return address reads "
            "{value:address}" + ', the text "{value:spelling}"' * is_text + ".")


def _imbalance(fact: Fact) -> str:
    more, less = ("pushed", "popped") if fact["excess"] > 0 else ("popped", "pushed")
    return (f"On its way to this ret, {{function}} has {more} {{excess:#byte}} more than it has "
            f"{less}. So ret used another word as the return address, and jumped there.")


def _object(kind: str, fact: Fact) -> str:
    if fact["name"]:
        return f"the {kind} {{name}}"
    return f"the {kind} at {{address:address}}"


WORDING: Wording = {
    # Each completes a sentence that starts with a function's name.
    Deed.KERNELS: "{text}",
    Deed.THROUGH_NULL: "{access:did} through a null pointer",
    Deed.NEVER_SET: "{access:did} through {name}, which was never set",
    Deed.RECURSION: "found the stack filled by recursion",
    Deed.LARGE_FRAME: "found the stack filled by one large frame",
    Deed.DIVIDED_BY_ZERO: "divided by zero",
    Deed.QUOTIENT_TOO_LARGE: "made a division whose result does not fit",
    Deed.ASSERTION: "failed the assertion `{condition}`",
    Deed.UNCAUGHT: "threw an exception that nothing caught",
    Deed.TERMINATE: "reached std::terminate",
    Deed.CALLED_ABORT: "called abort",
    Deed.CANARY: "was about to return from a frame that had been overwritten",
    Deed.FREED_TWICE: "was given a block that was already free",
    Deed.NOT_FROM_MALLOC: "was given a pointer that malloc did not return",
    Deed.HEAP_OVERWRITTEN: "found the heap's own records overwritten",
    Deed.USED_FREED_BLOCK: lambda fact: (
        {"write": "wrote to", "execute": "jumped into"}.get(fact["access"], "read")
        + " a heap block that had been freed"),
    Deed.LEFT_BLOCK: lambda fact: (
        "{access:did} " + ("before the start" if fact["is_before"] else "past the end")
        + " of a heap block of {size:#byte}"),
    Deed.OVERRAN_EARLIER: lambda fact: (
        ("ended with" if fact["is_at_exit"] else "was given")
        + " a heap block of {size:#byte} that had been written "
        + ("before its start" if fact["is_before"] else "past its end")),
    Deed.STACK_OVERWRITTEN: "found the stack overwritten",
    Deed.BAD_POINTER_IN_HEAP: "followed a bad pointer",
    Deed.WRONG_DELETE: "used delete[] on {name}, which did not come from new[]",
    Deed.THROUGH_DEAD_FRAME: "followed {name}, which points into a dead frame",
    Deed.CALLED_DEAD_FRAME: "made a call into a dead frame",
    Deed.CALLED_DATA: "called a pointer that points at data, not at a function",
    Deed.RAN_DATA:
        "ran data as if it were code, because a call or a return went to a wrong address",
    Deed.RAN_PAST_CODE: "ran on past its last instruction",
    Deed.FRAME_OVERWRITTEN: "used a pointer from its frame after the frame was overwritten",
    Deed.UNBALANCED_RETURN: "returned with esp wrong",
    Deed.POPPED_TWICE: "popped its arguments, which {caller} then popped again",
    Deed.RETURNED_FROM_START: "returned, but nothing had called it",
    Deed.WROTE_TO_TEXT: "wrote to {name}, which lies among the program's code",
    Deed.WRONG_VECTOR: "ran int 0x{vector:02x}, which is not int 0x80",
    Deed.OPERATION_TOO_LONG: "had not finished one operation after 0.2 seconds on the machine's "
                             "clock, which is 200 million instructions",
    Deed.WAITS_FOR_EVER: "waits for ever",

    # Each completes "the thread waits for".
    Awaited.MUTEX: lambda fact: (_object("mutex", fact)
                                 + ", which {holder} holds" * bool(fact["holder"])),
    Awaited.OWN_MUTEX: lambda fact: _object("mutex", fact) + ", which it holds itself",
    Awaited.ABANDONED_MUTEX: lambda fact: (
        _object("mutex", fact) + ", whose holder has ended, or is in another process"),
    Awaited.RWLOCK: lambda fact: (_object("read-write lock", fact)
                                  + ", which {holder} holds for writing" * bool(fact["holder"])),
    Awaited.END: "{thread} to end",
    Awaited.CONDITION: lambda fact: "a signal on " + _object("condition variable", fact),
    Awaited.SEMAPHORE: lambda fact: "a post to " + _object("semaphore", fact),
    Awaited.BARRIER: lambda fact: "more threads to reach " + _object("barrier", fact),
    Awaited.OTHER: "a futex in {what}",

    Evidence.ALL_WAIT: "Every thread is waiting, so none is left to wake another.",
    Evidence.CIRCLE: "{count} threads wait for each other in a circle, so none of them can go on.",
    Evidence.KERNELS: "{text}",
    Evidence.PAST_NULL: "Address {address:address} is {address} bytes past NULL.",
    Evidence.WRAPS_AROUND:
        "But {name} is 0xffffffff, the highest address, so adding to it gives an address near 0.",
    Evidence.SMALL_NUMBER:
        "{name} holds the small number {number}, which is not a valid address. A guess: it was "
        "never set.",
    Evidence.LEFTOVER:
        "A local starts with whatever the stack held before. Here that was {value:address}. If "
        "the program is compiled differently, it may not crash at all.",
    Evidence.FRAMES: lambda fact: (
        "{function} has {count:,}" + " or more" * (not fact["is_exact"]) + " frames"
        + ", of {size:size} each" * bool(fact["size"]) + "."),
    Evidence.FRAME_SIZE: "{function}'s frame takes {size:size}.",
    Evidence.ZERO_DIVISOR:
        "The CPU stops a program that computes / or % on integers with a divisor of 0.",
    Evidence.DIVISOR:
        "The divisor is {divisor}, not 0. The CPU also stops a program when the quotient is too "
        "large for its register, as in INT_MIN / -1.",
    Evidence.NULL_ARRAY: "The access is {part}, and {whole} is NULL.",
    Evidence.INDEX: "The access is {part}, but {whole} has {count:#element}.",
    Evidence.LITERAL: "It holds the string literal {text:literal}.",
    Evidence.IN_LITERAL: "It lies in a string literal, which goes on from there as {text:literal}.",
    Evidence.BELONGS_TO: "It belongs to {what}.",
    Evidence.SUSPECT:
        "A guess: the function is {function}, since the stack still shows a call that "
        "it made at {file:file}:{line}.",
    Evidence.RETURN_ADDRESS: _return_address,
    Evidence.LAST_WORDS: 'The C library stopped the program, saying "{message}".',
    Evidence.CANARY:
        "The stack protector keeps a secret value, the canary, in the frame, and found it "
        "changed. So something wrote past the end of a local array, toward the return address.",
    Evidence.MAY_BE_OVERRUN: "An overrun of this block into the next one's header looks the same, "
                             "so that is possible too.",
    Evidence.MAY_BE_HEADER:
        "A block whose header was overwritten looks the same, so that is possible too.",
    Evidence.POINTS_AT: "{name} points at {what}.",
    Evidence.DONE_EARLIER:
        "The damage was done earlier, usually by a write past the end of a block or into a freed "
        "one. This line only found it.",
    Evidence.POSITION: _position,
    Evidence.ADDRESS_IS: "Address {address:address} is {what}.",
    Evidence.POINTER_IS: "The pointer is {address:address}: {what}.",
    Evidence.WRITTEN: lambda fact: (
        "Byte {first} (counting from 0)" if fact["first"] == fact["last"]
        else "Bytes from {first} to {last}") + " had been written",
    Evidence.BEFORE_GUARD: "{written} already: the guard page begins at byte {guard}.",
    Evidence.FOUND_LATE: lambda fact: (
        "{written}, some time earlier. That is too near the block to reach the guard page, so it "
        "was found only " + ("at exit." if fact["is_at_exit"] else "now.")),
    Evidence.NOTING_CALLER: "The page heap was recording its callers, and found a return address "
                            "or a saved ebp that is not a valid address.",
    Evidence.ALLOCATOR_FAULT: "Either the allocator was given a pointer that is not a block in "
                              "use, or its records had been overwritten earlier.",
    Evidence.FREED_BEFORE: lambda fact: ("The block at {address:address}"
                                         + ", of {size:#byte}," * (fact["size"] is not None)
                                         + " had been freed before."),
    Evidence.RECORDS_NEAR: "They lie near {address:address}.",
    Evidence.NO_COUNT:
        "new[] stores the number of objects before the first {type}, but {name} points at the "
        "very start of its block. So delete[] read other bytes as that number.",
    Evidence.INTO_DEAD_FRAME:
        "{name} is {address:address}, which is below this function's frame. The function that had "
        "a local there has returned, and later calls have written over it.",
    Evidence.TRAMPOLINE:
        "gcc puts a little code into the outer function's frame when the address of a nested "
        "function is taken. That code cannot be used after the outer function has returned.",
    Evidence.RUNNING_DATA: "The CPU was at {pc:address}, in the {region} region, when those bytes "
                           "caused a fault. The line that sent it there is not known.",
    Evidence.PAST_CODE:
        "The CPU had run on past the last instruction, into whatever bytes follow it "
        "in the page, until those caused a fault.",
    Evidence.IMBALANCE: _imbalance,
    Evidence.BOTH_POP:
        "This ret removes {size:#byte} of arguments, and {caller} removes them again after the "
        "call. So the ret of {caller} used another word as its return address, and jumped there.",
    Evidence.RETURNED_TO: "That word is {to:address}.",
    Evidence.NO_CALLER:
        "The kernel jumps to _start, so there is no return address. ret used argc as one.",
    Evidence.IN_TEXT: "{name} is in {section}, which may be read and run, but not written.",
    Evidence.TAKEN_FOR_LABEL: "nasm read `{name}` as a label, so the section did not change.",
    Evidence.VECTOR: lambda fact: ("A program may raise only the interrupts 0x80, 3 and 4."
                                   + VECTORS.get(fact["vector"], "")),

    Related.FAILED: "the {call} that failed",
    Related.GIVEN_BACK: "given back by {call}",
    Related.ALLOCATED: lambda fact: "allocated" + by_whom(fact["through"]),
    Related.FREED: lambda fact: "freed" + by_whom(fact["through"]),
    Related.FIRST_FREED: lambda fact: "first freed" + by_whom(fact["through"]),
    Related.CREATED: "{thread} was created",
    Related.OPENED: "opened",
    Related.CLOSED: "closed",
    Related.DECLARED: "declared",
    Related.RETURNED_NOTHING: "reached its end without a return",
    Related.CHANGED: lambda fact: (
        ("the direction flag is set" if fact["what"] == "direction" else "{what} is changed")
        + ", among other places" * (not fact["is_only"])),

    Note.OUTPUT_LOST: lambda fact: (
        "Output is lost: {size:size} (" + "..." * bool(fact["size"] > len(fact["end"]))
        + "{end:bytes}) that stdout's buffer had not yet flushed. Output to a pipe or a file is "
          "written only when the buffer is full. Output to a terminal is written at each "
          "newline."),
    Note.NO_DEBUG_INFO:
        "This code has no debug information (-g), so its source lines cannot be shown.",
    Note.HEAP_TOO_LARGE: "The heap is too large to search quickly, so not every block is named.",
    Note.MADE_IN_MACHINE: "Its executable was made in the machine, so Cutaway cannot read it.",
    Note.TOO_EARLY: "The kernel stopped too early to be examined.",
    Note.TOO_SLOW: "Examining the program took too long, so this report is not complete.",
    Note.NOT_READ:
        "The program could not be examined fully ({reason}). `cutaway doctor` checks the "
        "tools that this needs.",
    Note.MISSING_CALLS:
        "The program failed after asking for {calls}, which Cutaway lacks. That may be the "
        "reason.",
    Note.CORE: "The core file is written, and the program is kept as {program}. Open them with: "
               "{gdb} {program} {core}",
    Note.NO_CORE: "There is no core file: {reason}",
}
