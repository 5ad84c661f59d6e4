/* What a program finds on its stack (i386 System V ABI, "Process Initialization"), byte for byte
 * as Linux lays it out, so that locals have the same addresses on both:
 *
 *   0xC0000000   a null word
 *                the program's path; the environment's strings; the arguments' strings
 *                the platform's name; 16 random bytes
 *                the auxiliary vector: pairs of (type, value) for ld.so and glibc
 *                NULL, envp[..], NULL, argv[..]
 *          esp   argc
 */
#include <linux/auxvec.h>

#include "kernel/cpu/x86.h"
#include "kernel/devices/random.h"
#include "kernel/process/exec.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/user_copy.h"

#define SPARE_STACK (128 * KB)
#define SMALLEST_SIGNAL_STACK 1440

struct builder {
    struct address_space *space;
    vaddr_t esp;
    bool failed;
};

static vaddr_t push(struct builder *stack, const void *bytes, size_t size)
{
    stack->esp -= size;
    stack->failed |= space_write(stack->space, stack->esp, bytes, size) != FAULT_RESOLVED;
    return stack->esp;
}

static void append_word(struct buffer *table, uint32_t word)
{
    buffer_append(table, &word, sizeof word);
}

/* Appends pointers to the COUNT strings from *OFFSET on, and a null one. */
static void append_pointers(struct buffer *table, const struct arguments *arguments,
                            vaddr_t strings, size_t *offset, unsigned count)
{
    for (; count--; *offset += strlen(arguments->strings.bytes + *offset) + 1)
        append_word(table, strings + *offset);
    append_word(table, 0);
}

static void append_auxiliary_vector(struct buffer *table, const struct image *image, vaddr_t path,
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

static int make_region(const struct image *image, size_t strings_size)
{
    uint32_t needed = page_round_up(strings_size);
    uint32_t size =
        MAX(needed, MIN(needed + SPARE_STACK, page_round_down(image->space->stack_limit)));
    struct region stack = {
        .start = STACK_TOP - size,
        .end = STACK_TOP,
        .protection =
            PROT_READ | PROT_WRITE | (image->program.wants_executable_stack ? PROT_EXEC : 0),
        .flags = REGION_GROWS_DOWN | REGION_CHARGED,
        .kind = KIND_STACK,
    };
    if (!range_is_free(image->space, stack.start, stack.end))
        return -ENOMEM;
    return region_add(image->space, &stack);
}

int initial_stack_build(struct image *image, const char *path, const struct arguments *arguments)
{
    struct builder stack = {image->space, STACK_TOP - 4, false};
    int error = make_region(image, 4 + strlen(path) + 1 + arguments->strings.size);
    if (error)
        return error;

    char random[16];
    random_fill(random, sizeof random);
    vaddr_t path_address = push(&stack, path, strlen(path) + 1);
    vaddr_t strings = push(&stack, arguments->strings.bytes, arguments->strings.size);
    stack.esp &= ~15u;
    vaddr_t platform = push(&stack, "i686", sizeof "i686");
    vaddr_t random_address = push(&stack, random, sizeof random);

    struct buffer table = buffer_empty();
    size_t offset = 0;
    append_word(&table, arguments->argument_count);
    append_pointers(&table, arguments, strings, &offset, arguments->argument_count);
    image->start.arguments_start = strings;
    image->start.environment_start = strings + offset;
    append_pointers(&table, arguments, strings, &offset, arguments->environment_count);
    image->start.environment_end = strings + offset;
    size_t vector_offset = table.size;
    append_auxiliary_vector(&table, image, path_address, platform, random_address);

    stack.esp -= (stack.esp - table.size) % 16;
    image->start.stack_pointer = push(&stack, table.bytes, table.size);
    image->start.auxiliary_vector = image->start.stack_pointer + vector_offset;
    stack.failed |= table.failed;
    buffer_clear(&table);
    return stack.failed ? -ENOMEM : 0;
}
