/* When frames are scarce, the kernel keeps some pages on a disk. This program gives itself only a
 * few frames, through Cutaway's /proc/swap, and watches its own page table. */
#include <sys/mman.h>

#include <cutaway/pages.h>

#define PAGES 16
#define SIDE 128       /* of a square array of ints that fills those pages */
#define ARRAY_FRAMES 8 /* how many frames that array may use */
#define MOST_FRAMES 8  /* in a picture */

static volatile uint8_t (*pages)[4 * KB];
static int swap_file;

/* Gives the text that follows NAME in /proc/swap. */
static const char *swap_field(const char *name)
{
    static char text[256];
    memset(text, 0, sizeof text);
    require(pread(swap_file, text, sizeof text - 1, 0) > 0 && strstr(text, name), "/proc/swap");
    return strstr(text, name) + strlen(name) + 1;
}

static int count_of(const char *name)
{
    return atoi(swap_field(name));
}

/* Starts an experiment, with no page in RAM and all counts at 0. */
static void start_with(const char *policy, int frames)
{
    char line[40];
    require(write(swap_file, line, sprintf(line, "replace %s\n", policy)) > 0, policy);
    require(write(swap_file, line, sprintf(line, "frames %d\n", frames)) > 0, "frames");
    require(write(swap_file, "reset\n", 6) > 0, "reset");
}

static unsigned entry_of(int page)
{
    return walk_to((const void *)pages[page]).table_entry;
}

static void swap_out(int page)
{
    require(madvise((void *)pages[page], sizeof *pages, MADV_PAGEOUT) == 0, "madvise");
}

static void draw_stage(const char *deed)
{
    unsigned entry = entry_of(0);
    printf("  %-16s 0x%08x  ", deed, entry);
    if (entry & PAGE_PRESENT)
        printf("%-16s %8d %5d", "in a frame", !!(entry & PAGE_ACCESSED), !!(entry & PAGE_DIRTY));
    else
        printf("%-31s", entry & PAGE_SWAPPED ? "on the disk" : "nowhere yet");
    printf(" %8d %7d\n", count_of("writes"), count_of("reads"));
}

static void follow_one_page(void)
{
    heading("A page leaves RAM, and returns");
    start_with("fifo", PAGES);
    if (strncmp(swap_field("disk"), "ram", 3) == 0)
        printf("This machine has no swap disk, so the kernel uses a part of RAM as one.\n");
    printf("%67s %7s\n", "disk", "disk");
    printf("  %-16s %-10s  %-16s %8s %5s %8s %7s\n", "after", "its entry", "the page is",
           "accessed", "dirty", "writes", "reads");
    draw_stage("mmap");
    pages[0][0] = 42;
    draw_stage("a write of 42");
    swap_out(0);
    draw_stage("swapping it out");
    int value = pages[0][0];
    draw_stage("a read");
    swap_out(0);
    draw_stage("swapping it out");
    pages[0][1] = 1;
    draw_stage("another write");
    swap_out(0);
    draw_stage("swapping it out");
    printf("While the page is on the disk, its page table entry holds its place there, and\n"
           "is marked as not present. So the next access is a page fault, and the kernel\n"
           "reads the page back. The program notices nothing: its read gave %d.\n"
           "The CPU sets the accessed bit at any use of a page, and the dirty bit at a\n"
           "write. A page that is not dirty is not written again: the disk still has it.\n",
           value);
}

/* Reads the pages whose numbers are the digits of REFERENCES, and gives the number of faults. */
static int count_faults(const char *references, const char *policy, int frames)
{
    start_with(policy, frames);
    for (const char *digit = references; *digit; digit++)
        (void)pages[*digit - '0'][0];
    return count_of("faults");
}

/* Does the same, and draws what the page table says after each read. */
static void draw_faults(const char *references, const char *policy, int frames, bool shows_bits)
{
    char rows[MOST_FRAMES][80] = {""}, faults[80] = "";
    int held[MOST_FRAMES] = {0}; /* the page in each frame; page 0 is not used here */
    if (frames > MOST_FRAMES || strlen(references) > 14)
        give_up("the picture would be too large");

    start_with(policy, frames);
    printf("  %-10s", "page used");
    for (const char *digit = references; *digit; digit++) {
        int page = *digit - '0', faults_before = count_of("faults");
        (void)pages[page][0];
        bool needs_row = count_of("faults") > faults_before;
        printf(" %d  ", page);
        strcat(faults, needs_row ? " F  " : "    ");
        for (int row = 0; row < frames; row++) {
            if (needs_row && (!held[row] || !(entry_of(held[row]) & PAGE_PRESENT)))
                held[row] = page, needs_row = false;
            bool is_marked = shows_bits && held[row] && entry_of(held[row]) & PAGE_ACCESSED;
            sprintf(strchr(rows[row], 0), " %c%c ", held[row] ? '0' + held[row] : '.',
                    is_marked ? '*' : ' ');
        }
    }
    printf("\n");
    for (int row = 0; row < frames; row++)
        printf("  frame %-4d%s\n", row + 1, rows[row]);
    printf("  %-10s%s %d faults\n", "fault", faults, count_of("faults"));
}

static void show_anomaly(void)
{
    heading("FIFO (first in, first out) evicts the page that came in first");
    printf("The program reads pages 1 to 5, in the order of the top row. Each column shows\n"
           "which pages are in RAM after that read. With 3 frames:\n");
    draw_faults("123412512345", "fifo", 3, false);
    printf("With 4 frames:\n");
    draw_faults("123412512345", "fifo", 4, false);
    printf("More frames usually mean fewer faults. But under FIFO they can mean more, as\n"
           "they do here. This is called Belady's anomaly.\n");
}

static void compare_policies(void)
{
    const char *references = "2341214131412", *policies[] = {"fifo", "clock", "aging"};
    heading("Other policies use the accessed bit");
    printf("Here page 1 is used often. The policy called clock looks at the pages in FIFO's\n"
           "order. If a page's accessed bit (*) is set, it clears the bit, and keeps the\n"
           "page for one more round. It evicts the first page whose bit is clear.\n");
    draw_faults(references, "clock", 3, true);
    printf("The policy called aging remembers the last 8 values of each page's bit. So it\n"
           "can evict a page that has not been used for a long time. With the same reads:\n");
    for (unsigned i = 0; i < COUNT(policies); i++)
        printf("  %-6s %2d faults\n", policies[i], count_faults(references, policies[i], 3));
}

static void walk_array(bool by_rows)
{
    volatile int(*array)[SIDE] = (volatile int(*)[SIDE])pages;
    start_with("fifo", ARRAY_FRAMES);
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            (void)(by_rows ? array[i][j] : array[j][i]);
    printf("  by %-8s %5d faults\n", by_rows ? "rows" : "columns", count_of("faults"));
}

static void compare_orders(void)
{
    heading("The order of a program's accesses matters too");
    printf("int array[%d][%d] fills %d pages, and may use %d frames. Reading all of it:\n", SIDE,
           SIDE, PAGES, ARRAY_FRAMES);
    walk_array(true);
    walk_array(false);
    printf("C stores an array row after row. So a loop along the rows finishes one page\n"
           "before it needs the next, but every column goes through all the pages. When a\n"
           "program spends most of its time on such faults, it is said to be thrashing.\n");
}

int main(void)
{
#ifdef __SANITIZE_ADDRESS__
    printf("Run this lesson without --check, whose own pages would change the counts.\n");
    return 0;
#endif
    swap_file = open("/proc/swap", O_RDWR);
    require(swap_file >= 0, "/proc/swap, which only Cutaway has");
    /* A locked page is never swapped out. So only the pages that are mapped afterwards count. */
    require(mlockall(MCL_CURRENT) == 0, "mlockall");
    pages = mmap(NULL, PAGES * sizeof *pages, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                 -1, 0);
    require(pages != MAP_FAILED, "mmap");

    follow_one_page();
    show_anomaly();
    compare_policies();
    compare_orders();
    return 0;
}
