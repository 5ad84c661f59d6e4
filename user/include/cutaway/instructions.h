/* Spells the few instructions that the lessons show, as GDB does: source first, then destination.
 * The encodings are in the Intel manual, volume 2, chapter 2. */
#pragma once

#include <stdarg.h>

#include "symbols.h"

#define LONGEST_INSTRUCTION 15
#define OPCODE_CALL 0xe8

struct decoder {
    const uint8_t *next;
    char text[64];
};

/* In a spelling: R is the register in the opcode; G and E are the register and the operand in the
 * ModRM byte; 1, 2 and 4 are constants of so many bytes; A is an address, and J a distance. */
static const struct spelling {
    uint8_t opcode;
    int extension; /* the ModRM byte's middle field, where that is part of the opcode */
    const char *mnemonic, *operands;
} SPELLINGS[] = {
    {0x01, -1, "add", "G,E"},    {0x03, -1, "add", "E,G"}, {0x50, -1, "push", "R"},
    {0x58, -1, "pop", "R"},      {0x68, -1, "push", "4"},  {0x6a, -1, "push", "1"},
    {0x81, 0, "add", "4,E"},     {0x81, 5, "sub", "4,E"},  {0x83, 0, "add", "1,E"},
    {0x83, 5, "sub", "1,E"},     {0x89, -1, "mov", "G,E"}, {0x8b, -1, "mov", "E,G"},
    {0x8d, -1, "lea", "E,G"},    {0x90, -1, "nop", ""},    {0xa1, -1, "mov", "A,%eax"},
    {0xa3, -1, "mov", "%eax,A"}, {0xb8, -1, "mov", "4,R"}, {0xc2, -1, "ret", "2"},
    {0xc3, -1, "ret", ""},       {0xc7, 0, "movl", "4,E"}, {0xc9, -1, "leave", ""},
    {0xd9, 0, "flds", "E"},      {0xd9, 3, "fstps", "E"},  {OPCODE_CALL, -1, "call", "J"},
    {0xe9, -1, "jmp", "J"},      {0xff, 6, "push", "E"},
};

static const char *const REGISTERS[] = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"};

__attribute__((format(printf, 2, 3))) static inline void append(char text[64], const char *format,
                                                                ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), 64 - strlen(text), format, arguments);
    va_end(arguments);
}

static inline int take_constant(struct decoder *decoder, int size)
{
    int value = size == 1 ? (int8_t)*decoder->next : 0;
    memcpy(&value, decoder->next, size);
    decoder->next += size;
    return value;
}

/* Reads a ModRM byte and what follows it. Says false of an operand with an index register. */
static inline bool take_operand(struct decoder *decoder, char operand[64])
{
    int mode = *decoder->next >> 6, base = *decoder->next & 7;
    decoder->next++;
    if (mode == 3) {
        append(operand, "%%%s", REGISTERS[base]);
    } else if (mode == 0 && base == 5) {
        append(operand, "0x%x", take_constant(decoder, 4));
    } else {
        if (base == 4 && *decoder->next++ != 0x24)
            return false;
        if (mode != 0) {
            int offset = take_constant(decoder, mode == 1 ? 1 : 4);
            append(operand, "%s0x%x", offset < 0 ? "-" : "", abs(offset));
        }
        append(operand, "(%%%s)", REGISTERS[base]);
    }
    return true;
}

static inline const struct spelling *spelling_of(const uint8_t *bytes)
{
    for (const struct spelling *entry = SPELLINGS; entry < SPELLINGS + COUNT(SPELLINGS); entry++) {
        int opcode = strchr(entry->operands, 'R') ? bytes[0] & ~7 : bytes[0];
        if (opcode == entry->opcode &&
            (entry->extension < 0 || entry->extension == (bytes[1] >> 3 & 7)))
            return entry;
    }
    return NULL;
}

/* Spells the instruction in BYTES, which came from ADDRESS. The text lasts until the next call. */
static inline const char *spell_instruction(const uint8_t *bytes, unsigned address)
{
    static struct decoder decoder;
    const struct spelling *spelling = spelling_of(bytes);
    char *text = decoder.text, operand[64] = "";
    decoder.next = bytes + 1;
    *text = '\0';

    if (!spelling || (strchr(spelling->operands, 'E') && !take_operand(&decoder, operand))) {
        append(text, "(opcode %02x %02x ...)", bytes[0], bytes[1]);
        return text;
    }
    append(text, "%-5s ", spelling->mnemonic);
    for (const char *letter = spelling->operands; *letter; letter++) {
        if (*letter == 'R' || *letter == 'G')
            append(text, "%%%s", REGISTERS[(*letter == 'R' ? bytes[0] : bytes[1] >> 3) & 7]);
        else if (*letter == 'E')
            append(text, "%s", operand);
        else if (*letter == 'A')
            append(text, "0x%x", take_constant(&decoder, 4));
        else if (*letter == 'J')
            append(text, "%s", name_at(address + 5 + take_constant(&decoder, 4)));
        else if (strchr("124", *letter))
            append(text, "$0x%x", take_constant(&decoder, *letter - '0'));
        else
            append(text, "%c", *letter);
    }
    return text;
}
