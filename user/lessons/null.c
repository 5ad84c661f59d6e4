/* What happens when a program uses a null pointer, and why. */
#include <sys/mman.h>

#include <cutaway/faults.h>

struct node {
    int key, value;
    struct node *next;
};

/* Asks for each page in turn, from address 0, until the kernel agrees. */
static unsigned lowest_mappable_address(void)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    unsigned address = 0;
    while (mmap((void *)address, 1, PROT_READ, flags, -1, 0) == MAP_FAILED) {
        if (address == 0)
            printf("  asking for memory at address 0, with mmap, is refused: %s\n",
                   strerror(errno));
        address += getpagesize();
    }
    munmap((void *)address, 1);
    return address;
}

static void set_value(struct node *node, int value)
{
    node->value = value;
}

int main(void)
{
    struct node *node = NULL;
    struct node copy;

    heading("Reading through NULL");
    printf("node is NULL, which is address %u. This program catches the signal of each\n"
           "fault, so that it can continue.\n",
           ADDRESS(node));
    ATTEMPT(copy.key = node->key);
    ATTEMPT(copy.next = node->next);
    printf("The address of a member is the pointer plus the member's offset, which is its\n"
           "distance from the start of the struct. So not every fault is at address 0.\n");

    heading("The lowest addresses are reserved");
    unsigned lowest = lowest_mappable_address();
    printf("  the lowest page that mmap gives is at 0x%08x\n", lowest);
    printf("There can never be memory in the first %u KB. If there were, a null pointer\n"
           "would read or change it, and you would not notice. Instead, the program stops\n"
           "at the line that uses the pointer.\n",
           lowest / KB);

    heading("Writing through NULL, without catching the signal");
    printf("  node->value = 7\n");
    set_value(node, 7);
    return copy.key;
}
