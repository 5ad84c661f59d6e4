/* The stages of the assignment page-walk. */
#include "../stage.h"

#include <sys/utsname.h>

#define SPAN (4 * MB) /* the addresses that one table covers */

#define table_of(address) (walk_to(address).directory_entry)

/* Two system calls: one in which the kernel writes to ADDRESS, and one in which it reads. */
static ssize_t kernel_writes(int file, void *address, size_t size)
{
    return pread(file, address, size, 0);
}

static ssize_t kernel_reads(int file, const void *address, size_t size)
{
    return pwrite(file, address, size, 0);
}

STAGE(make_tables, "a table is made when its first page is used")
{
    char *start = map_zeros(ARENA, 3 * SPAN / PAGE, READ_WRITE), *page = start + SPAN + 5 * PAGE;
    expect_inside(table_of(page) == 0, "4 MB of addresses that were never used have a table");
    step("the program wrote to an address that had no table");
    int before = free_frames();
    *page = 'a';
    int used = before - free_frames();
    expect_inside(used == 2, "the write took %d frames, but needs two: a table and a page", used);
    expect_inside(!table_of(start) && !table_of(start + 2 * SPAN), "a neighbour got a table too");
    expect_inside(pages_with_frames(start + SPAN, 16) == 1, "the new table is not empty");

    step("the program wrote to the first and the last page of that table");
    uint32_t table = table_of(page) & -PAGE;
    start[SPAN] = 'b';
    start[2 * SPAN - 1] = 'c';
    expect_inside((table_of(page) & -PAGE) == table, "a table that existed was replaced");
    expect(*page == 'a' && start[SPAN] == 'b', "a write was lost");
}

STAGE(no_memory, "a table for which there is no frame kills a process, not the kernel")
{
    if (ON_LINUX)
        return;
    pid_t child = start_child();
    if (child == 0) {
        char *sparse = map_zeros(ARENA, 400 * (SPAN / PAGE), PROT_READ);
        int count = free_frames() - 200;
        char *filler = map_zeros(NULL, count, READ_WRITE);
        for (int page = 0; page < count; page++)
            filler[page * PAGE] = 1;
        step("a child needed more tables than there were free frames");
        for (int i = 0; i < 400; i++)
            read_byte(sparse + i * SPAN);
        expect(false, "a child used 400 new tables, although only 200 frames were free");
    }
    int status = wait_for(child);
    expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL,
           "the child should be killed for lack of memory");
}

STAGE(free_tables, "a table is freed when no region needs it")
{
    char *start = map_zeros(ARENA, 10 * SPAN / PAGE, READ_WRITE);
    for (int i = 0; i < 10; i++)
        start[i * SPAN] = 'a';
    step("the program unmapped all that nine tables cover");
    int before = free_frames();
    munmap(start, 9 * SPAN);
    int kept = 2 * 9 - (free_frames() - before);
    expect_inside(kept <= 0, "%d frames were not freed: the tables of the unmapped pages", kept);
    expect_inside(!(table_of(start) & PRESENT), "the directory still leads to a freed table");
    expect(start[9 * SPAN] == 'a', "a page outside the unmapped range was lost");

    step("the program mapped and used the same addresses again");
    expect(*map_zeros(start, 1, READ_WRITE) == 0, "a new page does not hold zeros");
}

STAGE(protection, "a system call may do only what the program may")
{
    int file = make_file(1);
    char *page = map_zeros(ARENA, 1, READ_WRITE);
    *page = 'o';
    mprotect(page, PAGE, PROT_READ);
    expect_error(kernel_writes(file, page, 1), EFAULT,
                 "a system call that writes to a read-only page");
    expect(*page == 'o', "a refused system call changed a read-only page");
    expect(kernel_reads(file, page, 1) == 1, "a system call could not read a read-only page");
    mprotect(page, PAGE, PROT_NONE);
    expect_error(kernel_reads(file, page, 1), EFAULT, "a system call that reads a PROT_NONE page");
    expect_error(kernel_reads(file, UNMAPPED, 1), EFAULT,
                 "a system call that reads where no table is");
    expect_error(open(KERNEL + 0x38001000, O_RDONLY), EFAULT,
                 "a system call that reads the kernel's own heap");
    expect_error(uname((void *)(KERNEL - 8)), EFAULT, "a system call that writes past 0xc0000000");
}

STAGE(two_pages, "a buffer may lie in two pages, whose frames are far apart")
{
    struct utsname whole;
    char *pages = map_zeros(ARENA, 3, READ_WRITE), *across = pages + PAGE - 100;
    pages[PAGE] = pages[2 * PAGE] = pages[0] = 0;
    uname(&whole);
    step("a system call wrote across the end of a page");
    expect(uname((void *)across) == 0, "a system call could not write across the end of a page");
    expect(memcmp(across, &whole, sizeof whole) == 0,
           "what a system call wrote across the end of a page did not arrive in the next page");

    step("a system call read across the end of a page");
    struct rlimit64 *limit = (void *)(pages + PAGE - 8), seen = {0};
    *limit = (struct rlimit64){100, 200};
    syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, limit, NULL);
    getrlimit64(RLIMIT_NOFILE, &seen);
    expect(seen.rlim_cur == 100 && seen.rlim_max == 200,
           "a system call that read across the end of a page got the wrong bytes");

    mprotect(pages + PAGE, PAGE, PROT_READ);
    expect_error(uname((void *)across), EFAULT,
                 "a system call whose buffer ends in a read-only page");
}

STAGE(faults, "where the CPU would fault, the kernel resolves the fault")
{
    int file = make_file(1);
    char *pages = map_zeros(ARENA, 3, READ_WRITE);
    step("a system call wrote to a page that had no frame");
    expect(kernel_writes(file, pages, 10) == 10 && *pages == 'a',
           "a system call could not write to a page that had no frame yet");

    step("a system call wrote to a page that used the shared frame of zeros");
    read_byte(pages + PAGE);
    expect(kernel_writes(file, pages + PAGE, 10) == 10 && pages[PAGE] == 'a',
           "a system call could not write to a page that had only been read");

    step("a system call read a page that had no frame");
    expect(kernel_reads(file, pages + 2 * PAGE, 10) == 10 && byte_in_file(file, 0) == 0,
           "a page that was never written did not read as zeros");
    expect_inside(entry_of(pages + 2 * PAGE) & PRESENT,
                  "a system call read a page, but did not make it present, as a fault would");
    expect_inside(!(entry_of(pages + 2 * PAGE) & WRITABLE), "a read was resolved as a write");
}

STAGE(bits, "the walk sets the accessed and dirty bits")
{
    int file = make_file(1);
    char *read = map_zeros(ARENA, 2, READ_WRITE), *written = read + PAGE;
    step("system calls read one page, and wrote another");
    kernel_writes(file, written, 1);
    kernel_reads(file, read, 1);
    expect_inside(entry_of(read) & ACCESSED,
                  "a page that a system call read is not marked accessed");
    expect_inside(!(entry_of(read) & DIRTY), "a page that was only read is marked dirty");
    expect_inside(entry_of(written) & ACCESSED && entry_of(written) & DIRTY,
                  "a page that a system call wrote is not marked both accessed and dirty");
}

STAGE(program, "a pipeline of twenty processes fits into 32 MB")
{
    int ends[2], number = 0;
    pid_t children[20];
    step("twenty processes each passed a number on through a pipe");
    expect(pipe(ends) == 0 && dprintf(ends[1], "0\n") > 0, "the first pipe does not work");
    for (int i = 0; i < 20; i++) {
        int input = ends[0];
        expect(pipe(ends) == 0, "pipe failed");
        children[i] = start_child();
        if (children[i] == 0) {
            expect(fscanf(fdopen(input, "r"), "%d", &number) == 1, "a pipe lost its text");
            dprintf(ends[1], "%d\n", number + 1);
            pause(); /* so that all twenty are alive at once */
        }
    }
    expect(fscanf(fdopen(ends[0], "r"), "%d", &number) == 1 && number == 20,
           "the pipeline gave %d, not 20", number);
    for (int i = 0; i < 20; i++)
        kill(children[i], SIGKILL);
}
