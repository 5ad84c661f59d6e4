#include "kernel/cpu/segments.h"

#include "kernel/cpu/x86.h"
#include "lib/string.h"

#define TASK_STATE 0x80

/* Descriptor bits 40 to 55. */
#define WRITABLE 0x0002
#define EXPANDS_DOWN 0x0004
#define EXECUTABLE 0x0008
#define TYPE_TASK_STATE 0x0009
#define CODE_OR_DATA 0x0010
#define RING_3 0x0060
#define PRESENT 0x0080
#define WIDE_32 0x4000
#define LIMIT_IN_PAGES 0x8000

static uint64_t gdt[TASK_STATE / 8 + 1];

/* Of the task state segment (SDM 3A, 8.2.1), only the ring 0 stack matters here. */
static struct {
    uint32_t link, esp0, ss0, unused[22];
    uint16_t trap, port_map_offset;
} task_state;

static uint64_t descriptor(uint32_t base, uint32_t limit, uint32_t flags)
{
    uint32_t low = base << 16 | (limit & 0xFFFF);
    uint32_t high =
        (base & 0xFF000000) | (limit & 0xF0000) | (flags | PRESENT) << 8 | (base >> 16 & 0xFF);
    return (uint64_t)high << 32 | low;
}

static uint64_t flat(uint32_t flags)
{
    return descriptor(0, 0xFFFFF, CODE_OR_DATA | WRITABLE | WIDE_32 | LIMIT_IN_PAGES | flags);
}

void segments_init(void)
{
    gdt[KERNEL_CODE / 8] = flat(EXECUTABLE);
    gdt[KERNEL_DATA / 8] = flat(0);
    gdt[USER_CODE / 8] = flat(EXECUTABLE | RING_3);
    gdt[USER_DATA / 8] = flat(RING_3);
    gdt[TASK_STATE / 8] = descriptor((uint32_t)&task_state, sizeof task_state - 1, TYPE_TASK_STATE);
    task_state.ss0 = KERNEL_DATA;
    task_state.port_map_offset = sizeof task_state; /* no map: every port is forbidden */

    struct table_pointer pointer = {sizeof gdt - 1, gdt};
    __asm__ volatile("lgdt %0; ljmp %1, $1f; 1:"
                     "mov %2, %%ds; mov %2, %%es; mov %2, %%ss; mov %2, %%fs; mov %2, %%gs;"
                     "ltr %w3"
                     :
                     : "m"(pointer), "i"(KERNEL_CODE), "r"(KERNEL_DATA), "r"(TASK_STATE)
                     : "memory");
}

void segments_set_kernel_stack(void *top)
{
    task_state.esp0 = (uint32_t)top;
}

void segments_set_tls(const struct tls_segments *tls)
{
    /* The program's fs and gs are safe in its trap frame. Left here, naming a segment that has
     * gone, they would fault on the way back from an interrupt of the kernel. */
    __asm__ volatile("mov %0, %%fs; mov %0, %%gs" : : "r"(0));
    memcpy(&gdt[TLS_FIRST_ENTRY], tls, sizeof *tls);
}

uint64_t segment_for_tls(const struct user_desc *request)
{
    if (request->seg_not_present || !request->seg_32bit)
        return 0;
    return descriptor(request->base_addr, request->limit,
                      CODE_OR_DATA | RING_3 | WIDE_32 | (request->read_exec_only ? 0 : WRITABLE) |
                          (request->contents ? EXPANDS_DOWN : 0) |
                          (request->limit_in_pages ? LIMIT_IN_PAGES : 0));
}

uint32_t segment_tls_base(const struct tls_segments *tls)
{
    return (tls->descriptors[0] >> 16 & 0xFFFFFF) | tls->descriptors[0] >> 56 << 24;
}

bool segment_is_loadable(uint16_t selector, bool as_stack)
{
    bool in_local_table = selector & 4;
    if (in_local_table || selector / 8 >= COUNT_OF(gdt))
        return false;
    uint32_t flags = gdt[selector / 8] >> 40;
    if ((flags & (PRESENT | RING_3 | CODE_OR_DATA)) != (PRESENT | RING_3 | CODE_OR_DATA))
        return false;
    return !as_stack || ((selector & 3) == 3 && (flags & (EXECUTABLE | WRITABLE)) == WRITABLE);
}
