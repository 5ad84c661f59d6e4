/* Which bytes have never been set. Copying them is no mistake, so they are followed: a load notes
 * them in a carrier, and the store that the value reaches takes them from there. */
#include <string.h>

#include "lib/check/check.h"

#define ORIGINS 1024
#define IS_COPY 0x10 /* beside the four bits of a word; a new frame or block does not have it */

/* A carrier for each general register that a value may be loaded into, and these two. */
enum {
    X87 = 8,
    RESULT,
    CARRIERS
};

static PER_THREAD struct carrier {
    uint32_t unset; /* a bit for each byte */
    bool is_whole;
    struct origin origin; /* with no address, if a function has returned nothing */
} carriers[CARRIERS];

EXPORTED PER_THREAD bool __check_x87_is_unset;

/* Where each copy came from, as long as no other copy has taken its place here. The addresses are
 * inverted, so that the search for leaks does not take them for the program's pointers. */
static struct {
    uint32_t copy;
    struct origin origin;
} origins[ORIGINS];

static uint8_t *bits_of(uint32_t address)
{
    return (uint8_t *)(UNSET_BITS + address / 4);
}

static void set_bit(uint32_t address, bool value)
{
    uint8_t bit = 1 << address % 4, *bits = bits_of(address);
    if (value != !!(*bits & bit))                        /* reading alone takes no RAM */
        __atomic_fetch_xor(bits, bit, __ATOMIC_RELAXED); /* another thread may own the next byte */
}

static void set_bits(uint32_t start, uint32_t end, bool value)
{
    for (; start < end && start % 4; start++)
        set_bit(start, value);
    for (; end > start && end % 4; end--)
        set_bit(end - 1, value);
    if (value)
        memset(bits_of(start), 0xF, (end - start) / 4);
    for (uint8_t *bits = bits_of(start); !value && bits < bits_of(end); bits++)
        if (*bits)
            *bits = 0;
}

void unset_fill(uint32_t start, size_t size)
{
    size = size < MOST_UNSET ? size : MOST_UNSET;
    memset((void *)start, UNSET_BYTE, size);
    set_bits(start, start + size, true);
}

void unset_clear(const void *start, size_t size)
{
    if ((uint32_t)start < STACK_TOP && size <= STACK_TOP - (uint32_t)start)
        set_bits((uint32_t)start, (uint32_t)start + size, false);
}

/* As unset_clear, for many pages at once. */
void unset_forget(uint32_t start, uint32_t end)
{
    clear_table(bits_of(start), bits_of(end));
}

/* A library may have written this byte's word. Then some of it no longer holds the pattern. */
bool is_unset(const void *byte)
{
    uint32_t address = (uint32_t)byte, bits = address < STACK_TOP ? *bits_of(address) & 0xF : 0;
    if (!(bits >> address % 4 & 1))
        return false;
    for (const uint8_t *each = (const uint8_t *)(address & ~3u); bits; each++, bits >>= 1)
        if (bits & 1 && *each != UNSET_BYTE)
            return false;
    return true;
}

void unset_clear_run(uint32_t start, size_t most)
{
    size_t size = 0;
    while (size < most && is_unset((void *)(start + size)) &&
           usable_bytes((void *)(start + size), 1))
        size++;
    set_bits(start, start + size, false);
}

static struct origin origin_of(uint32_t address)
{
    if (*bits_of(address) & IS_COPY && origins[address / 4 % ORIGINS].copy == ~address)
        return origins[address / 4 % ORIGINS].origin;
    return (struct origin){~address, entry_frame->return_address - 1,
                           (uint32_t)entry_frame->saved_ebp};
}

/* Is called before the bytes themselves are copied. */
void unset_copy(void *to, const void *from, size_t size)
{
    uint32_t source = (uint32_t)from, target = (uint32_t)to;
    if (source >= STACK_TOP - size || target >= STACK_TOP - size || size >= STACK_TOP)
        return;
    bool is_backward = target > source, is_in_step = (target - source) % 4 == 0;
    for (size_t done = 0; done < size; done++) {
        size_t at = is_backward ? size - 1 - done : done;
        bool starts_word = (source + at + is_backward) % 4 == 0 && size - done >= 4;
        if (is_in_step && starts_word) {
            if (*bits_of(target + at) != *bits_of(source + at))
                *bits_of(target + at) = *bits_of(source + at);
            done += 3;
        } else {
            set_bit(target + at, is_unset((const char *)from + at));
        }
    }
}

static uint32_t unset_among(const uint8_t *start, size_t size)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= is_unset(start + i) << i;
    return bits;
}

static _Noreturn void refuse_use(uint32_t address, size_t size, struct origin origin)
{
    mistake.address = address;
    mistake.size = size;
    mistake.origin = (struct origin){~origin.address, origin.pc, origin.ebp};
    if (!mistake.origin.address)
        stop(NO_RESULT, "uninitialised", "used the result of a function that returned nothing");
    stop(UNSET_VALUE, "uninitialised", "used a value that was never set");
}

/* A value of which only some bytes are set may be a union or hold bit-fields, and so passes. */
void need_set(const void *start, size_t size)
{
    if (unset_among(start, size) == (1u << size) - 1)
        refuse_use((uint32_t)start, size, origin_of((uint32_t)start));
}

/* The instrumented code calls these only where it has seen UNSET_BYTE. */

HOOK void __check_use(const void *start, size_t size)
{
    ENTER();
    mistake.function = NULL;
    need_set(start, size);
}

HOOK void __check_load(const void *start, size_t size, unsigned carrier)
{
    ENTER();
    uint32_t unset = unset_among(start, size);
    carriers[carrier] =
        (struct carrier){unset, unset == (1u << size) - 1, origin_of((uint32_t)start)};
    if (carrier == X87)
        __check_x87_is_unset = carriers[X87].is_whole;
}

/* Empties the carriers that have a bit in SOURCES, and gives what one of them held. */
static struct carrier take(uint32_t sources)
{
    struct carrier found = {0};
    for (unsigned i = 0; i < CARRIERS; i++) {
        if (sources >> i & 1 && carriers[i].unset) {
            found = carriers[i];
            carriers[i].unset = 0;
        }
    }
    __check_x87_is_unset &= !(sources >> X87 & 1);
    return found;
}

HOOK void __check_store(uint8_t *start, size_t size, uint32_t sources)
{
    struct carrier value = take(sources);
    for (size_t i = 0; i < size; i++) {
        bool is_copy = value.unset && (value.is_whole || value.unset >> i & 1);
        if (is_copy)
            start[i] = UNSET_BYTE; /* a conversion may have changed it */
        set_bit((uint32_t)start + i, is_copy);
    }
    if (value.unset) {
        *bits_of((uint32_t)start) |= IS_COPY;
        origins[(uint32_t)start / 4 % ORIGINS].copy = ~(uint32_t)start;
        origins[(uint32_t)start / 4 % ORIGINS].origin = value.origin;
    }
}

HOOK void __check_return(uint32_t sources)
{
    carriers[RESULT] = take(sources);
}

HOOK void __check_use_result(uint32_t sources)
{
    ENTER();
    mistake.function = NULL;
    struct carrier value = take(sources);
    if (value.unset && value.is_whole)
        refuse_use(0, 0, value.origin);
}

/* A call of this is put before the closing brace of each function that gcc has warned of. */
static PER_THREAD struct origin closing_brace;

EXPORTED void __check_no_result(void)
{
    ENTER();
    closing_brace = (struct origin){~0u, entry_frame->return_address - 1, 0};
}

/* Such a function calls this as it returns, with the address of its saved eax. */
HOOK void __check_return_nothing(uint32_t *eax)
{
    uint16_t status;
    if (!closing_brace.pc)
        return;
    __asm__ volatile("fnstsw %0" : "=m"(status));
    bool is_float = status >> 11 & 7;
    carriers[is_float ? X87 : RESULT] = (struct carrier){0xF, true, closing_brace};
    __check_x87_is_unset = is_float;
    *eax = UNSET_BYTE * 0x01010101u;
    closing_brace.pc = 0;
}
