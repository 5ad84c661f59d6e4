/* What can be learnt about the current program's code from its bytes and its symbol tables. */
#pragma once

#include "mm/layout.h"

struct function {
    vaddr_t start;
    char name[48];
};

/* False if no symbol covers ADDRESS. */
bool code_find_function(vaddr_t address, struct function *function);

/* Says whether ADDRESS is in the rest of the page in which a segment of an ELF file ends. */
bool code_is_past_segment(vaddr_t address);

/* Prints the name of the function at ADDRESS, or else says what file or region that lies in. */
struct sink;
void code_print_name(struct sink *sink, vaddr_t address);

/* Where the `push ebp; mov ebp, esp` that opens FUNCTION is, or 0 if it keeps no frame pointer. */
vaddr_t code_find_prologue(const struct function *function);

/* Says whether ebp points at the frame of the function that is at PC. */
bool code_keeps_frame_pointer(vaddr_t pc);

/* main, having aligned its stack, is about to copy its return address down to it. */
bool code_copies_return_address(vaddr_t address);

enum call_kind {
    NO_CALL,
    DIRECT_CALL,
    INDIRECT_CALL
};

/* The call instruction that ends at ADDRESS, which is then fit to be a return address. */
enum call_kind code_call_before(vaddr_t address);

bool code_is_executable(vaddr_t address);
bool code_is_return(vaddr_t address);
bool code_is_privileged(vaddr_t address);

/* 0 where nothing is mapped. */
uint8_t peek_byte(vaddr_t address);
uint32_t peek_word(vaddr_t address);
