/* The break is the end of the data segment. Moving it is the oldest way to get memory. */
#include <cutaway/faults.h>
#include <cutaway/regions.h>

static char *start;

static void move_break(int bytes)
{
    require(sbrk(bytes) != (void *)-1, "sbrk");
    unsigned asked = (char *)sbrk(0) - start;
    unsigned mapped_end = region_at(ADDRESS(sbrk(0)) - 1).end;
    unsigned pages = (mapped_end - ADDRESS(start)) / getpagesize();
    printf("  sbrk(%5d)   0x%08x   %5u   0x%08x   %u ", bytes, ADDRESS(sbrk(0)), asked, mapped_end,
           pages);
    while (pages--)
        printf("[page]");
    printf("\n");
}

int main(void)
{
    int page = getpagesize();
    sbrk(-ADDRESS(sbrk(0)) % page); /* start at a page boundary, if the break is not at one */
    start = sbrk(0);

    heading("The break moves by bytes, but the kernel gives whole pages");
    printf("The break starts at 0x%08x, just above the globals. A page is %d bytes.\n",
           ADDRESS(start), page);
    printf("  call          break        bytes   mapped to    pages\n");
    move_break(100);
    move_break(100);
    move_break(page);
    move_break(page);

    heading("Beyond the break");
    char *the_break = sbrk(0);
    char *next_page = (char *)region_at(ADDRESS(the_break) - 1).end;
    printf("the_break is 0x%08x, and next_page is 0x%08x.\n", ADDRESS(the_break),
           ADDRESS(next_page));
    ATTEMPT(the_break[-1] = 1);
    ATTEMPT(the_break[0] = 1);
    ATTEMPT(next_page[-1] = 1);
    ATTEMPT(next_page[0] = 1);
    printf("In principle, the program's memory ends at the break. But the CPU protects only\n"
           "whole pages, so nothing notices a write to the next %d bytes.\n",
           next_page - the_break);

    heading("Lowering the break returns pages to the kernel");
    move_break(-2 * page);
    ATTEMPT(the_break[-1] = 1);
    return 0;
}
