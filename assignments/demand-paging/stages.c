/* The stages of the assignment demand-paging. */
#include "../stage.h"

static void expect_untouched(const char *start, int count, const char *what)
{
    int taken = pages_with_frames(start, count);
    expect_inside(taken == 0, "%d pages of %s have a frame before their first use", taken, what);
}

static char *untouched_pages(int count, int protection)
{
    char *pages = map_zeros(NULL, count, protection);
    expect_untouched(pages, count, "a new mapping");
    return pages;
}

static void expect_segv(int signal, int code, const char *what)
{
    expect(signal, "%s succeeded, but should raise SIGSEGV", what);
    expect(signal == SIGSEGV && last_fault.si_code == code, "%s should be refused with %s", what,
           code == SEGV_MAPERR ? "FAULT_UNMAPPED" : "FAULT_FORBIDDEN");
}

STAGE(zero_fill, "a page of a mapping gets its frame at its first write")
{
    char *pages = untouched_pages(8, READ_WRITE), *page = pages + 3 * PAGE;
    step("the program wrote to the middle of a page that had no frame");
    expect(!signal_on_write(page + 100), "the first write to a page was refused");
    expect(page[100] == 'w', "the first write to a page was lost");
    expect(is_all(page, 100, 0) && is_all(page + 101, PAGE - 101, 0),
           "a new page does not hold zeros: the program can read what the frame held before");
    expect_inside(pages_with_frames(pages, 8) == 1, "one write should give one page a frame");
}

STAGE(no_memory, "a page for which there is no frame kills a process, not the kernel")
{
    if (ON_LINUX)
        return;
    char *pages = map_zeros(NULL, 64 * MB / PAGE, READ_WRITE);
    step("a child wrote to more pages than there are free frames");
    pid_t child = start_child();
    if (child == 0) {
        for (int offset = 0; offset < 64 * MB; offset += PAGE)
            pages[offset] = 1;
        _exit(0);
    }
    int status = wait_for(child);
    expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL,
           "the child should be killed for lack of memory, which FAULT_NO_MEMORY asks for");
}

STAGE(refusals, "an access that no region allows raises SIGSEGV")
{
    char *read_only = untouched_pages(2, PROT_READ), *hidden = untouched_pages(1, PROT_NONE);
    char *write_only = untouched_pages(1, PROT_WRITE);
    step("the program read an address that is in no region");
    expect_segv(signal_on_read(UNMAPPED), SEGV_MAPERR, "a read of an address in no region");
    expect_segv(signal_on_write(NULL), SEGV_MAPERR, "a write through a null pointer");
    expect_segv(signal_on_read(KERNEL + MB), SEGV_MAPERR, "a read of the kernel's memory");

    step("the program wrote to a read-only page");
    expect_segv(signal_on_write(read_only), SEGV_ACCERR, "a write to a read-only page");
    expect(!signal_on_read(read_only + PAGE), "a read of a read-only page was refused");
    expect_segv(signal_on_write(read_only + PAGE), SEGV_ACCERR,
                "a write to a read-only page that had been read");
    step("the program read a page that has PROT_NONE");
    expect_segv(signal_on_read(hidden), SEGV_ACCERR, "a read of a PROT_NONE page");
    expect(!signal_on_read(write_only), "a page with PROT_WRITE alone should be readable too");
}

STAGE(zero_frame, "pages that are only read share one frame of zeros")
{
    char *pages = untouched_pages(3, READ_WRITE);
    step("the program read two pages that had no frame");
    expect(is_all(pages, 2 * PAGE, 0), "a new page does not hold zeros");
    expect_inside(frame_of(pages) == frame_of(pages + PAGE),
                  "two pages that were only read have a frame each, instead of sharing zero_frame");
    step("the program wrote to a page that used the frame of zeros");
    expect(!signal_on_write(pages), "a write to a page that had been read was refused");
    expect(*pages == 'w', "a write to a page that had been read was lost");
    expect(pages[PAGE] == 0 && pages[2 * PAGE] == 0, "a write to one page changed another page");
    step("the program unmapped pages that used the frame of zeros");
    munmap(pages, 3 * PAGE);
}

STAGE(files, "a page of a mapped file comes from that file")
{
    int file = make_file(2);
    char *private = mmap(NULL, 3 * PAGE, READ_WRITE, MAP_PRIVATE, file, 0);
    char *shared = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, file, PAGE);
    expect_untouched(private, 2, "a mapped file");
    step("the program read a mapped file");
    expect(private[0] == 'a' && private[PAGE] == 'b' && *shared == 'b',
           "a mapped file does not show the file's bytes");
    expect(signal_on_read(private + 2 * PAGE) == SIGBUS,
           "a read past the end of the file should raise SIGBUS, through FAULT_PAST_END");
    step("the program wrote to pages of a file that it had already read");
    *private = 'P';
    *shared = 'S';
    expect(byte_in_file(file, 0) == 'a', "a write to a private mapping changed the file");
    expect(byte_in_file(file, PAGE) == 'S', "a write to a shared mapping did not reach the file");
}

STAGE(everywhere, "the program's own .bss, heap and stack are lazy too")
{
    static char zeros[20 * PAGE];
    char *heap = sbrk(20 * PAGE), *deep = KERNEL - MB;
    expect_untouched(zeros + 2 * PAGE, 16, ".bss");
    expect_untouched(heap + 2 * PAGE, 16, "the heap");
    expect_untouched(KERNEL - 30 * PAGE, 16, "the stack");
    step("the program wrote to .bss, to the heap, and below the stack");
    zeros[5 * PAGE] = heap[5 * PAGE] = 1;
    expect(!signal_on_write(deep),
           "a write below the stack was refused, but the stack should grow");
    expect(signal_on_write((char *)stage_everywhere), "the program could write to its own code");
}

STAGE(fork, "after fork, a write fault gives the writer a copy")
{
    char *page = untouched_pages(1, READ_WRITE);
    *page = 'o';
    uint32_t frame = frame_of(page);
    step("the child wrote to a page that it shared with its parent");
    pid_t child = start_child();
    if (child == 0) {
        expect_inside(frame_of(page) == frame, "fork still copies every page");
        page[1] = 'C';
        expect(*page == 'o', "the child's page lost its contents when the child wrote to it");
        _exit(0);
    }
    expect_good_end(wait_for(child));
    expect(page[1] != 'C', "the parent saw the child's write");
}

STAGE(program, "a sparse table of 100 MB works in a machine of 32 MB")
{
    int *rows[5], found = 0, length = 20 * MB / sizeof(int);
    step("calloc made five rows of 20 MB");
    for (int row = 0; row < 5; row++)
        expect((rows[row] = calloc(length, sizeof(int))), "calloc failed: RAM is used too early");
    step("the program wrote to a few pages of the table, and read many");
    for (int i = 0; i < 100; i++)
        rows[i % 5][i * 40960] = 1;
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < length; i += 2048)
            found += rows[row][i];
    for (int row = 0; row < 5; row++)
        free(rows[row]);
    expect(found == 100, "the table holds %d ones, not 100", found);
}
