/* Names for the slots of activation records. A function may name its variables with PARAMETER and
 * LOCAL; any others are found in the debugging information. The remaining slots are found from ebp
 * and from the function's code. */
#pragma once

#include "dwarf.h"
#include "frame.h"

enum format {
    AS_NUMBER,
    AS_REAL,
    AS_TEXT,
    AS_NUMBERS,
    AS_WORD,
    AS_SIZE
};

struct slot {
    unsigned address, size;
    const char *name, *role;
    enum format format;
    unsigned ebp, function; /* of the call that it belongs to */
};

static struct slot slots[512];
static unsigned slot_count;

/* clang-format off */
#define FORMAT_OF(variable) _Generic(&(variable),                \
    char *: AS_NUMBER, short *: AS_NUMBER, int *: AS_NUMBER,     \
    float *: AS_REAL, double *: AS_REAL,                         \
    char (*)[]: AS_TEXT, int (*)[]: AS_NUMBERS, default: AS_WORD)
/* clang-format on */

#define NAME_SLOT(variable, role) \
    name_variable(ADDRESS(&(variable)), sizeof(variable), #variable, role, FORMAT_OF(variable))
#define PARAMETER(variable) NAME_SLOT(variable, "parameter")
#define LOCAL(variable) NAME_SLOT(variable, "local")

static inline void name_slot(unsigned address, unsigned size, const char *name, const char *role,
                             enum format format, unsigned ebp)
{
    if (slot_count == COUNT(slots))
        give_up("DRAW_STACK: too many variables have been named");
    slots[slot_count++] = (struct slot){address, size, name, role, format, ebp, 0};
}

/* Says whether SLOT's call is still among those that led to the frame at EBP, running at PC. */
static inline bool is_alive(const struct slot *slot, unsigned ebp, unsigned pc)
{
    while (ebp < slot->ebp && control_link(ebp) > ebp) {
        pc = return_address(ebp);
        ebp = control_link(ebp);
    }
    return ebp == slot->ebp && symbol_at(pc).start == slot->function;
}

/* Names from calls that have returned must not label what is there now. */
static inline void forget_dead_slots(unsigned ebp, unsigned pc, const char *renamed)
{
    unsigned kept = 0;
    for (const struct slot *slot = slots; slot < slots + slot_count; slot++)
        if (is_alive(slot, ebp, pc) && !(slot->ebp == ebp && strcmp(slot->name, renamed) == 0))
            slots[kept++] = *slot;
    slot_count = kept;
}

static inline void name_variable(unsigned address, unsigned size, const char *name,
                                 const char *role, enum format format)
{
    forget_dead_slots(control_link(EBP), return_address(EBP), name);
    name_slot(address, size, name, role, format, control_link(EBP));
    slots[slot_count - 1].function = symbol_at(return_address(EBP)).start;
}

/* The slot whose last byte is just below ADDRESS. */
static inline const struct slot *slot_below(unsigned address)
{
    for (unsigned i = 0; i < slot_count; i++)
        if (slots[i].address + slots[i].size == address)
            return &slots[i];
    return NULL;
}

static inline enum format format_for(const struct dwarf_entry *type)
{
    unsigned size = type->byte_size;
    bool is_real = type->encoding == 4, is_signed = type->encoding == 5 || type->encoding == 6;
    return is_real && size <= 8     ? AS_REAL
           : is_signed && size <= 4 ? AS_NUMBER
           : size == 4              ? AS_WORD
                                    : AS_SIZE;
}

/* gcc copies some parameters, such as a char or a double, to a place among the locals, and the
 * debugging information gives only that ADDRESS. The argument that the caller pushed is named if
 * it still has the same value. */
static inline void name_argument(struct variable_search *search, const char *name,
                                 const struct dwarf_entry *type, unsigned address)
{
    unsigned size = type->byte_size;
    unsigned passed = address > search->ebp ? address : search->next_argument;
    search->next_argument = passed + (size + 3) / 4 * 4;
    if (address == passed)
        return;
    bool is_same = address && !search->has_missed_argument;
    for (unsigned i = 0; is_same && i < size; i++)
        is_same = (uint8_t)word_at(passed + i) == (uint8_t)word_at(address + i);
    if (is_same)
        name_slot(passed, size, name, "argument, copied below", format_for(type), search->ebp);
    search->has_missed_argument = !is_same;
}

/* Names a variable from the debugging information, unless its place has a name already. */
static inline void name_declared(struct variable_search *search, const struct dwarf_entry *variable,
                                 const struct dwarf_entry *type, unsigned address)
{
    unsigned size = type->byte_size, ebp = search->ebp;
    if (variable->tag == TAG_PARAMETER)
        name_argument(search, variable->name, type, address);
    for (const struct slot *slot = slots; slot < slots + slot_count; slot++)
        if (address ? slot->address < address + size && address < slot->address + slot->size
                    : slot->ebp == ebp && strcmp(slot->name, variable->name) == 0)
            return;
    if (!address) {
        search->has_missed_variable = true;
        return;
    }
    name_slot(address, size, variable->name, variable->tag == TAG_PARAMETER ? "parameter" : "local",
              format_for(type), ebp);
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
    hidden.slot = (struct slot){0, sizeof word, name, role, format, ebp, 0};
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

/* After "push %ebp; mov %esp,%ebp", a function pushes the registers that it must give back.
 * Says false if it cannot tell, as when a debugger's breakpoint hides one of those instructions. */
static inline bool name_saved_registers(unsigned ebp, unsigned function)
{
    static const char *const names[] = {NULL, NULL, NULL,        "saved ebx",
                                        NULL, NULL, "saved esi", "saved edi"};
    const uint8_t *code = (const uint8_t *)function;
    if (memcmp(code, "\xf3\x0f\x1e\xfb", 4) == 0) /* endbr32, which some compilers put first */
        code += 4;
    if (memcmp(code, "\x55\x89\xe5", 3) != 0)
        return false;
    unsigned address = ebp;
    for (code += 3; *code >> 3 == 0x50 >> 3 && names[*code & 7]; code++)
        name_slot(address -= 4, 4, names[*code & 7], "the caller's register", AS_WORD, ebp);
    return *code != 0xcc;
}

/* The secret word that the stack protector copies into a frame. */
static inline unsigned stack_canary(void)
{
    unsigned canary;
    __asm__("mov %%gs:0x14, %0" : "=r"(canary));
    return canary;
}
