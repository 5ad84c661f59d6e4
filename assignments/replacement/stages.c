/* The stages of the assignment replacement. */
#include "../stage.h"

#include <search.h>

#define PAGES 10

static int settings; /* /proc/swap */

static void order(const char *words)
{
    expect(write(settings, words, strlen(words)) > 0, "/proc/swap refused \"%s\"", words);
}

static int count_of(const char *name)
{
    char text[300] = "";
    expect(pread(settings, text, sizeof text - 1, 0) > 0, "/proc/swap could not be read");
    return atoi(strstr(text, name) + strlen(name));
}

/* Gives COUNT new pages. All others are locked, so that only these compete for the FRAMES. */
static char *begin(const char *policy, int frames, int count)
{
    static char *pages;
    static int mapped;
    char words[40];
    if (pages) {
        munmap(pages, mapped * PAGE);
    } else {
        expect(mlockall(MCL_CURRENT) == 0, "mlockall failed");
        settings = open("/proc/swap", O_RDWR);
    }
    sprintf(words, "replace %s", policy);
    order(words);
    sprintf(words, "frames %d", frames);
    order(words);
    order("reset");
    mapped = count;
    return pages = map_zeros(ARENA, count, READ_WRITE);
}

static void page_to_words(char *words, char page)
{
    sprintf(words, page == '.' ? "no page" : "page %c", page);
}

/* Writes the first COUNT of the DIGITS to TEXT, each after a space. */
static char *with_spaces(char *text, const char *digits, int count)
{
    text[0] = '\0';
    for (int i = 0; i < count; i++)
        sprintf(text + 2 * i, " %c", digits[i]);
    return text;
}

/* Reads the pages whose numbers are the digits of USES. VICTIMS has, at the same place, the page
 * that each use must evict, or a dot. HINT ends the complaint. */
static void try_policy(const char *policy, int frames, const char *uses, const char *victims,
                       const char *hint)
{
    char *pages = begin(policy, frames, PAGES), got[10], wanted[10], text[60];
    bool is_in[PAGES] = {false};
    step("%s had %d frames for the reference string%s", policy, frames,
         with_spaces(text, uses, strlen(uses)));
    for (int i = 0; uses[i]; i++) {
        char victim = '.';
        read_byte(pages + (uses[i] - '0') * PAGE);
        is_in[uses[i] - '0'] = true;
        for (int page = 0; page < PAGES; page++) {
            if (is_in[page] && !(entry_of(pages + page * PAGE) & PRESENT)) {
                is_in[page] = false;
                victim = '0' + page;
            }
        }
        page_to_words(got, victim);
        page_to_words(wanted, victims[i]);
        expect(victim == victims[i],
               "with %d frames, after the pages%s were used, page %c made %s evict %s, and not "
               "%s. %s",
               frames, with_spaces(text, uses, i), uses[i], policy, got, wanted, hint);
    }
}

STAGE(fifo, "FIFO evicts the page that came in first")
{
    const char *hint = "The oldest page is at the front of the queue";
    try_policy("fifo", 3, "123412512345", "...1234..12.", hint);
    try_policy("fifo", 4, "123412512345", "......123451", hint);
}

STAGE(accessed, "the clock clears accessed bits, and sees them come back")
{
    char *pages = begin("clock", 3, PAGES);
    step("the clock replaced one of three pages, all of which had been used");
    for (int page = 1; page <= 4; page++)
        read_byte(pages + page * PAGE);
    expect(!(entry_of(pages + 2 * PAGE) & ACCESSED) && !(entry_of(pages + 3 * PAGE) & ACCESSED),
           "the clock passed a page, but left the accessed bit in its table entry");
    expect(!(entry_of(pages + PAGE) & PRESENT),
           "all pages had been used, so the clock should go round once and evict the oldest");
    read_byte(pages + 2 * PAGE);
    expect(entry_of(pages + 2 * PAGE) & ACCESSED,
           "the CPU did not set an accessed bit again: the TLB still has the old entry, for lack "
           "of invlpg");

    try_policy("clock", 3, "123425", "...1.3", "A page that has been used gets a second chance");

    pages = begin("clock", 3, PAGES);
    step("mprotect rewrote the entry of a page that had been used");
    for (const char *use = "12342"; *use; use++)
        read_byte(pages + (*use - '0') * PAGE);
    mprotect(pages + 2 * PAGE, PAGE, PROT_READ);
    read_byte(pages + 5 * PAGE);
    expect(entry_of(pages + 2 * PAGE) & PRESENT,
           "a use of a page was forgotten when mprotect rewrote its entry: was_accessed has it");
}

STAGE(clock, "the clock's hand goes on from where it stopped")
{
    const char *hint = "A page that the hand has passed must wait for the next round";
    try_policy("clock", 3, "1234252627", "...1.3.4.5", hint);
    try_policy("clock", 3, "70120304230321201701", "...7.1.20.34.203.1.2", hint);
    try_policy("clock", 4, "70120304230321201701", ".....7.1.....23..4..", hint);
}

STAGE(aging, "aging evicts the page with the smallest history")
{
    const char *hint = "The newest use must count for more than all older ones together";
    try_policy("aging", 3, "123425263", "...1.3.45", hint);
    try_policy("aging", 3, "1213141516273245", ".....123.4516.73", hint);
    try_policy("aging", 4, "70120304230321201701", ".....7.1.....4...3..", hint);
}

STAGE(dirty, "only a page that has changed is written to the disk")
{
    char *pages = begin("fifo", 2, 4);
    step("the program wrote four pages, and read them twice, in two frames");
    for (int page = 0; page < 4; page++)
        pages[page * PAGE] = 'a' + page;
    for (int i = 0; i < 8; i++)
        expect(pages[i % 4 * PAGE] == 'a' + i % 4,
               "a write was lost: a dirty page left without being written to the disk");
    expect(count_of("writes") == 4, "4 pages had changed, but the disk was written %d times",
           count_of("writes"));

    step("the program changed pages that had come back from the disk");
    pages[0] = 'A';
    pages[PAGE] = 'B';
    mprotect(pages + PAGE, PAGE, PROT_READ);
    order("reset");
    expect(pages[0] == 'A',
           "a write was lost: a dirty page left without being written to the disk");
    expect(pages[PAGE] == 'B',
           "a write was lost when mprotect rewrote the page's entry: is_clean has it");
}

static int compare_words(const void *one, const void *other)
{
    return strcmp(one, other);
}

/* Looks up each word of a long text in a small dictionary, and gives the number of page faults. */
static int check_spelling(const char *policy)
{
    char *dictionary = begin(policy, 12, 8 + 60), *text = dictionary + 8 * PAGE;
    size_t words = 8, found = 0;
    step("a program of 68 pages ran in 12 frames, with %s", policy);
    for (size_t i = 0; i < words; i++)
        sprintf(dictionary + i * PAGE, "word %zu", i);
    for (int i = 0; i < 60; i++)
        sprintf(text + i * PAGE, "word %d", 7 + i % 3);
    for (int i = 0; i < 60; i++)
        found += lfind(text + i * PAGE, dictionary, &words, PAGE, compare_words) != NULL;
    expect(found == 20, "with %s the program found %zu words, not 20: a page lost its contents",
           policy, found);
    return count_of("faults");
}

STAGE(program, "clock and aging keep the pages that a program uses most")
{
    int fifo = check_spelling("fifo"), clock = check_spelling("clock");
    int aging = check_spelling("aging");
    say("page faults: %d with fifo, %d with clock, %d with aging", fifo, clock, aging);
    expect(clock < fifo * 7 / 8 && aging < fifo * 7 / 8,
           "clock had %d page faults and aging %d, but both should have far fewer than the %d of "
           "FIFO",
           clock, aging, fifo);
}
