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
#include "kernel/devices/random.h"
#include "kernel/lifecycle/exec.h"
#include "lib/string.h"
#include "mm/user_copy.h"

#define SPARE_STACK (128 * KB) /* as on Linux, the region starts this much larger than needed */

struct builder {
    struct address_space *space;
    vaddr_t esp;
    bool failed;
};

/* Pushes SIZE BYTES onto the new stack, and returns their address there. */
static vaddr_t push(struct builder *stack, const void *bytes, size_t size)
{
    stack->esp -= size;
    stack->failed |= space_write(stack->space, stack->esp, bytes, size) != FAULT_RESOLVED;
    return stack->esp;
}

/* Appends one 32-bit WORD. */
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

/* Adds the stack's region, with room for STRINGS_SIZE bytes and more. */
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
        .flags = REGION_GROWS_DOWN,
        .kind = KIND_STACK,
    };
    policy_charge(&stack);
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

    /* The rest is gathered from low addresses to high, and pushed in one piece. */
    struct buffer table = buffer_empty();
    size_t offset = 0;
    append_word(&table, arguments->argument_count);
    append_pointers(&table, arguments, strings, &offset, arguments->argument_count);
    image->start.arguments_start = strings;
    image->start.environment_start = strings + offset;
    append_pointers(&table, arguments, strings, &offset, arguments->environment_count);
    image->start.environment_end = strings + offset;
    size_t vector_offset = table.size;
    auxiliary_vector_append(&table, image, path_address, platform, random_address);

    stack.esp -= (stack.esp - table.size) % 16; /* the ABI wants esp to be a multiple of 16 */
    image->start.stack_pointer = push(&stack, table.bytes, table.size);
    image->start.auxiliary_vector = image->start.stack_pointer + vector_offset;
    stack.failed |= table.failed;
    buffer_clear(&table);
    return stack.failed ? -ENOMEM : 0;
}
