/* The segments that a program has a say in. glibc reaches its thread-local storage (TLS) through
 * a segment in gs, and a signal handler or a debugger can change any segment register. */
#pragma once

#include <asm/ldt.h>

#include "kernel/cpu/segments.h"
#include "kernel/cpu/trap.h"

#define TLS_FIRST_ENTRY 6
#define TLS_ENTRIES 3

struct tls_segments {
    uint64_t descriptors[TLS_ENTRIES];
};

/* Puts a thread's segments into the GDT. */
void segments_set_tls(const struct tls_segments *tls);

/* The descriptor that a set_thread_area request asks for; 0 clears the entry. */
uint64_t segment_for_tls(const struct user_desc *request);

/* Where the first thread-local segment starts, which is the one that glibc uses; or 0. */
uint32_t segment_tls_base(const struct tls_segments *tls);

/* Repairs a frame that a program or debugger has had a say in, so that returning to it can
 * neither fault in the kernel nor gain privilege. */
void trap_frame_sanitise(struct trap_frame *frame);
