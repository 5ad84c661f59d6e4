/* For the calls that change part of a mapping: mprotect, madvise, mlock and mremap. */
#pragma once

#include "mm/mapping.h"

/* Edits the protection or policy of PART, a copy of part of a region, or refuses with an errno. */
typedef int region_editor(struct address_space *space, struct region *part, int argument);

/* Edits all from START to END, splitting and merging as needed. It stops with -ENOMEM at the
 * first hole, and what lies before the hole stays edited, as on Linux. */
int region_edit_range(struct address_space *space, vaddr_t start, vaddr_t end, region_editor *edit,
                      int argument);

/* Says whether every address from START to END is in some region. */
bool range_is_mapped(const struct address_space *space, vaddr_t start, vaddr_t end);

/* The last of the regions that continue REGION. Linux has no kinds, and sees them all as one. */
struct region *region_run_end(const struct region *region);
