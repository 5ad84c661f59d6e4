/* The stages of the assignment stack-growth. */
#include "../stage.h"

#include <regex.h>

#define STACK_TOP KERNEL

/* The lowest address of the stack's region. */
static char *stack_start(void)
{
    char line[200];
    uintptr_t start = 0, end = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        sscanf(line, "%x-%x", &start, &end);
    fclose(maps);
    expect(end == (uintptr_t)STACK_TOP, "the stack now ends at 0x%08x: its top must not move", end);
    return (char *)start;
}

static void expect_growth(char *address, const char *where)
{
    step("the program wrote %s", where);
    expect(!signal_on_write(address), "a write %s raised SIGSEGV, but the stack should grow",
           where);
    char *page = (char *)((uintptr_t)address & -PAGE);
    expect(stack_start() == page, "after a write to %p the stack starts at %p, and not at %p",
           address, stack_start(), page);
}

static void expect_refusal(char *address, const char *where)
{
    char *before = stack_start();
    step("the program wrote %s", where);
    expect(signal_on_write(address) == SIGSEGV, "a write %s succeeded, but should raise SIGSEGV",
           where);
    expect(stack_start() == before, "a write %s was refused, but the stack grew", where);
}

STAGE(one_page, "a write just below the stack extends it")
{
    char *start = stack_start();
    *start = 's';
    expect_growth(start - PAGE, "to the start of the page below the stack");
    expect_growth(start - PAGE - 1, "one byte below the stack");
    expect(*start == 's', "growing the stack wiped what it already held");
}

STAGE(far, "the stack grows by many pages at once, which take no RAM yet")
{
    char *far = stack_start() - MB;
    expect_growth(far + 100, "1 MB below the stack");
    int taken = pages_with_frames(far + PAGE, 32);
    expect_inside(taken == 0, "%d pages that were never used have a frame", taken);
    expect(!signal_on_read(far + PAGE) && is_all(far + PAGE, PAGE, 0),
           "the pages that the write skipped should read as zeros");

    step("a system call wrote below the stack");
    expect(pread(make_file(1), far - PAGE, 1, 0) == 1,
           "a system call could not write below the stack");
}

STAGE(others, "only a region that is a stack grows")
{
    expect_growth(stack_start() - 1, "one byte below the stack");
    expect_refusal(map_zeros(ARENA, 1, READ_WRITE) - 1, "just below an ordinary mapping");
    expect_refusal(KERNEL + PAGE, "above the stack, where there is no region at all");

    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_GROWSDOWN;
    char *low = mmap((char *)0x11000, PAGE, READ_WRITE, flags, -1, 0);
    step("the program wrote below a second stack, which it had made with MAP_GROWSDOWN");
    expect(!signal_on_write(low - 1), "a mapping with MAP_GROWSDOWN did not grow");
    expect_refusal(low - PAGE - 1, "below 0x10000, where a null pointer would point");
}

STAGE(limit, "the stack stops at its limit")
{
    set_limit(RLIMIT_STACK, MB);
    expect_refusal(STACK_TOP - 2 * MB, "far beyond the stack's limit");
    expect_refusal(STACK_TOP - MB - 1, "one byte beyond the stack's limit");
    expect_growth(STACK_TOP - MB, "to the last byte that the stack's limit allows");

    set_limit(RLIMIT_STACK, 16 * MB);
    set_limit(RLIMIT_AS, 8 * MB);
    expect_refusal(STACK_TOP - 12 * MB, "beyond RLIMIT_AS, the limit on all regions together");
}

STAGE(guard_gap, "the stack keeps 1 MB from the mapping below it")
{
    char *mapping = map_zeros(STACK_TOP - 4 * MB, 1, READ_WRITE), *end = mapping + PAGE;
    expect_refusal(end, "to the page just above another mapping");
    expect_refusal(end + MB - 1, "to the last byte of the guard gap");
    expect_growth(end + MB, "to the first byte above the guard gap");
    mprotect(mapping, PAGE, PROT_NONE);
    expect_growth(end, "just above a PROT_NONE mapping, which needs no gap");

    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_GROWSDOWN;
    char *other = mmap(STACK_TOP - 5 * MB, PAGE, READ_WRITE, flags, -1, 0);
    munmap(mapping, PAGE);
    expect_growth(other + 2 * PAGE, "one page above another stack, which needs no gap");
}

static long sum_to(int number)
{
    volatile char locals[200] = {1};
    return number ? sum_to(number - 1) + number * locals[0] : 0;
}

static void recurse_for_ever(volatile char *caller)
{
    volatile char locals[10000];
    locals[0] = *caller;
    if (locals[0])
        recurse_for_ever(locals);
}

STAGE(program, "deep recursion works, and endless recursion is stopped")
{
    step("a function called itself 10,000 times");
    expect(sum_to(10000) == 50005000, "the frames of a deep recursion were damaged");

    step("glibc's regcomp parsed 500 nested parentheses");
    char pattern[1002] = "";
    regex_t compiled;
    memset(memset(pattern, '(', 500) + 500, ')', 501);
    pattern[500] = 'a';
    expect(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) == 0, "regcomp failed");

    step("a function called itself without end");
    expect(signal_from(recurse_for_ever, "x") == SIGSEGV, "endless recursion should raise SIGSEGV");
    int size = STACK_TOP - stack_start();
    expect(size > 7 * MB && size <= 8 * MB, "the stack stopped at %d KB, not at 8 MB", size / 1024);
}
