/* What --check has found. The kernel reads the first part, and the host reads all of it by name. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A program that sends itself SIGABRT with this in esi has the address of its mistake in edi. */
#define MISTAKE_SIGN 0x4B434843

enum mistake_kind {
    NO_MISTAKE,
    BAD_ACCESS,   /* ADDRESS is the first byte that may not be used, and MARK says why */
    BAD_INDEX,    /* LEFT is the index, and TYPE the array's */
    BAD_LENGTH,   /* of a variable-length array, in LEFT */
    PAST_MEMBER,  /* a library function needs SIZE bytes at ADDRESS, where an array has LEFT */
    BAD_ARGUMENT, /* a C++ container's FUNCTION refuses, because of the condition in TYPE */
    UNSET_VALUE,
    NO_RESULT,
    NO_TERMINATOR, /* the string at ADDRESS has only SIZE bytes */
    CLOSED_FILE,
    SECOND_FREE,
    NOT_A_BLOCK,
    WRONG_PARTNER,
    OVERFLOW, /* LEFT OPERATION RIGHT, in TYPE */
    BAD_SHIFT,
    WRONG_ESP,      /* at a return. LEFT is what it should be, and RIGHT what it is */
    WRONG_RETURN,   /* the return address has changed from LEFT to RIGHT */
    WRONG_REGISTER, /* likewise; TYPE is its name */
    WRONG_DIRECTION,
    WRONG_X87,       /* LEFT numbers are on its stack */
    WRONG_ALIGNMENT, /* RIGHT is esp */
    POPPED_FOR_C,    /* the last return removed LEFT bytes that its caller in C removes too */
};

/* Where a value that was never set was first read. */
struct origin {
    uint32_t address, pc, ebp;
};

struct mistake {
    uint32_t cause, deed;  /* the addresses of two strings, as in the kernel's struct diagnosis */
    uint32_t pc, esp, ebp; /* of the program's own code */

    enum mistake_kind kind;
    const char *function; /* of the library, if the program had called one */
    uint32_t address, size;
    bool is_write;
    uint8_t mark;
    uint32_t nearest; /* the nearest byte of a variable */
    uint32_t block;   /* the header of the heap block */
    struct origin origin;
    int64_t left, right;
    char operation;
    const char *type;
    uint32_t call; /* the instruction that called the function that has broken the convention */
};
