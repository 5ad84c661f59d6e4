/* Segments (Intel SDM 3A, 3.4). All span the whole 4 GB, so paging alone protects memory; they
 * remain to tell ring 0 from ring 3, and to give glibc its thread-local storage through gs. */
#pragma once

#include <asm/ldt.h>

#include "lib/base.h"

/* The same selectors as Linux's. */
#define KERNEL_CODE 0x60
#define KERNEL_DATA 0x68
#define USER_CODE 0x73
#define USER_DATA 0x7B

#define TLS_FIRST_ENTRY 6
#define TLS_ENTRIES 3

struct tls_segments {
    uint64_t descriptors[TLS_ENTRIES];
};

void segments_init(void);

/* Names the stack that the CPU switches to when a program traps. */
void segments_set_kernel_stack(void *top);

void segments_set_tls(const struct tls_segments *tls);

/* The descriptor that a set_thread_area request asks for; 0 clears the entry. */
uint64_t segment_for_tls(const struct user_desc *request);

/* Where the first thread-local segment starts, which is the one that glibc uses; or 0. */
uint32_t segment_tls_base(const struct tls_segments *tls);

/* Says whether ring 3 can have SELECTOR in ds, es, fs or gs; or, AS_STACK, in ss. */
bool segment_is_loadable(uint16_t selector, bool as_stack);
