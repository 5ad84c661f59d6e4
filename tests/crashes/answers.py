"""The right answer for each wrong program in mistakes/. There, `here` marks the line to blame.
The expected words stand apart from the programs, since a report quotes its program."""

from pathlib import Path

ANY_SIGNAL = None  # the program runs bytes of its stack, which depend on glibc's version


class Mistake:
    def __init__(self, name, cause, *says, status=139, options="", input="", never_says="\0"):
        self.source = Path(__file__).parent / "mistakes" / name
        self.cause, self.says, self.status = cause, says, status
        self.options, self.input, self.never_says = options.split(), input, never_says


ALL = [
    # Null pointers
    Mistake("null_field.c", "null-pointer", "insert wrote through a null pointer", "node = NULL",
            "4 bytes past NULL", "called from main"),
    Mistake("null_in_initialiser.c", "null-pointer", "text = NULL", never_says="rest = 0x"),
    Mistake("end_of_list.c", "null-pointer", "at->next->next = NULL"),
    Mistake("row_never_allocated.c", "null-pointer", "rows[i] = NULL"),
    Mistake("statement_on_two_lines.c", "null-pointer", "b = NULL"),
    Mistake("unopened_file.c", "null-pointer", "fgets, called by main", "file = NULL", "--file"),
    Mistake("missing_argument.c", "null-pointer", "atoi, called by main", "argv[1] = NULL"),
    Mistake("number_as_string.c", "null-pointer", "printf, called by main", "gcc warned",
            never_says="test it for NULL"),
    Mistake("in_a_callback.c", "null-pointer", "strcmp, called by by_name", "called from qsort",
            "called from main"),
    Mistake("refused_malloc.c", "null-pointer", "A guess: malloc returned that NULL"),
    Mistake("in_a_signal_handler.c", "null-pointer", "counter = NULL", "as a signal handler",
            "called from main"),
    Mistake("in_atexit.c", "null-pointer", "puts, called by farewell", "called from exit"),
    Mistake("null_this.cpp", "null-pointer", "Stack::push", "this = NULL"),
    Mistake("empty_vector.cpp", "null-pointer", "std::string::operator=, called by main"),
    Mistake("optimised.c", "null-pointer", "called from main", options="--cflags -O2"),
    Mistake("null_callback_in_libc.c", "null-call", "qsort, called by main", "compare = NULL"),
    Mistake("null_in_a_table.c", "null-call", "handlers[which] = NULL", "called from main"),

    # Other bad addresses
    Mistake("far_index.c", "wild-pointer", "i = 50000000", "table has 10 elements"),
    Mistake("far_index_from_null.c", "wild-pointer", "table is NULL"),
    Mistake("text_as_pointer.c", "wild-pointer", 'the text "text"'),
    Mistake("wild_call.c", "wild-pointer", "jumped to", "0x12345678"),
    Mistake("kernel_read.c", "kernel-address", "top 1 GB"),
    Mistake("off_the_top_of_the_stack.c", "kernel-address", "past the top of the stack"),
    Mistake("memset_off_the_stack.c", "kernel-address", "past the top of the stack",
            never_says="called from"),
    Mistake("literal_in_strtok.c", "write-to-read-only", "strtok, called by main", '"one two"',
            "char s[]"),
    Mistake("constant.c", "write-to-read-only", "limit", never_says="string literal \""),
    Mistake("own_code.c", "write-to-read-only", "the program's code", "main"),
    Mistake("read_only_mapping.c", "write-to-read-only", "without PROT_WRITE"),
    Mistake("guard_page.c", "no-access", "memset, called by main", "PROT_NONE"),
    Mistake("off_a_malloc_block.c", "past-break", "The break is at", "--heap page"),
    Mistake("negative_length.c", "past-break", "memcpy, called by main", "length = 0"),
    Mistake("after_munmap.c", "use-after-unmap", "munmap", "given back by munmap: drop"),
    Mistake("after_a_large_free.c", "use-after-unmap", "given back by free: main"),
    Mistake("after_shrinking_the_break.c", "use-after-unmap", "brk"),
    Mistake("field_of_map_failed.c", "failed-mmap", "EBADF", "wraps around to 0x00000003"),
    Mistake("null_after_a_handled_failure.c", "null-pointer", never_says="MAP_FAILED,"),
    Mistake("empty_file.c", "past-end-of-file", "Bus error", "a file of 0 bytes", "ftruncate",
            status=135),

    # The stack
    Mistake("mutual_recursion.c", "stack-overflow", "even", "odd", "frames", "base case"),
    Mistake("recursion_that_prints.c", "stack-overflow", "recursion", "called from main",
            "base case"),
    Mistake("recursive_main.c", "stack-overflow", "recurs", "base case"),
    Mistake("recursive_main_that_prints.c", "stack-overflow", "recursion", "base case"),
    Mistake("recursion_with_large_frames.c", "stack-overflow", "2 MB", "8 MB"),
    Mistake("recursion_without_frame_pointers.c", "stack-overflow", "400 or more frames",
            "32 bytes each", options="--cflags -O1 --cflags -fomit-frame-pointer"),
    Mistake("large_frame_and_a_library_call.c", "stack-overflow", "one large frame"),
    Mistake("huge_array_in_main.c", "stack-overflow", "one frame needs 15.3 MB", "static"),
    Mistake("huge_variable_array.c", "stack-overflow", "one frame needs 38.1 MB", "n = 5000000"),
    Mistake("scanf_too_long.c", "smashed-return-address", '"zzzz"', input="z" * 60,
            never_says="called from"),
    Mistake("smash_in_main.c", "smashed-return-address", "main", '"zzzz"', input="z" * 60,
            never_says="called from"),
    Mistake("zeros_over_the_frame.c", "smashed-return-address", "0x00000000",
            never_says="null function"),
    Mistake("only_the_saved_ebp.c", "smashed-return-address", "saved ebp", '"AAAA"'),
    Mistake("canary.c", "smashed-return-address", "canary", status=134,
            options="--cflags -fstack-protector", input="z" * 60),

    # The CPU's other traps
    Mistake("modulo_zero.c", "divide-error", "divided by zero", "buckets = 0", status=136),
    Mistake("wide_division.c", "divide-error", "main divided by zero", "count = 0", status=136),
    Mistake("quotient_too_large.c", "divide-error", "INT_MIN / -1", status=136,
            never_says="divided by zero"),
    Mistake("smallest_by_zero.c", "divide-error", "divided by zero", status=136),
    Mistake("stale_edx.asm", "divide-error", "The divisor is 10", "set edx first", status=136),
    Mistake("trap.c", "illegal-instruction", "ud2", status=132),
    Mistake("halt.c", "privileged-instruction", "ring 3"),
    Mistake("return_from_start.asm", "smashed-return-address", "_start cannot return"),
    Mistake("no_exit_in_assembly.asm", "null-pointer", "past the last instruction"),
    Mistake("null_in_assembly.asm", "null-pointer", "_start"),
    Mistake("unbalanced_push.asm", "smashed-return-address", "0x01234567"),

    # Aborts
    Mistake("assertion.c", "abort", "pop failed the assertion `size > 0`", "size = 0", status=134),
    Mistake("plain_abort.c", "abort", "main called abort", status=134),
    Mistake("uncaught.cpp", "abort", "threw an exception that nothing caught", status=134),
    Mistake("free_of_a_local.c", "invalid-free", "buffer", status=134),
    Mistake("free_after_advancing.c", "invalid-free", "did not return", status=134),
    Mistake("free_of_a_literal.c", "invalid-free", "did not return", status=134),
    Mistake("large_double_free.c", "double-free", "--heap page", status=134),
    Mistake("delete_twice.cpp", "double-free", "Box::~Box", status=134),
    Mistake("overrun_found_by_free.c", "heap-corruption", "done earlier", status=134),

    # Limits and signals
    Mistake("leak_in_a_loop.c", "out-of-memory", "--mem", status=137, options="--mem 32"),
    Mistake("endless_loop.c", "timeout", "spin was running", "called from main", status=124,
            options="--timeout 3"),
    Mistake("endless_sleep.c", "timeout", "sleep, called by main, was waiting", status=124,
            options="--timeout 3"),
    Mistake("raises_sigterm.c", "killed", "SIGTERM", status=143),
    Mistake("raises_sigsegv.c", "killed", "sent SIGSEGV to its own process", never_says="null"),
    Mistake("alarm_rings.c", "killed", "SIGALRM", status=142),

    # Crashes whose fault says nothing of the mistake
    Mistake("one_push_too_many.s", "broken-convention", "square returned with esp wrong",
            "pushed 4 bytes more", "called from main", never_says="pointer", status=ANY_SIGNAL),
    Mistake("callee_pops_under_cdecl.s", "broken-convention", "add2 popped its arguments",
            "8 bytes", never_says="pointer"),
    Mistake("pop_after_a_loop.s", "illegal-instruction", "ran data as if it were code",
            status=132, never_says="popped"),
    Mistake("dead_closure.c", "dead-frame", "a call into a dead frame", never_says="(-g)",
            status=132),
    Mistake("call_into_an_array.c", "wild-pointer", "points at data", "(&table)"),
    Mistake("array_in_dead_frame.c", "dead-frame", "r->shelves, which points into a dead frame",
            never_says="const"),
    Mistake("row_minus_one.c", "smashed-return-address", "frame was overwritten",
            never_says="scanf"),
    Mistake("delete_array_on_one.cpp", "mismatched-free", "did not come from new[]",
            "allocated by operator new", options="--heap page", never_says="kernel's"),
    Mistake("delete_array_on_one.cpp", "mismatched-free", "did not come from new[]", status=134),
    Mistake("section_typo.asm", "write-to-read-only", "tally is in .text",
            "nasm read `section.data` as a label", never_says="const"),
    Mistake("wrong_vector.asm", "privileged-instruction", "int 0x08, which is not int 0x80",
            never_says="Ask the kernel"),
    Mistake("next_never_set.c", "wild-pointer", never_says="--heap page"),
]
