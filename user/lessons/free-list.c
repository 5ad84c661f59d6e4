/* A heap that keeps its free blocks in a list. The allocator is lib/heap/free_list.c. */
#include <cutaway/heaps/free_list.h>

static char *get(char letter, size_t bytes)
{
    char *block = memset(take(&free_list_heap, bytes), letter, bytes), label[32];
    snprintf(label, sizeof label, "%c = malloc(%zu)", letter, bytes);
    draw_blocks(label);
    return block;
}

static void put_back(char *block)
{
    char label[] = "free(?)";
    label[5] = *block;
    free_list_heap.release(block);
    draw_blocks(label);
}

static void draw_header(const char *block, size_t bytes)
{
    unsigned header = word_at(ADDRESS(block) - 4);
    printf("  %c at 0x%08x   %3zu + 4 = %3zu   the word in front: 0x%02x = size %3u + used %u\n",
           *block, ADDRESS(block), bytes, bytes + 4, header, header & ~15u, header & 1);
}

int main(void)
{
    heading("Split: a request is cut from the front of a free block");
    printf("Each [ ] is a block, with its size in bytes, in the order of their addresses.\n");
    char *a = get('a', 28), *b = get('b', 100), *c = get('c', 12), *d = get('d', 44);
    char *e = get('e', 12);
    printf("A request for 28 bytes takes 28 + 4. The 4 bytes before the block are its\n"
           "header. They hold the block's size, which free will need.\n");
    draw_header(a, 28);
    draw_header(b, 100);
    printf("This heap also rounds each size up to a multiple of 16, to keep blocks aligned.\n");

    heading("Blocks are freed in any order, and leave gaps between used blocks");
    put_back(b);
    put_back(d);
    printf("The list is stored in the free blocks. Each holds a pointer to the previous\n"
           "free block (prev), and a pointer to the next one.\n");
    draw_free_list();

    heading("Search: malloc takes the first free block that is large enough");
    char *f = get('f', 60);
    printf("The block that d had was first on the list, but it was too small. So malloc\n"
           "split the block that b had.\n");

    heading("Merge: a freed block joins its free neighbours");
    put_back(c);

    heading("A write past the end of a block (an overrun) breaks the list");
    draw_free_list();
    printf("Now the program writes 72 bytes into f, which has 60, and calls malloc(200).\n");
    memset(f, 'f', 72);
    draw_free_list();
    printf("0x66 is the letter f, so the write has overwritten the list. Nothing noticed\n"
           "that. The program will crash later, when malloc follows the list.\n");
    free_list_heap.release(take(&free_list_heap, 200));
    return *e;
}
