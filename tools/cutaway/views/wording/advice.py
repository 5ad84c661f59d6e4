"""Words for what to try next."""

from cutaway.model.crash.data import Advice, Cause
from .notation import Wording

CHECK_BOUNDS = "Check each index and each length against the size of its local array."
FOR_CAUSE: dict[Cause, str] = {
    "null-pointer": "Find where the pointer got its value, and test it for NULL before using it.",
    "null-call": "Set the function pointer to a function before this call, or test it for NULL.",
    "wild-pointer": "Look for a pointer that was never set or has been overwritten, or an index "
                    "far out of range.",
    "kernel-address": "Look for a pointer that was never set, a negative number used as a "
                      "pointer, or a loop that goes past the end of a local array.",
    "write-to-read-only": "Write to a copy, or make the memory writable: leave out const, or map "
                          "it with PROT_WRITE.",
    "no-access": "Stay within the part that may be used, or call mprotect on this page first.",
    "stack-overflow": "Make large arrays static, or get them from malloc.",
    "smashed-return-address": CHECK_BOUNDS,
    "past-break": "Check the index or loop bound against the size that was allocated.",
    "use-after-unmap": "Free or unmap memory only after its last use. When realloc moves a block, "
                       "every older pointer to that block becomes invalid.",
    "failed-mmap": "Compare mmap's result with MAP_FAILED, not NULL, and print errno with perror.",
    "past-end-of-file": "Make the file long enough with ftruncate before you use the mapping.",
    "divide-error": "Test the divisor before dividing.",
    "illegal-instruction": "To see the instruction, run the program with cutaway debug. Then type "
                           "continue, and x/i $pc.",
    "privileged-instruction":
        "Ask the kernel to do this, with a system call. To end the program, call exit.",
    "heap-corruption": "Check that each block is as large as what is written into it.",
    "double-free":
        "Free each block once. If you then set the pointer to NULL, a second free does no harm.",
    "invalid-free": "Pass to free exactly the pointer that malloc returned.",
    "use-after-free": "Read what you need from a block before you free it. After realloc, use "
                      "only the pointer that it returned.",
    "heap-overflow":
        "Compare the highest index that you use with the size that you gave to malloc. Write "
        "sizeof *p, not sizeof p. A string needs one more byte for its final zero.",
    "mismatched-free":
        "Use delete after new, delete[] after new[], free after malloc, and fclose after fopen.",
    "dead-frame": "A local variable exists only until its block ends or its function returns. "
                  "Declare it in an outer block or in the caller, or get the memory from malloc.",
    "broken-convention": "Before ret, pop exactly as many bytes as you pushed. The instruction "
                         "leave does this, if ebp still points at the frame.",
    "out-of-bounds": "Check the index or the length against the size. The last index is one less "
                     "than the size, and a string needs one more byte for its final zero.",
    "uninitialised": "Give it a value before this line, on every path that leads here.",
    "unterminated-string": "Store '\\0' after the last character, and leave room for it. strncpy "
                           "does not always store it.",
    "closed-file": "Close a FILE once, after its last use.",
    "signed-overflow": "Use a wider type such as long long, or an unsigned one if the number is "
                       "meant to wrap around.",
    "bad-shift": "Shift an unsigned number that is wide enough, as in 1u << n or 1ull << n.",
    "out-of-memory":
        "Look for a loop that allocates without freeing, or give the machine more RAM with --mem.",
    "timeout": "Check that the loop around this line can end, or raise --timeout.",
}
FOR_CXX: dict[Cause, str] = {
    "stack-overflow": "Make large arrays static, or use a std::vector.",
    "double-free": "Delete each object once. A class that owns a pointer needs its own copy "
                   "constructor and assignment, or a smart pointer.",
    "invalid-free": "Pass to delete exactly the pointer that new returned. Use delete[] only for "
                    "a pointer from new[].",
    "use-after-free": "Use an object only before it is deleted. When a vector grows, older "
                      "pointers, references and iterators to its elements can become invalid.",
    "heap-overflow":
        "Compare the highest index that you use with the size of the array or the vector.",
    "dead-frame":
        "A local variable exists only until its block ends or its function returns. Keep a copy "
        "of its value, or create the object with new.",
}
BAD_OPERAND = ("Check the registers that give this address. You may have used an address where "
               "you meant a value, or a value where you meant an address.")
FOR_ASSEMBLY: dict[Cause, str] = {
    "null-pointer": BAD_OPERAND, "wild-pointer": BAD_OPERAND, "kernel-address": BAD_OPERAND,
    "null-call": "Check the register or the word that gives the target of this call or jump.",
    "write-to-read-only": "Put what the program changes into .data or .bss.",
    "stack-overflow": "Check that each loop pops what it pushes, and put large arrays into .bss.",
    "smashed-return-address": "In assembly, pop all that you pushed before ret.",
    "divide-error": "Test the divisor. Also set edx first: run cdq before idiv, or set edx to "
                    "zero before div.",
    "privileged-instruction":
        "Ask the kernel to do this, with int 0x80. To end the program, make the exit system call.",
}
FOR_PAGE_HEAP: dict[Cause, str] = {
    "heap-corruption": "names the block that was overrun, or used after it was freed.",
    "double-free": "names the lines that allocated and first freed the block.",
    "invalid-free": "shows whether the pointer is wrong or the block is damaged.",
    "past-break": "stops at the first byte past a block from malloc.",
    "wild-pointer": "stops at the first use of a freed block.",
}

WORDING: Wording = {
    Advice.FOR_CAUSE: lambda fact: FOR_CAUSE.get(fact["cause"], ""),
    Advice.FOR_CXX: lambda fact: (FOR_CAUSE | FOR_CXX).get(fact["cause"], ""),
    Advice.FOR_ASSEMBLY: lambda fact: (FOR_CAUSE | FOR_ASSEMBLY).get(fact["cause"], ""),
    Advice.PAGE_HEAP: lambda fact: "A run with --heap page " + FOR_PAGE_HEAP[fact["cause"]],
    Advice.CHECK: "Run again with --check, which looks for the mistake itself.",
    Advice.CHECK_SCANF: "scanf sets only as many arguments as its result says. Test that result.",
    Advice.RETURN: "Return a value on every path through the function.",
    Advice.SAVE_REGISTER:
        "Push the register at the start of the function, and pop it before ret. Pop registers in "
        "the reverse order of the pushes. Or use eax, ecx or edx, which a function may change.",
    Advice.CLEAR_DIRECTION: "Run cld as soon as the string instruction is done.",
    Advice.EMPTY_X87: "Pop each number with fstp when you no longer need it. Also pop a result "
                      "that you do not use.",
    Advice.ALIGN: "Push and reserve only whole words of 4 bytes.",
    Advice.KEEP_RETURN_ADDRESS: "Check the offsets from ebp and esp: the first argument lies above "
                                "the return address, and locals lie below the saved ebp.",
    Advice.SET_POINTER: "Point it at memory first: an array, a variable, or a block from malloc.",
    Advice.COPY_LITERAL:
        'Declare an array, as in char s[] = "...", which is a writable copy of the literal.',
    Advice.RETURNED_LOCAL:
        "A local variable exists only until its function returns, so gcc returned NULL in place "
        "of its address. Return the value itself, or a block from malloc.",
    Advice.FOPEN: "fopen gives NULL when it fails. Test for that, and print the reason with "
                  "perror. The program sees only the files that you copy in with --file.",
    Advice.ARGV: "Test argc before using argv. The program's arguments go after -- in the command.",
    Advice.SCANF:
        "Each argument of scanf must be an address: &number, or an array with enough room.",
    Advice.PRINTF:
        "Make each argument match its conversion: %s takes a string, %d an int, %c a char.",
    Advice.MALLOC: "Test malloc's result for NULL, and check the size that it was asked for.",
    Advice.END_CODE: "End a function with ret, and _start with the exit system call.",
    Advice.EXIT_FROM_START:
        "_start cannot return. End it with the exit system call: put 1 into eax "
        "and the status into ebx, and then run int 0x80.",
    Advice.CHECK_BOUNDS: CHECK_BOUNDS,
    Advice.BOUND_INPUT: "For text, use fgets, snprintf or a width in scanf, as in %19s.",
    Advice.BASE_CASE:
        "Check that the recursion has a base case, and that every call comes nearer to it.",
    Advice.USE_LOOP: "If the recursion really needs so many calls, use a loop instead.",
    Advice.GIVE_INPUT: "Give the program its input, as in: cutaway run ... < input.txt",
    Advice.WAITING: "Check that what it waits for can happen.",
    Advice.WIDER_TYPE: "Test for this case, or use a wider type.",
    Advice.CATCH: "Fix the problem that the message above describes, or catch the exception.",
    Advice.ASSERTION:
        "Find which caller passed these values, or which code left the data in this state.",
    Advice.CALL_DATA: "Find where this pointer got its value: it must be a function's address.",
    Advice.ASTRAY:
        "Look for a function pointer that is wrong, or a ret that runs when esp does not point at "
        "the return address. `cutaway trace` shows the last line that ran.",
    Advice.CLOSURE:
        "Call a nested function only while the function around it is running. Keep what "
        "it needs in a struct, and pass that to an ordinary function.",
    Advice.ONE_POPS: "Let only one side remove the arguments. Under cdecl that is the caller, and "
                     "the function ends with a plain ret.",
    Advice.MOVE_TO_DATA: FOR_ASSEMBLY["write-to-read-only"],
    Advice.SPACE_IN_SECTION: "Write a space after the word section, as in `section .data`.",
    Advice.INT_80: "Write int 0x80 for a system call.",
    Advice.ALLOCATOR_LOOP:
        "Look for a list that has become a circle, a block whose size is 0, or a "
        "call that waits, such as sleep or a lock that is taken twice.",
    Advice.ALLOCATOR_MEMORY: "Use freed blocks again, or give the machine more RAM with --mem.",
    Advice.ALLOCATOR:
        "Check the heap's lists and headers with assert after every operation, because the "
        "mistake was often made earlier. With --cflags -O0, the report can show every variable.",
    Advice.LOCK_IN_ORDER:
        "Choose one order for these locks, and make every thread lock them in that order.",
    Advice.LOCK_ONCE: "Unlock it on every path, even an early return, before you lock it again.",
    Advice.UNLOCK_BEFORE_END: "Unlock the mutex on every path, before the thread returns or exits.",
    Advice.UNLOCK_BEFORE_WAIT: "Unlock before you wait for something that needs the lock.",
    Advice.WAKE_IT:
        "Find the thread that should wake this one. A signal on a condition variable is lost if "
        "no thread is waiting yet, so test the condition in a loop around the wait.",
    Advice.LARGER_STACK: "pthread_attr_setstacksize gives a thread a larger stack.",
    Advice.RAISE_TIMEOUT: "If it is only slow, raise --timeout.",
}
