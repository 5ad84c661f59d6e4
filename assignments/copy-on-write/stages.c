/* The stages of the assignment copy-on-write. */
#include "../stage.h"

/* Forks, and is true in the child. The parent writes 'P' at TARGET, unless that is NULL, and waits
 * for the child. It is assembly so that the parent writes nothing else meanwhile: a wrong kernel
 * may let the two share a stack, and the stage could then not say what went wrong. */
__attribute__((always_inline)) static inline bool is_child_after_write(char *target)
{
    int status = 0, result = SYS_fork;
    __asm__ volatile("   int $0x80          \n"
                     "   test %%eax, %%eax  \n"
                     "   jle 2f             \n"
                     "   test %%esi, %%esi  \n"
                     "   jz 1f              \n"
                     "   movb $'P', (%%esi) \n"
                     "1: mov %%eax, %%ebx   \n"
                     "   mov %4, %%eax      \n"
                     "   int $0x80          \n"
                     "2:"
                     : "+a"(result)
                     : "c"(&status), "d"(0), "S"(target), "i"(SYS_waitpid)
                     : "ebx", "cc", "memory");
    expect(result >= 0, "fork failed with %s", strerrorname_np(-result));
    expect_good_end(status);
    return result == 0;
}

#define is_child() is_child_after_write(NULL)

/* Private pages that are full of 'o', for "old". */
static char *old_pages(int count)
{
    return memset(map_zeros(NULL, count, READ_WRITE), 'o', count * PAGE);
}

static void expect_shared(const char *page, uint32_t parents_frame)
{
    expect_inside(frame_of(page) != 0, "fork left out a page: the child has no frame for it");
    expect_inside(
        frame_of(page) == parents_frame,
        "the child has a copy of a page that nobody wrote: frame 0x%08x, while its parent "
        "has 0x%08x",
        frame_of(page), parents_frame);
}

STAGE(read_only, "parent and child share the frames of read-only pages")
{
    char *pages = old_pages(2);
    mprotect(pages, 2 * PAGE, PROT_READ);
    uint32_t first = frame_of(pages), second = frame_of(pages + PAGE);
    step("the program forked, and the child ran and ended");
    if (is_child()) {
        expect_shared(pages, first);
        expect_shared(pages + PAGE, second);
        _exit(0);
    }
    expect(is_all(pages, 2 * PAGE, 'o'),
           "the child's end freed a frame that the parent still uses: fork did not count the child "
           "as a user of it");
}

STAGE(child_writes, "the child's first write gives it a copy")
{
    char *pages = old_pages(2);
    uint32_t first = frame_of(pages), second = frame_of(pages + PAGE);
    step("the child wrote to a page that it shared with its parent");
    if (is_child()) {
        expect_shared(pages, first);
        pages[100] = 'C';
        expect(pages[100] == 'C', "the child's write was lost");
        expect(is_all(pages, 100, 'o') && is_all(pages + 101, PAGE - 101, 'o'),
               "the child's copy does not hold the rest of the page");
        expect_shared(pages + PAGE, second);
        _exit(0);
    }
    expect(pages[100] != 'C', "the parent saw the child's write");
    expect(is_all(pages, 2 * PAGE, 'o'),
           "the parent's pages changed when the child wrote or ended");
}

STAGE(parent_writes, "so does the parent's")
{
    char *pages = old_pages(2);
    uint32_t second = frame_of(pages + PAGE);
    for (int round = 0; round < 3; round++) { /* the timer could let the child run first */
        step("the parent wrote to a page just after fork");
        *pages = 'o'; /* the TLB now has the page as writable */
        if (is_child_after_write(pages)) {
            expect(*pages != 'P', "the child saw the parent's write. Either the parent's entry is "
                                  "still writable, or the TLB still says so, for lack of invlpg");
            expect_shared(pages + PAGE, second);
            _exit(0);
        }
        expect(*pages == 'P', "the parent's write was lost");
    }
}

STAGE(last_user, "the last user of a frame needs no copy")
{
    char *page = old_pages(1);
    uint32_t frame = frame_of(page);
    step("the program forked, and the child ended");
    if (is_child()) {
        expect_shared(page, frame);
        _exit(0);
    }
    step("the parent wrote to a page whose other user had gone");
    *page = 'P';
    expect_inside(frame_of(page) == frame, "a page was copied although nobody else used its frame");
}

/* A page with no frame is right too, since its first use finds the frame in the backing. */
static void expect_still_writable(const char *page, const char *cause)
{
    expect_inside(entry_of(page) == 0 || entry_of(page) & WRITABLE,
                  "%s made a page of a MAP_SHARED mapping read-only, but its region has "
                  "REGION_SHARED and may be written",
                  cause);
}

STAGE(shared_mapping, "a mapping with MAP_SHARED is not copied")
{
    /* Without MAP_NORESERVE, fork would not ask cow_share_pages about this region (mm/policy.c). */
    char *shared = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    char *private = old_pages(1);
    uint32_t frame = frame_of(private);
    *shared = 'o';
    step("the child wrote to a mapping with MAP_SHARED");
    if (is_child()) {
        expect_shared(private, frame);
        expect_still_writable(shared, "fork");
        *shared = 'C';
        _exit(0);
    }
    expect(*shared == 'C', "the parent did not see the child's write to a MAP_SHARED mapping");
    step("the parent wrote to a mapping with MAP_SHARED, also after mprotect");
    expect_still_writable(shared, "fork");
    *shared = 'P';
    mprotect(shared, PAGE, PROT_READ);
    mprotect(shared, PAGE, READ_WRITE);
    expect_still_writable(shared, "cow_protection");
    *shared = 'P';
}

STAGE(mprotect, "mprotect and copy-on-write do not undo each other")
{
    char *pages = old_pages(3), *hidden = pages + PAGE, *read_only = pages + 2 * PAGE;
    uint32_t frame = frame_of(pages);
    mprotect(hidden, PAGE, PROT_NONE);
    mprotect(read_only, PAGE, PROT_READ);
    step("the child used pages whose protection had been changed");
    if (is_child()) {
        expect_shared(pages, frame);
        expect(signal_on_read(hidden), "the child can read a page that has PROT_NONE");
        expect(signal_on_write(read_only), "the child can write to a read-only page");
        mprotect(pages, 3 * PAGE, READ_WRITE);
        expect(*hidden == 'o', "the child did not inherit the contents of a PROT_NONE page");
        *hidden = *read_only = 'C';
        _exit(0);
    }
    expect(signal_on_read(hidden), "after fork, the parent can read a page that has PROT_NONE");
    mprotect(hidden, PAGE, PROT_READ);
    expect(*hidden == 'o' && *read_only == 'o',
           "the parent saw the child's write: mprotect made a shared frame writable");
}

STAGE(no_memory, "a copy for which there is no frame kills a process, not the kernel")
{
    if (ON_LINUX)
        return;
    int count = free_frames() * 2 / 3;
    char *pages = old_pages(count);
    step("a process that uses two thirds of RAM forked");
    pid_t child = start_child();
    if (child == 0) {
        step("the child wrote to more pages than there are free frames");
        for (int page = 0; page < count; page++)
            pages[page * PAGE] = 'C';
        _exit(0);
    }
    int status = wait_for(child);
    expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL,
           "the child should be killed for lack of memory, which FAULT_NO_MEMORY asks for");
    expect(pages[0] == 'o' && pages[(count - 1) * PAGE] == 'o', "the parent saw the child's write");
}

static int compare_numbers(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

/* Each generation sorts one more part of the NUMBERS, and starts two children. */
static void descend(int *numbers, int generation)
{
    int *part = numbers + generation * 1000;
    expect(part[0] > part[999], "a process saw the write of its child or its sibling");
    qsort(part, 1000, sizeof *part, compare_numbers);
    for (int i = 0; generation < 3 && i < 2; i++) {
        pid_t child = start_child();
        if (child == 0) {
            descend(numbers, generation + 1);
            exit(0);
        }
        expect_good_end(wait_for(child));
    }
    for (int each = 0; each <= generation; each++)
        expect(numbers[each * 1000] < numbers[each * 1000 + 999], "a process lost a sorted part");
}

STAGE(program, "four generations share 12 MB in a machine of 32 MB")
{
    int *numbers = memset(malloc(12 * MB), 1, 12 * MB);
    for (int i = 0; i < 4000; i++)
        numbers[i] = -i;
    step("fifteen processes each sorted a part of an array that they had inherited");
    descend(numbers, 0);
    free(numbers);
}
