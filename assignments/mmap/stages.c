/* The stages of the assignment mmap. */
#include "../stage.h"

#include <sys/stat.h>

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

static char *map(void *address, size_t length, int flags)
{
    return mmap(address, length, READ_WRITE, ANONYMOUS | flags, -1, 0);
}

static char *map_file(int file, int pages, int flags, int first_page)
{
    char *start = mmap(NULL, pages * PAGE, READ_WRITE, flags, file, first_page * PAGE);
    expect(start != MAP_FAILED, "mmap of a file failed with %s", strerrorname_np(errno));
    return start;
}

static void unmap(char *start, size_t length)
{
    step("the program unmapped %zu bytes at %p", length, start);
    expect(munmap(start, length) == 0, "munmap(%p, %zu) failed with %s", start, length,
           strerrorname_np(errno));
}

STAGE(munmap, "munmap takes whole pages away")
{
    char *pages = memset(map_zeros(ARENA, 8, READ_WRITE), 'm', 8 * PAGE);
    unmap(pages + 2 * PAGE, 3 * PAGE);
    int kept = pages_with_frames(pages + 2 * PAGE, 3);
    expect_inside(kept == 0, "%d frames were not freed by munmap", kept);
    expect(signal_on_read(pages + 2 * PAGE), "an unmapped page can still be read");
    expect(!signal_on_read(pages + 5 * PAGE) && pages[2 * PAGE - 1] == 'm' &&
               pages[5 * PAGE] == 'm',
           "munmap took a page outside its range");
    unmap(pages + 5 * PAGE, PAGE + 1);
    expect(signal_on_read(pages + 6 * PAGE), "munmap did not round its length up to whole pages");
    unmap(pages, 8 * PAGE); /* which has holes by now */

    expect_error(munmap(pages + 1, PAGE), EINVAL, "munmap at an address within a page");
    expect_error(munmap(pages, 0), EINVAL, "munmap of 0 bytes");
    expect_error(munmap(KERNEL, PAGE), EINVAL, "munmap of the kernel's addresses");
    expect_error(munmap(pages, -PAGE), EINVAL, "munmap of a range that wraps around");
}

STAGE(placing, "a mapping goes to its hint, or else into the first gap that fits")
{
    char *pages = map_zeros(NULL, 600, READ_WRITE);
    *pages = 'm';
    unmap(pages + 100 * PAGE, 100 * PAGE);
    unmap(pages + 300 * PAGE, 200 * PAGE);
    step("the program made mappings without a hint");
    char *large = map(NULL, 150 * PAGE - 1, 0), *small = map(NULL, 100 * PAGE, 0);
    expect(large == pages + 300 * PAGE && small == pages + 100 * PAGE,
           "mmap chose %p and %p, but the first gaps that fit are at %p and %p", large, small,
           pages + 300 * PAGE, pages + 100 * PAGE);
    expect(!signal_on_write(large + 150 * PAGE - 1), "mmap did not round its length up");

    step("the program made mappings with hints");
    expect(map(ARENA + 100, PAGE, 0) == ARENA, "a hint at free addresses was not followed");
    char *other = map(pages, PAGE, 0);
    expect(other != pages && other != MAP_FAILED && *pages == 'm',
           "a hint at addresses that are in use should give another place");
    expect(map(ARENA - PAGE, 2 * PAGE, 0) != ARENA - PAGE,
           "a hint was followed although the mapping's second page was in use");
    other = map(KERNEL, PAGE, 0);
    expect(other < ARENA, "a hint in the kernel's gigabyte should give another place");
    expect(map((char *)PAGE, PAGE, 0) == (char *)0x10000,
           "a hint below 0x10000 should give 0x10000");
}

STAGE(refusals, "a request that cannot be met fails as on Linux")
{
    *map_zeros(ARENA, 1, READ_WRITE) = 'm';
    expect_error(map(ARENA - PAGE, 2 * PAGE, MAP_FIXED_NOREPLACE), EEXIST,
                 "MAP_FIXED_NOREPLACE over another mapping");
    expect_error(map(NULL, 0, 0), EINVAL, "mmap of 0 bytes");
    expect_error(map(NULL, -1, 0), ENOMEM, "mmap of 0xffffffff bytes, which round up to 0");
    expect_error(map(NULL, 2000u * MB, MAP_NORESERVE), ENOMEM, "mmap of more than any gap holds");
    expect_error(map(KERNEL - PAGE, 2 * PAGE, MAP_FIXED), ENOMEM, "MAP_FIXED over the kernel");
    expect_error(map(ARENA, -2 * PAGE, MAP_FIXED), ENOMEM,
                 "MAP_FIXED of a range that wraps around");
    expect_error(map(ARENA + 1, PAGE, MAP_FIXED), EINVAL, "MAP_FIXED at an address within a page");
    expect_error(map(NULL, PAGE, MAP_FIXED), EPERM, "MAP_FIXED at address 0");
    set_limit(RLIMIT_MEMLOCK, PAGE);
    expect_error(map(NULL, 2 * PAGE, MAP_LOCKED), EAGAIN,
                 "MAP_LOCKED of more than policy_check_locking allows");
    expect(*ARENA == 'm', "a refused mmap changed another mapping");
    expect(map(ARENA + PAGE, PAGE, MAP_FIXED_NOREPLACE) == ARENA + PAGE,
           "MAP_FIXED_NOREPLACE at free addresses should succeed");
    expect(map(ARENA, PAGE, MAP_FIXED) == ARENA && *ARENA == 0,
           "MAP_FIXED should replace the mapping that is there");
}

STAGE(shared_file, "a shared mapping is the file itself")
{
    int file = make_file(4);
    char *pages = map_file(file, 3, MAP_SHARED, 1);
    step("the program read and wrote a shared mapping of a file");
    expect(pages[0] == 'b' && pages[PAGE] == 'c',
           "a mapping from the file's second page on shows the wrong page");
    pages[0] = pages[2 * PAGE] = 'S';
    expect(byte_in_file(file, PAGE) == 'S' && byte_in_file(file, 3 * PAGE) == 'S',
           "a write to a shared mapping did not reach the file");
    expect(pwrite(file, "W", 1, 2 * PAGE) == 1 && pages[PAGE] == 'W',
           "a shared mapping did not see a write to its file");
    unmap(pages, 3 * PAGE);
    expect(byte_in_file(file, PAGE) == 'S',
           "munmap freed a frame that the file still uses: the page was not counted as a user");
}

STAGE(private_file, "a private mapping uses the file's frames until it is written")
{
    int file = make_file(2);
    char *one = map_file(file, 2, MAP_PRIVATE, 0), *other = map_file(file, 2, MAP_PRIVATE, 0);
    expect(futimens(file, (struct timespec[2]){0}) == 0, "the file could not be dated 1970");
    step("the program read two private mappings of one file");
    expect(*one == 'a' && *other == 'a', "a private mapping does not show the file's bytes");
    expect_inside(frame_of(one) == frame_of(other), "a page that was only read has been copied");
    step("the program wrote to a private page that it had read");
    *one = 'P';
    expect(byte_in_file(file, 0) == 'a', "a write to a private mapping changed the file");

    step("the program wrote to a private page that had no frame");
    one[PAGE] = 'P';
    expect(byte_in_file(file, PAGE) == 'b', "a write to a private mapping changed the file");
    expect(one[PAGE + 1] == 'b', "the private copy does not hold the rest of the file's page");
    step("a system call wrote to a private page that had no frame");
    expect(pread(file, other + PAGE, 1, 0) == 1 && other[PAGE] == 'a', "that write was lost");
    expect(byte_in_file(file, PAGE) == 'b',
           "a system call's write to a private mapping changed the file: the copy must be made in "
           "the first fault, since a system call does not fault twice");
    struct stat facts;
    expect(fstat(file, &facts) == 0 && facts.st_mtime == 0,
           "a private write changed the file's time of modification: get_page was given "
           "ACCESS_WRITE");
}

STAGE(past_end, "a page beyond the end of the file raises SIGBUS")
{
    int file = make_file(1);
    char *private = map_file(file, 2, MAP_PRIVATE, 0), *shared = map_file(file, 2, MAP_SHARED, 0);
    step("the program used a page beyond the end of a mapped file");
    expect(signal_on_read(private + PAGE) == SIGBUS && signal_on_write(shared + PAGE) == SIGBUS,
           "a page beyond the end of the file should raise SIGBUS, through FAULT_PAST_END");
    expect(ftruncate(file, 2 * PAGE) == 0 && !signal_on_write(shared + PAGE),
           "the page was still refused after the file had grown");
    expect(byte_in_file(file, PAGE) == 'w', "a write to a hole in the file did not reach the file");
}

static int compare_numbers(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

STAGE(program, "two processes sort a file in place, and malloc uses 4 GB in turns")
{
    int file = make_file(4), count = 4 * PAGE / sizeof(int), first;
    int *numbers = (int *)map_file(file, 4, MAP_SHARED, 0);
    for (int i = 0; i < count; i++)
        numbers[i] = count - i;
    step("a child sorted a file through a shared mapping");
    pid_t child = start_child();
    if (child == 0) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
        _exit(0);
    }
    expect_good_end(wait_for(child));
    expect(numbers[0] == 1, "the parent did not see the child's writes to a shared mapping");
    expect(pread(file, &first, sizeof first, 0) > 0 && first == 1, "the file has not been sorted");

    step("malloc mapped and unmapped a large block, a hundred times");
    for (int i = 0; i < 100; i++) {
        char *block = malloc(40 * MB);
        expect(block > (char *)0x40000000 && block < ARENA, "mmap does not use addresses again");
        free(block);
    }
}
