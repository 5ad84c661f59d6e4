/* A seeded random sequence of memory calls, touches and forks. Every result goes into a running
 * hash, which is printed now and then; with "verbose" after the seed, each step is printed too. */
#include "tests/linux/case.h"

#include <stdarg.h>

#define STEPS 1500
#define ARENA_PAGES 48
#define FILE_PAGES 12
#define MMAP_BASE ((char *)0x40000000)

/* The arena straddles two page tables, and is where mmap puts what has no address. */
#define START (MMAP_BASE + 4 * MB - ARENA_PAGES / 2 * PAGE)

static bool verbose;
static uint32_t hash;
static int file, depth;
static char *heap;

/* Linux may or may not have merged two alike neighbours, and mremap can tell. So each call marks
 * the pages that it changed as a new piece, and mremap is given part of one piece. */
static int pieces[ARENA_PAGES], last_piece;

__attribute__((format(printf, 1, 2))) static void record(const char *format, ...)
{
    char line[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (const char *next = line; *next; next++)
        hash = (hash ^ (unsigned char)*next) * 16777619;
    if (verbose)
        say("%s", line);
}

static long outcome(long result)
{
    return result == -1 ? -errno : result;
}

struct range {
    char *start;
    size_t size;
};

static struct range random_range(void)
{
    int first = random_below(ARENA_PAGES), pages = 1 + random_below(random_below(4) ? 4 : 16);
    if (first + pages > ARENA_PAGES)
        pages = ARENA_PAGES - first;
    return (struct range){START + first * PAGE,
                          pages * PAGE - random_below(2) * random_below(PAGE)};
}

static void mark_piece(const char *start, size_t size)
{
    last_piece++;
    for (int page = 0; page < ARENA_PAGES; page++)
        if (START + page * PAGE >= start && START + page * PAGE < start + size)
            pieces[page] = last_piece;
}

/* After a call that changed existing regions, which may have stopped at any boundary. */
static void split_pieces(struct range range)
{
    int first = (range.start - START) / PAGE, previous = -1;
    for (size_t page = first; (page - first) * PAGE < range.size; page++) {
        last_piece += pieces[page] != previous;
        previous = pieces[page];
        pieces[page] = last_piece;
    }
}

static int random_protection(void)
{
    static const int choices[] = {RW, RW, RW, PROT_READ, PROT_NONE, RW | PROT_EXEC};
    return RANDOM_ITEM(choices);
}

/* Keeps what the kernel placed beyond the arena from piling up. */
static void settle(long placed, size_t size)
{
    const char *end = START + ARENA_PAGES * PAGE;
    if (placed > 0)
        mark_piece((char *)placed, size);
    munmap((void *)end, 64 * PAGE);
}

static void map(void)
{
    static const int kinds[] = {ANONYMOUS, ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED,
                                MAP_PRIVATE};
    static const int places[] = {MAP_FIXED, MAP_FIXED, MAP_FIXED_NOREPLACE, 0};
    struct range range = random_range();
    int flags = RANDOM_ITEM(kinds), protection = random_protection();
    flags |= RANDOM_ITEM(places);
    off_t offset = flags & MAP_ANONYMOUS ? 0 : random_below(FILE_PAGES) * PAGE;
    long result = outcome((long)mmap(range.start, range.size, protection, flags, file, offset));
    record("mmap(%p, %zu, %d, %#x, %ld) = %lx", range.start, range.size, protection, flags, offset,
           result);
    settle(result, range.size);
}

static void unmap(void)
{
    struct range range = random_range();
    record("munmap(%p, %zu) = %ld", range.start, range.size,
           outcome(munmap(range.start, range.size)));
    mark_piece(range.start, range.size);
}

static void protect(void)
{
    struct range range = random_range();
    int protection = random_protection();
    record("mprotect(%p, %zu, %d) = %ld", range.start, range.size, protection,
           outcome(mprotect(range.start, range.size, protection)));
    split_pieces(range);
}

static void remap(void)
{
    static const int choices[] = {0, MREMAP_MAYMOVE, MREMAP_MAYMOVE | MREMAP_FIXED};
    struct range old = random_range(), new = random_range();
    size_t first = (old.start - START) / PAGE, pages = 1;
    while (pages * PAGE < old.size && pieces[first + pages] == pieces[first])
        pages++;
    int flags = RANDOM_ITEM(choices);
    long result = outcome(syscall(SYS_mremap, old.start, pages * PAGE, new.size, flags, new.start));
    record("mremap(%p, %zu, %zu, %d, %p) = %lx", old.start, pages * PAGE, new.size, flags,
           new.start, result);
    if (result > 0)
        mark_piece(old.start, pages * PAGE);
    settle(result, new.size);
}

static void advise(void)
{
    static const int choices[] = {MADV_DONTNEED, MADV_DONTNEED,   MADV_DONTFORK,
                                  MADV_DOFORK,   MADV_WIPEONFORK, MADV_REMOVE};
    struct range range = random_range();
    int advice = RANDOM_ITEM(choices);
    record("madvise(%p, %zu, %d) = %ld", range.start, range.size, advice,
           outcome(madvise(range.start, range.size, advice)));
    split_pieces(range);
}

static void move_break(void)
{
    char *wish = heap + random_below(8 * PAGE);
    record("brk(%p) = %lx", wish, syscall(SYS_brk, wish));
}

static void touch_byte(char *address, int value)
{
    if (sigsetjmp(fault_exit, true)) {
        record("%p: signal %d, code %d", last_fault.si_addr, last_fault.si_signo,
               last_fault.si_code);
        return;
    }
    if (value)
        poke(address, value);
    record("%p holds %d", address, peek(address));
}

static void touch(void)
{
    char *page =
        random_below(6) ? START + random_below(ARENA_PAGES) * PAGE : heap + random_below(9) * PAGE;
    char *address = page + random_below(2) * (PAGE - 1);
    touch_byte(address, random_below(2) ? 1 + random_below(255) : 0);
}

static void use_file(void)
{
    off_t offset = random_below(FILE_PAGES) * PAGE;
    unsigned char byte = random_word();
    if (random_below(4) == 0)
        record("ftruncate(%ld) = %d", offset, ftruncate(file, offset + byte % 2 * 100));
    else if (random_below(2))
        record("pwrite(%ld) = %zd", offset, pwrite(file, &byte, 1, offset));
    else
        record("pread(%ld) = %d", offset, pread(file, &byte, 1, offset) == 1 ? byte : -1);
}

/* Records what /proc/self/maps says of each page, and each page's ends. */
static void survey(void)
{
    char *rest = text_of("/proc/self/maps");
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        char *start = (char *)strtoul(line, NULL, 16), *end = (char *)strtoul(line + 9, NULL, 16);
        const char *name = strchr(line, '/');
        for (char *page = start; page < end && start >= START && start < ARENA; page += PAGE) {
            record("%p %.4s %lx %s", page, line + 18,
                   name ? strtoul(line + 23, NULL, 16) + (page - start) : 0, name ? name : "");
            touch_byte(page, 0);
            touch_byte(page + PAGE - 1, 0);
        }
    }
    say("depth %d: %08x", depth, hash);
}

static void run(int steps);

static void branch(void)
{
    uint32_t seed = random_word();
    if (depth < 2 && seed % 8 == 0)
        CHECK(status_of(SPAWN(depth++, random_seed(seed), run(40))) == 0);
}

static void run(int steps)
{
    static void (*const actions[])(void) = {map,   map,   map,    unmap,      protect,  protect,
                                            remap, remap, advise, move_break, touch,    touch,
                                            touch, touch, touch,  touch,      use_file, branch};
    for (int step = 1; step <= steps; step++) {
        RANDOM_ITEM(actions)();
        if (step % 100 == 0 || step == steps)
            survey();
    }
}

CASE(sequence)
{
    random_seed(atoi(extra_words[0]));
    verbose = extra_words[1];
    file = make_file("file", FILE_PAGES / 2 * PAGE);
    heap = (char *)(((uintptr_t)sbrk(0) + PAGE - 1) & -PAGE);
    CHECK(mmap(NULL, START - PAGE - MMAP_BASE, PROT_NONE, ANONYMOUS, -1, 0) == MMAP_BASE);
    CHECK(mmap(NULL, PAGE, PROT_EXEC, ANONYMOUS, -1, 0) == START - PAGE);
    catch_faults();
    run(STEPS);
}
