/* Recognises the few instructions that an explanation depends on (Intel SDM 2, appendix A). */
#include "kernel/explain/code.h"
#include "kernel/process/process.h"
#include "mm/peek.h"

uint32_t peek_word(vaddr_t address)
{
    uint32_t word;
    return space_peek(current_process->space, &word, address, sizeof word) ? word : 0;
}

uint8_t peek_byte(vaddr_t address)
{
    uint8_t byte;
    return space_peek(current_process->space, &byte, address, sizeof byte) ? byte : 0;
}

/* Moves *ADDRESS past BYTES if they are what lies there. */
static bool skip(vaddr_t *address, const char *bytes)
{
    size_t count = 0;
    while (bytes[count] && peek_byte(*address + count) == (uint8_t)bytes[count])
        count++;
    *address += bytes[count] ? 0 : count;
    return !bytes[count];
}

vaddr_t code_find_prologue(const struct function *function)
{
    vaddr_t at = function->start;
    skip(&at, "\xF3\x0F\x1E\xFB");                         /* endbr32 */
    skip(&at, "\x8D\x4C\x24\x04\x83\xE4\xF0\xFF\x71\xFC"); /* main aligns its stack first */
    vaddr_t prologue = at;
    return skip(&at, "\x55\x89\xE5") || skip(&at, "\x55\x8B\xEC") ? prologue : 0;
}

bool code_keeps_frame_pointer(vaddr_t pc)
{
    struct function function;
    vaddr_t prologue = code_find_function(pc, &function) ? code_find_prologue(&function) : 0;
    return prologue && pc > prologue + 1;
}

bool code_copies_return_address(vaddr_t address)
{
    return skip(&address, "\xFF\x71\xFC\x55"); /* push [ecx-4]; push ebp */
}

bool code_is_executable(vaddr_t address)
{
    const struct region *region = region_containing(current_process->space, address);
    return region && region->protection & PROT_EXEC;
}

/* The length of a `call r/m32` at ADDRESS, or 0 if something else is there. */
static unsigned indirect_call_length(vaddr_t address)
{
    uint8_t modrm = peek_byte(address + 1), mode = modrm >> 6, base = modrm & 7;
    if (peek_byte(address) != 0xFF || (modrm >> 3 & 7) != 2)
        return 0;
    bool has_index = mode != 3 && base == 4;
    if (has_index)
        base = peek_byte(address + 2) & 7;
    unsigned displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    return 2 + has_index + displacement;
}

enum call_kind code_call_before(vaddr_t address)
{
    if (!code_is_executable(address - 1))
        return NO_CALL;
    if (peek_byte(address - 5) == 0xE8 && code_is_executable(address + peek_word(address - 4)))
        return DIRECT_CALL;
    for (unsigned length = 2; length <= 7; length++)
        if (indirect_call_length(address - length) == length)
            return INDIRECT_CALL;
    return NO_CALL;
}

bool code_is_return(vaddr_t address)
{
    return peek_byte(address) == 0xC3 || peek_byte(address) == 0xC2;
}

bool code_is_privileged(vaddr_t address)
{
    skip(&address, "\xF3"); /* prefixes: repeat, and 16 bits */
    skip(&address, "\x66");
    uint8_t first = peek_byte(address), second = peek_byte(address + 1);
    if (first == 0x0F) /* descriptor tables, caches, control and model-specific registers */
        return second <= 0x09 || (second & 0xFC) == 0x20 || (second >= 0x30 && second <= 0x35);
    bool is_port_access = (first & 0xF4) == 0xE4 || (first & 0xFC) == 0x6C;
    return is_port_access || first == 0xF4 || first == 0xFA || first == 0xFB ||
           first == 0xCD; /* hlt, cli, sti, int */
}
