/* What happens when a program follows NULL, and why. */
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
    printf("node is NULL, which is address %u. This program catches each fault, to go on.\n",
           ADDRESS(node));
    ATTEMPT(copy.key = node->key);
    ATTEMPT(copy.next = node->next);
    printf("A member's address is the pointer plus its offset, so not every fault is at 0.\n");

    heading("The lowest addresses are reserved");
    unsigned lowest = lowest_mappable_address();
    printf("  the lowest page that can be had is at 0x%08x\n", lowest);
    printf("Nothing can ever be in the first %u KB. If something were, the mistake would\n"
           "quietly read or change it. As it is, the program stops at the very line.\n",
           lowest / KB);

    heading("Writing through NULL, with nothing to catch the fault");
    printf("  node->value = 7\n");
    set_value(node, 7);
    return copy.key;
}
