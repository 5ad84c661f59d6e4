/* Copy-on-write. Several private pages may use one frame, as long as all of them are read-only.
 * The first write to such a page faults, and only then is the frame copied. */
#pragma once

#include "mm/page.h"

/* The protection for a page of REGION that uses FRAME. */
int cow_protection(const struct region *region, paddr_t frame);

/* For fork: makes CHILD use the frames that PARENT has from START to END, which lie in REGION.
 * False if memory runs out. */
bool cow_share_pages(struct address_space *parent, struct address_space *child,
                     const struct region *region, vaddr_t start, vaddr_t end);

/* For a write: gives a PAGE of a private REGION a frame that nobody else uses. */
enum fault_outcome cow_unshare_page(struct address_space *space, const struct region *region,
                                    vaddr_t page);
