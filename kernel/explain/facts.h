/* What the kernel knows about the current process, as JSON, for the host's tools to draw. */
#pragma once

#include "kernel/explain/diagnosis.h"

void facts_print_memory(struct sink *sink);
void facts_print_resident(struct sink *sink);

/* The pages that may hold more than zeros: the resident ones, and those that a file would fill. */
void facts_print_nonzero(struct sink *sink);

/* The registers and the top of the stack of the thread that created THREAD, as they were then. */
void facts_print_origin(struct sink *sink, const struct thread *thread);

void facts_print_page_walk(struct sink *sink, vaddr_t address);
void facts_print_backtrace(struct sink *sink, const struct backtrace *backtrace);
void facts_print_crash(struct sink *sink, const struct diagnosis *diagnosis, int signal);
void facts_print_exit(struct sink *sink, bool with_memory);
