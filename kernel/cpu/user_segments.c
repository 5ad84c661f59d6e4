#include "kernel/cpu/user_segments.h"

#include "kernel/cpu/x86.h"
#include "lib/string.h"

#define SEGMENT_EXPANDS_DOWN 0x0004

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
    return segment_descriptor(request->base_addr, request->limit,
                              SEGMENT_CODE_OR_DATA | SEGMENT_RING_3 | SEGMENT_32_BIT |
                                  (request->read_exec_only ? 0 : SEGMENT_WRITABLE) |
                                  (request->contents ? SEGMENT_EXPANDS_DOWN : 0) |
                                  (request->limit_in_pages ? SEGMENT_LIMIT_IN_PAGES : 0));
}

uint32_t segment_tls_base(const struct tls_segments *tls)
{
    return (tls->descriptors[0] >> 16 & 0xFFFFFF) | tls->descriptors[0] >> 56 << 24;
}

/* Says whether ring 3 can have SELECTOR in ds, es, fs or gs; or, AS_STACK, in ss. */
static bool segment_is_loadable(uint16_t selector, bool as_stack)
{
    bool in_local_table = selector & 4;
    if (in_local_table || selector / 8 >= COUNT_OF(gdt))
        return false;
    uint32_t flags = gdt[selector / 8] >> 40;
    if ((flags & (SEGMENT_PRESENT | SEGMENT_RING_3 | SEGMENT_CODE_OR_DATA)) !=
        (SEGMENT_PRESENT | SEGMENT_RING_3 | SEGMENT_CODE_OR_DATA))
        return false;
    return !as_stack || ((selector & 3) == 3 &&
                         (flags & (SEGMENT_EXECUTABLE | SEGMENT_WRITABLE)) == SEGMENT_WRITABLE);
}

static void sanitise_selector(uint32_t *selector)
{
    *selector = segment_is_loadable(*selector, false) ? (uint16_t)*selector : 0;
}

void trap_frame_sanitise(struct trap_frame *frame)
{
    sanitise_selector(&frame->ds);
    sanitise_selector(&frame->es);
    sanitise_selector(&frame->fs);
    sanitise_selector(&frame->gs);
    frame->ss = segment_is_loadable(frame->ss, true) ? (uint16_t)frame->ss : USER_DATA;
    frame->cs = USER_CODE;
    frame->eflags =
        (frame->eflags & EFLAGS_USER_CHANGEABLE) | EFLAGS_INTERRUPTS | EFLAGS_ALWAYS_SET;
}
