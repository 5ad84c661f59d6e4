/* Draws activation records, slot by slot, from the stack itself. A function names its variables
 * with PARAMETER and LOCAL; the other slots are found from ebp and from the function's code. */
#pragma once

#include <ctype.h>

#include "symbols.h"

enum format {
    AS_NUMBER,
    AS_REAL,
    AS_TEXT,
    AS_NUMBERS,
    AS_WORD
};

struct slot {
    unsigned address, size;
    const char *name, *role;
    enum format format;
    unsigned ebp; /* of the frame that it belongs to */
};

static struct slot slots[128];
static unsigned slot_count, esp_at_drawing;

/* clang-format off */
#define FORMAT_OF(variable) _Generic(&(variable),                \
    char *: AS_NUMBER, short *: AS_NUMBER, int *: AS_NUMBER,     \
    float *: AS_REAL, double *: AS_REAL,                         \
    char (*)[]: AS_TEXT, int (*)[]: AS_NUMBERS, default: AS_WORD)
/* clang-format on */

#define NAME_SLOT(variable, role) \
    name_slot(ADDRESS(&(variable)), sizeof(variable), #variable, role, FORMAT_OF(variable), EBP)
#define PARAMETER(variable) NAME_SLOT(variable, "parameter")
#define LOCAL(variable) NAME_SLOT(variable, "local")

/* Draws the DEPTH newest frames, and forgets the names. */
#define DRAW_STACK(depth)                                         \
    do {                                                          \
        __asm__ volatile("mov %%esp, %0" : "=m"(esp_at_drawing)); \
        draw_stack(depth);                                        \
    } while (0)

static inline void name_slot(unsigned address, unsigned size, const char *name, const char *role,
                             enum format format, unsigned ebp)
{
    if (slot_count < COUNT(slots))
        slots[slot_count++] = (struct slot){address, size, name, role, format, ebp};
}

/* The slot whose last byte is just below ADDRESS. */
static inline const struct slot *slot_below(unsigned address)
{
    for (unsigned i = 0; i < slot_count; i++)
        if (slots[i].address + slots[i].size == address)
            return &slots[i];
    return NULL;
}

/* What the compiler keeps for itself has no name to take the address of. It is known by its
 * WORD, which is looked for in the frame at EBP when that is drawn. */
static struct {
    unsigned word;
    struct slot slot;
} hidden;

static inline void name_hidden(unsigned ebp, unsigned word, enum format format, const char *name,
                               const char *role)
{
    hidden.word = word;
    hidden.slot = (struct slot){0, sizeof word, name, role, format, ebp};
}

static inline void name_temporary(unsigned ebp, float value, const char *expression)
{
    name_hidden(ebp, word_at(ADDRESS(&value)), AS_REAL, expression, "temporary");
}

static inline void find_hidden(unsigned ebp, unsigned bottom)
{
    const struct slot *slot = &hidden.slot;
    for (unsigned address = ebp - 4; slot->ebp == ebp && address >= bottom; address -= 4) {
        if (word_at(address) == hidden.word && !slot_below(address + 4)) {
            name_slot(address, 4, slot->name, slot->role, slot->format, ebp);
            return;
        }
    }
}

/* After "push %ebp; mov %esp,%ebp", a function pushes the registers that it must give back. */
static inline void name_saved_registers(unsigned ebp, unsigned function)
{
    static const char *const names[] = {NULL, NULL, NULL,        "saved ebx",
                                        NULL, NULL, "saved esi", "saved edi"};
    const uint8_t *code = (const uint8_t *)function;
    if (memcmp(code, "\xf3\x0f\x1e\xfb", 4) == 0) /* endbr32, which some compilers put first */
        code += 4;
    if (memcmp(code, "\x55\x89\xe5", 3) != 0)
        return;
    unsigned address = ebp;
    for (code += 3; *code >> 3 == 0x50 >> 3 && names[*code & 7]; code++)
        name_slot(address -= 4, 4, names[*code & 7], "the caller's register", AS_WORD, ebp);
}

static inline void format_value(char *text, size_t size, const struct slot *slot)
{
    const void *bytes = (const void *)slot->address;
    if (slot->format == AS_NUMBER) {
        snprintf(text, size, "%d",
                 slot->size == 1   ? *(const signed char *)bytes
                 : slot->size == 2 ? *(const short *)bytes
                                   : *(const int *)bytes);
    } else if (slot->format == AS_REAL) {
        snprintf(text, size, "%g", slot->size == 4 ? *(float *)bytes : *(double *)bytes);
    } else if (slot->format == AS_TEXT) {
        snprintf(text, size, "\"%.*s\"", (int)(slot->size < 8 ? slot->size : 8), (char *)bytes);
        for (; *text; text++)
            *text = isprint((unsigned char)*text) ? *text : '.';
    } else if (slot->format == AS_NUMBERS) {
        snprintf(text, size, "%u ints", slot->size / 4);
    } else {
        snprintf(text, size, "0x%08x", word_at(slot->address));
    }
}

static inline void draw_row(unsigned address, unsigned ebp, const char *name, const char *value,
                            const char *role)
{
    char offset[16] = "";
    if (address != ebp)
        snprintf(offset, sizeof offset, "%+d", (int)(address - ebp));
    printf("  0x%08x  ebp%-4s | %-14s %10s | %s\n", address, offset, name, value, role);
}

static inline void draw_slots(unsigned ebp, unsigned top, unsigned bottom)
{
    char value[24];
    while (top > bottom) {
        const struct slot *slot = slot_below(top);
        if (slot) {
            format_value(value, sizeof value, slot);
            draw_row(top = slot->address, ebp, slot->name, value, slot->role);
            continue;
        }
        unsigned gap = 1;
        while (top - gap > bottom && !slot_below(top - gap))
            gap++;
        snprintf(value, sizeof value, "%u byte%s", gap, gap == 1 ? "" : "s");
        draw_row(top -= gap, ebp, ".", value, "padding or scratch");
    }
}

/* A frame starts with its parameters, which lie above the return address. */
static inline unsigned frame_top(unsigned ebp)
{
    unsigned top = ebp + 8;
    for (unsigned i = 0; i < slot_count; i++)
        if (slots[i].ebp == ebp && slots[i].address + slots[i].size > top)
            top = slots[i].address + slots[i].size;
    return top;
}

/* Draws the frame at EBP, whose function is running at PC, after DEPTH - 1 of its callers. */
static inline void draw_frames(unsigned ebp, unsigned pc, unsigned bottom, int depth)
{
    const char *caller = symbol_at(return_address(ebp)).name;
    if (depth > 1 && caller)
        draw_frames(control_link(ebp), return_address(ebp), frame_top(ebp), depth - 1);

    char back[64] = "not in any function!", link[64] = "control link";
    if (caller) {
        snprintf(back, sizeof back, "back into %s", caller);
        snprintf(link, sizeof link, "control link to %s", caller);
    }
    name_slot(ebp + 4, 4, "return address", back, AS_WORD, ebp);
    name_slot(ebp, 4, "saved ebp", link, AS_WORD, ebp);
    if (symbol_at(pc).name)
        name_saved_registers(ebp, symbol_at(pc).start);
    find_hidden(ebp, bottom);

    const char *name = name_at(pc);
    int dashes = 23 - (int)strlen(name);
    printf("%22s+-- %s %.*s+\n", "", name, dashes > 0 ? dashes : 0, "-----------------------");
    draw_slots(ebp, frame_top(ebp), bottom);
}

static inline void draw_stack(int depth)
{
    draw_frames(control_link(EBP), return_address(EBP), esp_at_drawing, depth);
    printf("%22s+---------------------------+ esp = 0x%08x\n", "", esp_at_drawing);
    slot_count = hidden.slot.ebp = 0;
}

/* The secret word that the stack protector copies into a frame. */
static inline unsigned stack_canary(void)
{
    unsigned canary;
    __asm__("mov %%gs:0x14, %0" : "=r"(canary));
    return canary;
}
