/* The parameters and locals of a function, from the debugging information in the program's own
 * file. Its format is DWARF: a tree of entries, each with a tag and some attributes. The numbers
 * are from chapter 7 of the DWARF 5 standard. This reads only as much as gcc -O0 needs. */
#pragma once

#include "symbols.h"

enum dwarf_tag {
    TAG_ARRAY = 0x01,
    TAG_PARAMETER = 0x05,
    TAG_BLOCK = 0x0b,
    TAG_FUNCTION = 0x2e,
    TAG_VARIABLE = 0x34
};

struct dwarf_unit { /* what one source file has given */
    const uint8_t *start, *end, *abbreviations;
};

/* An attribute that an entry lacks is 0 here. */
struct dwarf_entry {
    unsigned tag; /* 0 ends a list of children */
    bool has_children;
    const char *name;
    const uint8_t *location; /* a length, and then a small program that computes the address */
    unsigned low_pc, code_size, byte_size, encoding, type, count;
    const uint8_t *next; /* the first child, if there are any */
};

/* LEB128 has 7 bits in each byte, the lowest first. The top bit says that more follow. */
static inline unsigned take_leb128(const uint8_t **at, bool is_signed)
{
    unsigned value = 0, shift = 0;
    uint8_t byte;
    do {
        byte = *(*at)++;
        value |= shift < 32 ? (byte & 0x7fu) << shift : 0;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 32 ? value | ~0u << shift : value;
}

/* A number, or the address of a string or an expression. */
static inline unsigned take_attribute(const uint8_t **at, unsigned form)
{
    /* How many bytes each form has. L is LEB128, S a string and G 16 bytes. X and B start with
     * their length. */
    static const char sizes[] = "?4???248S?B11L4L" /* 0x00 */
                                "41248L?4X0????G4" /* 0x10 */
                                "8";
    char size = form < sizeof sizes - 1 ? sizes[form] : '?';
    unsigned value = ADDRESS(*at);
    if (size == 'L')
        return take_leb128(at, false);
    if (size == 'S') {
        *at += strlen((const char *)*at) + 1;
    } else if (size == 'X' || size == 'B') {
        unsigned length = size == 'X' ? take_leb128(at, false) : *(*at)++;
        *at += length;
    } else if (size == '?') {
        give_up("the program's debugging information has a form that is not known here");
    } else {
        unsigned length = size == 'G' ? 16 : size - '0';
        value = 0;
        memcpy(&value, *at, length < 4 ? length : 4);
        *at += length;
    }
    if (form == 0x0e) /* a string in a table */
        value += ADDRESS(own_section(".debug_str").start);
    return value;
}

/* An entry begins with a number. Its abbreviation has the tag and the list of attributes. */
static inline const uint8_t *abbreviation(const struct dwarf_unit *unit, unsigned number)
{
    const uint8_t *at = unit->abbreviations;
    while (take_leb128(&at, false) != number) {
        take_leb128(&at, false), at++;
        for (unsigned form = 1; form;) {
            take_leb128(&at, false);
            if ((form = take_leb128(&at, false)) == 0x21)
                take_leb128(&at, true);
        }
    }
    return at;
}

static inline struct dwarf_entry dwarf_entry_at(const struct dwarf_unit *unit, const uint8_t *at)
{
    struct dwarf_entry entry;
    memset(&entry, 0, sizeof entry);
    unsigned number = take_leb128(&at, false);
    const uint8_t *list = number ? abbreviation(unit, number) : NULL;
    if (list)
        entry.tag = take_leb128(&list, false), entry.has_children = *list++;
    for (unsigned name; list && (name = take_leb128(&list, false));) {
        unsigned form = take_leb128(&list, false); /* with 0x21, the value is in the list itself */
        unsigned value = form == 0x21 ? take_leb128(&list, true) : take_attribute(&at, form);
        bool is_expression = form == 0x18;
        if (name == 0x02 && is_expression)
            entry.location = (const uint8_t *)value;
        entry.name = name == 0x03 ? (const char *)value : entry.name;
        entry.byte_size = name == 0x0b ? value : entry.byte_size;
        entry.low_pc = name == 0x11 ? value : entry.low_pc;
        entry.code_size = name == 0x12 ? value : entry.code_size;
        entry.count = name == 0x2f && !is_expression ? value + 1 : entry.count;
        entry.encoding = name == 0x3e ? value : entry.encoding;
        entry.type = name == 0x49 && form == 0x13 ? value : entry.type;
    }
    entry.next = at;
    return entry;
}

/* The type behind any typedef and const. Its byte_size is 0 if only the running program knows. */
static inline struct dwarf_entry dwarf_type_of(const struct dwarf_unit *unit,
                                               struct dwarf_entry entry)
{
    while (entry.type && !entry.byte_size && entry.tag != TAG_ARRAY)
        entry = dwarf_entry_at(unit, unit->start + entry.type);
    if (entry.tag == TAG_ARRAY) {
        unsigned size =
            dwarf_type_of(unit, dwarf_entry_at(unit, unit->start + entry.type)).byte_size;
        for (struct dwarf_entry length = dwarf_entry_at(unit, entry.next); length.tag;
             length = dwarf_entry_at(unit, length.next))
            size *= length.count;
        entry.byte_size = size;
    }
    return entry;
}

struct variable_search {
    unsigned pc, ebp; /* of a call that is running */
    /* Is given each variable. ADDRESS is 0 if it has no fixed place or size in the frame. */
    void (*visit)(struct variable_search *, const struct dwarf_entry *variable,
                  const struct dwarf_entry *type, unsigned address);
    bool has_found_function, has_missed_variable;
    unsigned next_argument; /* where the caller would have pushed the next parameter */
    bool has_missed_argument;
};

static inline void dwarf_visit_variable(const struct dwarf_unit *unit, struct dwarf_entry variable,
                                        struct variable_search *search)
{
    const uint8_t *at = variable.location + 2;
    uint8_t length = variable.location[0], operation = variable.location[1];
    /* 0x75 counts from ebp, and 0x91 from the first argument, which main has at no fixed place.
     * With other operations, the variable is static or in a register. */
    if (operation != 0x75 && operation != 0x91)
        return;
    unsigned address = search->ebp + take_leb128(&at, true) + (operation == 0x91 ? 8 : 0);
    struct dwarf_entry type = dwarf_type_of(unit, variable);
    bool is_fixed = at == variable.location + 1 + length && type.byte_size &&
                    (operation == 0x75 || strcmp(name_at(search->pc), "main") != 0);
    search->visit(search, &variable, &type, is_fixed ? address : 0);
}

/* Reads the list of entries at AT and their children, and gives the address after them. */
static inline const uint8_t *dwarf_visit_list(const struct dwarf_unit *unit, const uint8_t *at,
                                              bool is_running, struct variable_search *search)
{
    while (at < unit->end) {
        struct dwarf_entry entry = dwarf_entry_at(unit, at);
        at = entry.next;
        if (!entry.tag)
            break;
        bool is_variable = entry.tag == TAG_PARAMETER || entry.tag == TAG_VARIABLE;
        if (is_running && is_variable && entry.name && entry.location)
            dwarf_visit_variable(unit, entry, search);
        bool is_the_function =
            entry.tag == TAG_FUNCTION && search->pc - entry.low_pc < entry.code_size;
        search->has_found_function |= is_the_function;
        if (entry.has_children)
            at = dwarf_visit_list(
                unit, at, is_the_function || (is_running && entry.tag == TAG_BLOCK), search);
    }
    return at;
}

static inline void search_variables(struct variable_search *search)
{
    struct section info = own_section(".debug_info");
    struct dwarf_unit unit = {NULL, info.start, NULL};
    while (unit.end < info.start + info.size && !search->has_found_function) {
        unit.start = unit.end;
        unit.end = unit.start + 4 + word_at(ADDRESS(unit.start));
        bool is_version_5 = unit.start[4] == 5;
        unit.abbreviations = own_section(".debug_abbrev").start +
                             word_at(ADDRESS(unit.start) + (is_version_5 ? 8 : 6));
        dwarf_visit_list(&unit, unit.start + (is_version_5 ? 12 : 11), false, search);
    }
}
