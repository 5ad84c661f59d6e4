"""Words for what --check finds, and for gcc's commonest warnings."""

from cutaway.model.check.data import Caught, Proof
from .notation import Wording

# By the name of each warning's flag.
WARNINGS = {
    "uninitialized": "a variable is read before anything has been stored in it",
    "maybe-uninitialized": "on some path, a variable is read before anything has been stored in it",
    "array-bounds": "an index can be outside its array",
    "aggressive-loop-optimizations": "a loop runs too long: past the end of an array, or until a "
                                     "number overflows",
    "stringop-overflow": "a string function writes more bytes than there is room for",
    "stringop-overread": "a string function reads past the end of its array",
    "stringop-truncation": "strncpy may leave the string without its final zero",
    "format-overflow": "sprintf can write more bytes than there is room for",
    "format": "an argument does not have the type that its % conversion needs",
    "return-type": "a function can reach its end without returning a value",
    "return-local-addr": "a local variable exists only until its function returns, so the caller "
                         "cannot use its address",
    "dangling-pointer":
        "a pointer is kept after the local variable that it points at has stopped existing",
    "use-after-free": "a pointer is used after its block has been freed",
    "free-nonheap-object": "free is given a pointer that malloc did not return",
    "mismatched-new-delete": "a block is released in the wrong way: use delete after new, "
                             "delete[] after new[], and free after malloc",
    "implicit-function-declaration": "a function is called before it is declared, so its #include "
                                     "is probably missing",
    "int-conversion": "a number is used as a pointer, or a pointer as a number; a & or a * may be "
                      "missing",
    "incompatible-pointer-types": "a pointer to one type is used as a pointer to another",
    "sizeof-pointer-memaccess": "sizeof gives the size of the pointer, not of what it points at",
    "sizeof-array-argument": "an array parameter is really a pointer, so sizeof gives 4",
    "parentheses":
        "the operators may not group as you meant, or you may have written = where you meant ==",
    "sign-compare": "a negative number becomes a very large one when it is compared with an "
                    "unsigned one",
}

WORDING: Wording = {
    Caught.INDEX: "used {name}[{index}], which is out of bounds",
    Caught.OUTSIDE: lambda fact: ("{access:did} " + ("before the start" if fact["is_before"]
                                                     else "past the end") + " of {what}"),
    Caught.LENGTH: "declared an array of {length} elements, but the length must be at least 1",
    Caught.UNSET: "used {name}, which was never set",
    Caught.NO_RESULT: "used the result of {function}, which returned nothing",
    Caught.NO_TERMINATOR: "was given {name}, which has no final zero",
    Caught.DEAD: "{access:did} through {name}, which points into a dead frame",
    Caught.ENDED: lambda fact: (("wrote to" if fact["access"] == "write" else "read")
                                + " {name} after its block had ended"),
    Caught.WRONG_PARTNER: "was given a block that came from {giver}",
    Caught.OVERFLOW: lambda fact: (
        "negated {left}" if fact["operation"] == "~" else "computed {left} {operation} {right}"
    ) + ", which overflows {type}",
    Caught.SHIFT: "shifted {left} by {right} bits, which is not defined",
    Caught.REGISTER: "returned without restoring {register}",

    Proof.RANGE: "{name} has {count:#element}, so the valid indexes are 0 to {last}.",
    Proof.EMPTY: "{name} has no elements.",
    Proof.ANY_INDEX: "The index is {index}, and the array's type is {type}.",
    Proof.SIZE: "{name} has {size:#byte}, and the access is at byte {offset}.",
    Proof.TOO_SMALL: "One {type} alone needs {size:#byte}.",
    Proof.NEEDS: "The call needs {size:#byte}.",
    Proof.COPY: "The value is a copy of {what}, which {function} read. Copying it was no mistake.",
    Proof.STILL_UNSET: "It is {what}. A new block holds no values, unless it came from calloc.",
    Proof.CHARACTERS: lambda fact: (
        "It has {count:#character} and no zero. The next byte "
        + ("was never set." if fact["is_unset"] else "lies outside the array.")),
    Proof.DEAD_FRAME: "Address {address:address} belonged to a local that no longer exists.",
    Proof.ENDED_THREAD:
        "Address {address:address} was on that thread's stack, which is released when it ends. "
        "Return a result in a block from malloc, or write it where the thread's argument points.",
    Proof.RESULT: "The true result is {exact}, but the limit of {type} is {limit}.",
    Proof.SHIFT_COUNT: "{type} has {width} bits, so the count must be from 0 to {last}.",
    Proof.SHIFTED_OUT: "The result does not fit in {type}, which is signed.",
    Proof.NEGATIVE_SHIFTED: "A negative number may not be shifted to the left.",
    Proof.BOTH_VALUES:
        "{register} was {was:address} at the call, and is {now:address} now. When a function "
        "returns, ebx, esi, edi and ebp must have the values that they had at the call.",
    Proof.ESP: lambda fact: (
        "The return address is at {was:address}, but esp is {now:address}: {excess:#byte} more "
        "have been " + ("pushed than popped." if fact["excess"] > 0 else "popped than pushed.")),
    Proof.DIRECTION: "It must be clear at each call and return, or memcpy would run backward.",
    Proof.X87: lambda fact: "It holds {count:#number}. " + (
        "At a return, it may hold only a floating-point result." if fact["is_return"]
        else "At a call, it must be empty."),
    Proof.ALIGNMENT: "esp is {esp:address}.",
    Proof.POPPED_TWICE: "This ret removes {size:#byte} of arguments, and the caller removes them "
                        "again after the call.",
    Proof.GUARD: "a gap that --check has added",
    Proof.BEYOND: "outside it",
    Proof.MISALIGNED_CALL:
        "{function} calls C at {file:file}:{line} with esp not a multiple of 16. That often works, "
        "but library code that uses SSE can crash on it.",
}
