/* Draws activation records, slot by slot, from the stack itself. */
#pragma once

#include <ctype.h>

#include "slots.h"

static unsigned esp_at_drawing;

/* Draws the DEPTH newest frames, and forgets the names. */
#define DRAW_STACK(depth)                                         \
    do {                                                          \
        __asm__ volatile("mov %%esp, %0" : "=m"(esp_at_drawing)); \
        draw_stack(depth);                                        \
    } while (0)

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
    } else if (slot->format == AS_SIZE) {
        snprintf(text, size, "%u byte%s", slot->size, slot->size == 1 ? "" : "s");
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

static inline void draw_slots(unsigned ebp, unsigned top, unsigned bottom, bool are_names_complete)
{
    char value[24];
    const char *unnamed = are_names_complete ? "padding or scratch" : "not known";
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
        draw_row(top -= gap, ebp, ".", value, unnamed);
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

/* Draws the frame at EBP, whose function is running at PC, after DEPTH - 1 of its callers.
 * The frame's lowest words may be arguments that the function which it called has not named. */
static inline void draw_frames(unsigned ebp, unsigned pc, unsigned bottom, int depth,
                               bool has_unnamed_arguments)
{
    bool is_complete = symbol_at(pc).name && name_saved_registers(ebp, symbol_at(pc).start);
    find_hidden(ebp, bottom);
    struct variable_search search = {pc - 1, ebp, name_declared, false, false, ebp + 8, false};
    search_variables(&search);
    is_complete &=
        search.has_found_function && !search.has_missed_variable && !has_unnamed_arguments;
    const char *caller = symbol_at(return_address(ebp)).name;
    if (depth > 1 && caller)
        draw_frames(control_link(ebp), return_address(ebp), frame_top(ebp), depth - 1,
                    search.has_missed_argument);

    char back[64] = "not in any function!", link[64] = "control link";
    if (caller) {
        snprintf(back, sizeof back, "back into %s", caller);
        snprintf(link, sizeof link, "control link to %s", caller);
    }
    name_slot(ebp + 4, 4, "return address", back, AS_WORD, ebp);
    name_slot(ebp, 4, "saved ebp", link, AS_WORD, ebp);

    const char *name = name_at(pc);
    int dashes = 23 - (int)strlen(name);
    printf("%22s+-- %s %.*s+\n", "", name, dashes > 0 ? dashes : 0, "-----------------------");
    draw_slots(ebp, frame_top(ebp), bottom, is_complete);
}

static inline void draw_stack(int depth)
{
    forget_dead_slots(control_link(EBP), return_address(EBP), "");
    draw_frames(control_link(EBP), return_address(EBP), esp_at_drawing, depth, false);
    printf("%22s+---------------------------+ esp = 0x%08x\n", "", esp_at_drawing);
#ifdef __SANITIZE_ADDRESS__
    printf("%22s--check has moved the variables apart.\n", "");
#endif
    slot_count = hidden.slot.ebp = 0;
}
