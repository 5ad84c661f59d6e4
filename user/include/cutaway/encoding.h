/* Finds the parts of an i386 instruction, and so its length. The tables follow the opcode maps in
 * the Intel manual, volume 2, appendix A. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define OPCODE_ESCAPE 0x0f /* the opcode has a second byte */
#define PREFIX_GS 0x65
#define PREFIX_16_BITS 0x66

/* What follows each opcode:
 *   .  nothing                       m  a ModRM byte, which names a register or a place in memory
 *   1 to 4  so many bytes            z  a constant of 4 bytes, or 2 after the 16-bit prefix
 *   B  m and then 1                  Z  m and then z
 *   t  m, and 1 for `test`           T  m, and z for `test`
 *   p  this is only a prefix         +  one more byte of opcode, then m;  *  the same, then B
 *   ?  not known here: far jumps, 16-bit addresses, AVX and instructions that only trap */
static const char AFTER_OPCODE[] = "mmmm1z..mmmm1z.?" /* 0x00 */
                                   "mmmm1z..mmmm1z.."
                                   "mmmm1zp.mmmm1zp."
                                   "mmmm1zp.mmmm1zp."
                                   "................" /* 0x40 */
                                   "................"
                                   "..?mppp?zZ1B...."
                                   "1111111111111111"
                                   "BZBBmmmmmmmmmmmm" /* 0x80 */
                                   "..........?....."
                                   "4444....1z......"
                                   "11111111zzzzzzzz"
                                   "BB2.??BZ3.???1.?" /* 0xc0 */
                                   "mmmm11?.mmmmmmmm"
                                   "11111111zz?1...."
                                   "p?pp..tT......mm";

static const char AFTER_ESCAPE[] = "mmmm?????????m??" /* 0x00 */
                                   "mmmmmmmmmmmmmmmm"
                                   "????????mmmmmmmm"
                                   "?.??.???+?*?????"
                                   "mmmmmmmmmmmmmmmm" /* 0x40 */
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "BBBBmmm.????mmmm"
                                   "zzzzzzzzzzzzzzzz" /* 0x80 */
                                   "mmmmmmmmmmmmmmmm"
                                   "...mBm??..?mBmmm"
                                   "mmmmmmmmm?Bmmmmm"
                                   "mmBmBBBm........" /* 0xc0 */
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmm?";

struct encoding {
    unsigned opcode; /* 0x0fNN if it has two bytes */
    bool uses_gs;
    const uint8_t *modrm, *displacement, *constant, *end; /* a part that is absent is empty */
};

static inline int modrm_mode(const uint8_t *modrm)
{
    return *modrm >> 6;
}

/* A register, or more of the opcode. */
static inline int modrm_middle(const uint8_t *modrm)
{
    return *modrm >> 3 & 7;
}

/* Whether a further byte names the base register, an index register and its scale. */
static inline bool modrm_has_index_byte(const uint8_t *modrm)
{
    return modrm_mode(modrm) != 3 && (*modrm & 7) == 4;
}

/* The register that holds the operand or its address; -1 if the address is a constant. */
static inline int modrm_base(const uint8_t *modrm)
{
    int base = modrm[modrm_has_index_byte(modrm)] & 7;
    return modrm_mode(modrm) == 0 && base == 5 ? -1 : base;
}

static inline int displacement_size(const uint8_t *modrm)
{
    return modrm_mode(modrm) == 2 || modrm_base(modrm) < 0 ? 4 : modrm_mode(modrm) == 1;
}

/* Says false of an instruction that the tables do not know. */
static inline bool find_encoding(const uint8_t *code, struct encoding *found)
{
    int word_size = 4;
    for (found->uses_gs = false; AFTER_OPCODE[*code] == 'p'; code++) {
        found->uses_gs |= *code == PREFIX_GS;
        word_size = *code == PREFIX_16_BITS ? 2 : word_size;
    }
    found->opcode = *code++;
    char form = AFTER_OPCODE[found->opcode];
    if (found->opcode == OPCODE_ESCAPE) {
        form = AFTER_ESCAPE[*code];
        found->opcode = OPCODE_ESCAPE << 8 | *code++;
    }
    if (form == '?')
        return false;
    if (form == '+' || form == '*')
        form = form == '+' ? 'm' : 'B', code++;
    if (form == 't' || form == 'T')
        form = modrm_middle(code) > 1 ? 'm' : form == 't' ? 'B' : 'Z';

    found->modrm = found->displacement = found->constant = code;
    if (form == 'm' || form == 'B' || form == 'Z') {
        found->displacement = code + 1 + modrm_has_index_byte(code);
        found->constant = found->displacement + displacement_size(code);
    }
    found->end = found->constant;
    if (form == 'z' || form == 'Z')
        found->end += word_size;
    else if (form != '.' && form != 'm')
        found->end += form == 'B' ? 1 : form - '0';
    return true;
}
