/* The stages of the assignment brk. */
#include "../stage.h"

#include <malloc.h>
#include <search.h>

/* The system call itself. glibc's brk and sbrk remember the break, and turn results into errors. */
static char *call_brk(const void *requested)
{
    return (char *)syscall(SYS_brk, requested);
}

static char *heap_start(void)
{
    step("the program asked where the break is, with brk(0)");
    char *start = call_brk(NULL);
    expect(start > (char *)0x08048000 && start < UNMAPPED,
           "brk(0) gave %p, but should be refused, and so give the break as it is", start);
    return start;
}

static void move_break(char *start, int offset)
{
    step("the program moved the break to %d bytes from the heap's start", offset);
    char *before = call_brk(NULL), *result = call_brk(start + offset);
    expect(result != before || before == start + offset,
           "brk refused to move the break from %p to %p", before, start + offset);
    expect(result == start + offset, "brk(%p) gave %p, and not the address that was asked for",
           start + offset, result);
    expect(call_brk(NULL) == result,
           "brk(%p) succeeded, but the next call says that the break is %p", result,
           call_brk(NULL));
}

static void expect_refusal(char *requested, const char *what)
{
    step("the program asked for a break %s", what);
    char *before = call_brk(NULL), *result = call_brk(requested);
    expect(result != requested, "brk accepted a break %s", what);
    expect(result == before, "a refused brk gave %p, but should give the old break, %p", result,
           before);
    expect(call_brk(NULL) == before, "a refused brk moved the break");
}

STAGE(grow, "the heap grows by whole pages")
{
    char *start = heap_start();
    move_break(start, 2 * PAGE);
    expect(!signal_on_read(start) && !signal_on_read(start + 2 * PAGE - 1),
           "the break has moved, but the new memory cannot be read: it is in no region");
    expect(is_all(start, 2 * PAGE, 0), "the new memory does not hold zeros");
    expect(!signal_on_write(start), "the new memory cannot be written");
    expect(signal_on_read(start + 2 * PAGE), "the page after the break can be read");

    memset(start, 'h', 2 * PAGE);
    move_break(start, 5 * PAGE);
    expect(is_all(start, 2 * PAGE, 'h'), "growing the heap wiped what it already held");
    expect(!signal_on_write(start + 5 * PAGE - 1), "the heap did not grow a second time");
}

STAGE(bytes, "the break moves by single bytes")
{
    char *start = heap_start();
    move_break(start, 1);
    expect(!signal_on_write(start), "the heap has one byte, but its page is not mapped");
    expect(signal_on_read(start + PAGE), "the heap has one byte, but two pages");
    move_break(start, 100);
    move_break(start, 100);
    expect(*start == 'w', "moving the break within a page wiped that page");
    move_break(start, PAGE + 1);
    expect(*start == 'w', "growing from the middle of a page wiped that page");
    expect(!signal_on_write(start + PAGE),
           "the page that holds the heap's last byte is not mapped");
}

STAGE(lazy, "new pages take no RAM until they are used")
{
    char *start = heap_start();
    move_break(start, 4 * MB);
    int taken = pages_with_frames(start, 16);
    expect_inside(taken == 0, "%d of the first 16 pages have a frame before their first use",
                  taken);
    expect(!signal_on_write(start + 3 * PAGE), "the new memory cannot be written");
    expect_inside(pages_with_frames(start, 16) == 1, "one write should give one page a frame");
}

STAGE(shrink, "the heap gives pages back")
{
    char *start = heap_start();
    move_break(start, 8 * PAGE);
    memset(start, 'h', 8 * PAGE);
    move_break(start, PAGE + 100);
    int kept = pages_with_frames(start + 2 * PAGE, 6);
    expect_inside(kept == 0, "%d frames were not freed when the heap shrank", kept);
    expect(signal_on_read(start + 2 * PAGE), "a page above the new break can still be read");
    expect(!signal_on_read(start + PAGE) && is_all(start, PAGE + 100, 'h'),
           "shrinking took away the page that holds the heap's last bytes");

    move_break(start, PAGE + 50);
    move_break(start, 8 * PAGE);
    expect(is_all(start + 2 * PAGE, 6 * PAGE, 0),
           "pages that came back still hold their old bytes");
    move_break(start, 0);
    expect(signal_on_read(start), "the heap is empty, but its first page can still be read");
}

STAGE(refusals, "an impossible break is refused, and nothing changes")
{
    char *start = heap_start();
    move_break(start, 2 * PAGE);
    memset(start, 'h', 2 * PAGE);
    expect_refusal(start - 1, "below the heap's start");
    expect_refusal(KERNEL + PAGE, "in the kernel's gigabyte");
    expect_refusal((char *)-1, "at 0xffffffff, which rounds up to 0");
    set_limit(RLIMIT_DATA, 2 * MB);
    expect_refusal(start + 4 * MB, "beyond the limit RLIMIT_DATA");
    expect(!signal_on_read(start) && is_all(start, 2 * PAGE, 'h'),
           "a refused brk changed the heap");
    expect(signal_on_read(start + 2 * PAGE), "a refused brk left new pages behind");
}

STAGE(neighbour, "the heap stays a page away from the next mapping")
{
    char *start = heap_start(), *mapping = map_zeros(start + 8 * PAGE, 1, READ_WRITE);
    *mapping = 'm';
    move_break(start, PAGE);
    expect_refusal(mapping + 4 * PAGE, "beyond another mapping, which the heap would replace");
    expect_refusal(mapping - PAGE + 1, "that leaves no free page below the next mapping");
    move_break(start, 7 * PAGE);
    expect(*mapping == 'm', "the mapping above the heap has been wiped");

    munmap(mapping, PAGE);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_GROWSDOWN;
    char *stack = mmap(start + 2 * MB, PAGE, READ_WRITE, flags, -1, 0);
    expect_refusal(stack - MB, "too near to a stack, whose region_floor is 1 MB below its start");
    move_break(start, MB - PAGE);
}

static int compare_words(const void *one, const void *other)
{
    return strcmp(one, other);
}

STAGE(program, "glibc's malloc builds a search tree on your heap")
{
    char *start = heap_start(), *word;
    void *tree = NULL;
    step("malloc grew the heap");
    for (int i = 0; i < 3000; i++) {
        expect(asprintf(&word, "%-200d", i * 7919 % 3000) > 0, "malloc failed");
        expect(word >= start && word < call_brk(NULL),
               "malloc gave %p, outside the heap: brk refused it, so it turned to mmap", word);
        tsearch(word, &tree, compare_words);
    }
    for (int i = 0; i < 3000; i += 100) {
        char wanted[201];
        sprintf(wanted, "%-200d", i);
        expect(tfind(wanted, &tree, compare_words), "the tree has lost a word");
    }
    step("malloc gave the heap back");
    tdestroy(tree, free);
    int largest = call_brk(NULL) - start;
    malloc_trim(0);
    expect(call_brk(NULL) - start < largest, "the heap did not shrink when all had been freed");
}
