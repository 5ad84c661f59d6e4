/* The auxiliary vector is a list of (type, value) pairs, in the order that Linux gives them. */
#include <linux/auxvec.h>
#include <linux/elf.h>

#include "kernel/cpu/features.h"
#include "kernel/lifecycle/exec.h"

#define SMALLEST_SIGNAL_STACK 1440

void auxiliary_vector_append(struct buffer *table, const struct image *image, vaddr_t path,
                             vaddr_t platform, vaddr_t random)
{
    const uint32_t vector[][2] = {
        {AT_MINSIGSTKSZ, SMALLEST_SIGNAL_STACK},
        {AT_HWCAP, cpu_features()},
        {AT_PAGESZ, PAGE_SIZE},
        {AT_CLKTCK, 100},
        {AT_PHDR, image->program.program_headers},
        {AT_PHENT, sizeof(Elf32_Phdr)},
        {AT_PHNUM, image->program.header_count},
        {AT_BASE, image->interpreter.bias},
        {AT_FLAGS, 0},
        {AT_ENTRY, image->program.entry},
        {AT_UID, USER_ID},
        {AT_EUID, USER_ID},
        {AT_GID, USER_ID},
        {AT_EGID, USER_ID},
        {AT_SECURE, 0},
        {AT_RANDOM, random},
        {AT_HWCAP2, 0},
        {AT_EXECFN, path},
        {AT_PLATFORM, platform},
        {AT_NULL, 0},
    };
    buffer_append(table, vector, sizeof vector);
}
