/* fork copies a process without copying its memory. A page is copied when it is first written. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cutaway/pages.h>

#define PAGES 100
#define WRITTEN 3

struct page {
    int value;
    char rest[4 * KB - sizeof(int)];
};

static struct page *pages;
static unsigned parents_frames[PAGES];

static unsigned frame_of(const struct page *page)
{
    unsigned entry = walk_to(page).table_entry;
    if (entry & PAGE_SWAPPED)
        give_up("A page was swapped out. This lesson needs enough frames for all its pages.");
    return frame_in(entry);
}

static void draw_value(const char *when)
{
    draw_translation(when, &pages[0]);
    printf(", value %d\n", pages[0].value);
}

static unsigned count_faults(void)
{
    struct rusage usage;
    require(getrusage(RUSAGE_SELF, &usage) == 0, "getrusage");
    return usage.ru_minflt;
}

/* Reads or writes the first COUNT pages, and says what that has cost. */
static void use_pages(const char *what, int count, bool writes)
{
    free_frames(), count_faults(); /* so that their own first calls are not counted */
    unsigned frames = free_frames(), faults = count_faults();
    for (volatile struct page *page = pages; page < pages + count; page++) {
        if (writes)
            page->value = 2;
        else
            (void)page->value;
    }
    faults = count_faults() - faults, frames -= free_frames();

    int same = 0;
    for (int i = 0; i < PAGES; i++)
        same += frame_of(&pages[i]) == parents_frames[i];
    printf("  %-22s %6d %12u %11u %17d\n", what, count, faults, frames, same);
}

static void draw_columns(void)
{
    printf("  %22s %6s %12s %11s %17s\n", "", "pages", "page faults", "new frames",
           "original frames");
}

static void be_the_child(void)
{
    draw_value("child");
    printf("\n");
    draw_columns();
    use_pages("the child reads", PAGES, false);
    use_pages("the child writes", WRITTEN, true);
    use_pages("the child writes again", WRITTEN, true);
    printf("A write to a read-only page causes a page fault. The kernel sees that this page\n"
           "is read-only only because it is shared. It copies the page to a new frame,\n"
           "makes the page writable, and lets the CPU repeat the write. Now the same\n"
           "address has a different value in each process:\n");
    draw_value("child, after its write");
}

int main(void)
{
    pages = mmap(NULL, PAGES * sizeof *pages, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                 -1, 0);
    require(pages != MAP_FAILED, "mmap");
    heading("fork shares the frames, and the first write to a page copies it");
    for (int i = 0; i < PAGES; i++) {
        pages[i].value = 1;
        parents_frames[i] = frame_of(&pages[i]);
    }
    draw_value("parent, before fork");

    pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        be_the_child();
        return 0;
    }
    int status;
    if (wait(&status) != child || status != 0)
        give_up("the child has failed");
    draw_value("parent");

    heading("The child has ended, so the parent needs no copies");
    draw_columns();
    use_pages("the parent writes", WRITTEN, true);
    printf("Each write still faults, because fork made the parent's pages read-only too.\n"
           "The CPU keeps copies of page table entries in a cache, called the TLB, and does\n"
           "not notice when a table changes. If an old, writable copy had stayed there, the\n"
           "parent could have written into the child's memory with no fault. So when the\n"
           "kernel changes an entry, it removes the copy with the instruction invlpg. It\n"
           "can also remove all the copies, by loading the register cr3.\n");
    return 0;
}
