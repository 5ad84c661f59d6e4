/* How the CPU turns an address into a place in RAM, and when a page gets its frame. */
#include <sys/mman.h>

#include <cutaway/pages.h>

int value;

static void translate(const int *pointer)
{
    unsigned address = ADDRESS(pointer);
    unsigned in_directory = address >> 22, in_table = address >> 12 & 0x3ff;
    unsigned offset = address & 0xfff;
    struct walk walk = walk_to(pointer);

    printf("The CPU splits the address of the global value, 0x%08x, into three parts:\n", address);
    printf("  | top 10 bits: %u | next 10 bits: %u | low 12 bits: 0x%03x |\n", in_directory,
           in_table, offset);
    printf("The first part chooses an entry in the page directory, and the second an entry\n"
           "in a page table. The third is the offset: the position of the byte in its page.\n");
    printf("  register cr3                        -> page directory at 0x%08x\n", walk.directory);
    printf("  directory entry %-4u = 0x%08x   -> page table at     0x%08x\n", in_directory,
           walk.directory_entry, frame_in(walk.directory_entry));
    printf("  table entry %-4u     = 0x%08x   -> page frame at     0x%08x\n", in_table,
           walk.table_entry, frame_in(walk.table_entry));
    if (!(walk.table_entry & PAGE_PRESENT)) {
        printf("The page is not present, so it is nowhere in RAM.\n");
        return;
    }
    printf("  frame + 0x%03x                       -> value is in RAM at 0x%08x\n", offset,
           frame_in(walk.table_entry) + offset);
    printf("An entry's last three digits are flags. Here the page is %s.\n",
           flags_in(walk.table_entry));
}

static void touch(char *page)
{
    draw_translation("before the first touch", page);
    unsigned before = free_frames();
    *page = 1;
    unsigned after = free_frames();
    printf("\n");
    draw_translation("after it", page);
    printf("\nFree frames in the machine: %u before, %u after.\n", before, after);
}

int main(void)
{
    heading("One address, through the page tables");
    value = 1; /* until it is touched, a page has no frame: see part 2 */
    translate(&value);

    heading("A page gets its frame when it is first used (touched)");
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(page != MAP_FAILED, "mmap");
    touch(page);
    return 0;
}
