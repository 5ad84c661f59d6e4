/* A garbage collector for a heap of small cells. It finds its roots in the program's real static
 * data, stack and registers. */
#include <sys/mman.h>

#include <cutaway/frame.h>

#define CELLS 16 /* the first is not used, so that the pointer `heap` keeps no cell alive */

struct cell {
    struct cell *next;
    char name; /* 0 if the cell is free */
    bool is_marked;
    short references;
    struct cell *moved_to;
};

extern char data_start[], end[]; /* the linker marks where static data starts and ends */

struct cell *heap, *global;
unsigned mains_ebp;

static struct cell *new_space(void)
{
    void *space = mmap(NULL, CELLS * sizeof *heap, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(space != MAP_FAILED, "mmap");
    return space;
}

static struct cell *new_cell(char name, struct cell *next)
{
    struct cell *cell = heap + 1;
    while (cell->name)
        if (++cell == heap + CELLS)
            give_up("the heap is full");
    *cell = (struct cell){.next = next, .name = name};
    if (next)
        next->references++;
    return cell;
}

static void draw_heap(const char *label)
{
    printf("  %-8s", label);
    for (const struct cell *cell = heap + 1; cell < heap + CELLS; cell++)
        if (cell->name && cell->next)
            printf(" [%c -> %c]", cell->name, cell->next->name);
        else if (cell->name)
            printf(" [%c]", cell->name);
    printf("\n");
}

/* C does not say which words are pointers. So any word that could be one counts as one. */
static struct cell *cell_at(unsigned word)
{
    unsigned index = (word - ADDRESS(heap)) / sizeof *heap;
    return index < CELLS && heap[index].name ? &heap[index] : NULL;
}

static void mark_from(unsigned word, const char *place)
{
    if (!cell_at(word))
        return;
    printf("  root 0x%08x in %-22s marks", word, place);
    for (struct cell *cell = cell_at(word); cell && !cell->is_marked; cell = cell->next) {
        cell->is_marked = true;
        printf(" %c", cell->name);
    }
    printf("\n");
}

static void collect(void)
{
    unsigned ebx, esi, edi; /* the registers that keep a caller's values during a call */
    __asm__ volatile("mov %%ebx, %0; mov %%esi, %1; mov %%edi, %2"
                     : "=m"(ebx), "=m"(esi), "=m"(edi));
    draw_heap("before");
    for (unsigned at = ADDRESS(data_start); at < ADDRESS(end); at += 4)
        mark_from(word_at(at), "static data");
    for (unsigned at = EBP + 8; at < mains_ebp; at += 4)
        mark_from(word_at(at), "main's frame");
    mark_from(ebx, "register ebx"), mark_from(esi, "register esi"), mark_from(edi, "register edi");

    for (struct cell *cell = heap + 1; cell < heap + CELLS; cell++) {
        cell->name = cell->is_marked ? cell->name : 0;
        cell->is_marked = false;
    }
    draw_heap("after");
}

/* The other method: a cell counts the pointers to it, and is freed when the last one goes. */
static void drop(struct cell *cell)
{
    if (cell && --cell->references == 0) {
        cell->name = 0;
        drop(cell->next);
    }
}

static void count_references(void)
{
    struct cell *list = new_cell('P', new_cell('Q', NULL));
    struct cell *ring = new_cell('X', new_cell('Y', NULL));
    ring->next->next = ring;
    list->references = 1, ring->references = 2; /* each has its local; X also has Y */
    draw_heap("made");
    drop(list), drop(ring);
    draw_heap("dropped");
    printf("The two locals that pointed at P and X are gone, so P and Q were freed. But X\n"
           "still has %d reference, from Y, and Y has %d, from X.\n",
           ring->references, ring->next->references);
}

static struct cell *moved(struct cell *cell)
{
    if (cell && !cell->moved_to) {
        cell->moved_to = new_cell(cell->name, NULL);
        cell->moved_to->next = moved(cell->next);
    }
    return cell ? cell->moved_to : NULL;
}

/* Copies what the roots reach into a new space, and changes each root to the new address. */
static void copy_from(unsigned *first_root, unsigned *second_root)
{
    heap = new_space();
    *first_root = ADDRESS(moved((struct cell *)*first_root));
    *second_root = ADDRESS(moved((struct cell *)*second_root));
}

int main(void)
{
    mains_ebp = EBP;
    heap = new_space();

    heading("Mark and sweep: keep what the roots lead to, and free the rest");
    global = new_cell('A', new_cell('B', NULL));
    new_cell('C', global);
    struct cell *local = new_cell('D', NULL);
    register struct cell *in_register = new_cell('E', NULL);
    collect();
    printf("Each [ ] is a block, or cell, and [A -> B] means that cell A points at cell B.\n"
           "C pointed at a cell that is in use, but no root led to C itself, so C was\n"
           "freed.\n");

    heading("An integer that looks like a pointer keeps an unused cell in the heap");
    unsigned number = ADDRESS(local);
    printf("The pointers to %c and %c become NULL. An integer in main holds %u.\n", local->name,
           in_register->name, number);
    local = in_register = NULL;
    collect();
    printf("The collector cannot know whether that word is an integer or a pointer, so it\n"
           "keeps D. A collector that works in this way is called conservative.\n");

    heading("Reference counting cannot free a cycle");
    count_references();
    printf("Mark and sweep starts from the roots, so it frees the cycle:\n");
    collect();

    heading("Copying moves the used cells together, but is not safe in C");
    printf("  before   global = 0x%08x   the integer = %u\n", ADDRESS(global), number);
    copy_from((unsigned *)&global, &number);
    printf("  after    global = 0x%08x   the integer = %u\n", ADDRESS(global), number);
    printf("A copying collector moves the cells, so it must change every root to the new\n"
           "address. Here it has also changed the integer, which is wrong. Java can move\n"
           "objects because its compiler records which words are pointers.\n");
    return 0;
}
