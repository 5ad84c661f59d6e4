/* A system call with one bug for each value of its first argument. The tests add it to a copy of
 * the kernel. A comment in square brackets marks the line that the report must blame. */
#include "kernel/process/process.h"
#include "mm/kmalloc.h"
#include "mm/page.h"

struct node {
    int value;
    struct node *next;
};

static struct node *volatile no_node;
static volatile int zero;
static paddr_t kept;

static long insert(struct node *node, int value)
{
    node->value = value; /* [null] */
    return value;
}

static long descend(int depth)
{
    volatile int local = depth;
    return zero ? 0 : descend(depth + 1) + local; /* [overflow] */
}

static long use_after_free(void)
{
    struct node *kept_too = kmalloc(sizeof *kept_too), *node = kmalloc_zeroed(sizeof *node);
    kfree(node);
    return node->next->value + !kept_too; /* [freed] */
}

static long release_twice(void)
{
    paddr_t frame = frame_alloc();
    frame_release(frame);
    frame_release(frame); /* [twice] */
    return 0;
}

long sys_planted(int bug, vaddr_t pointer)
{
    switch (bug) {
    case 1:
        return insert(no_node, 7);
    case 2:
        for (;;) { /* [loop] */
        }
    case 3:
        return descend(0);
    case 4:
        return frame_alloc() == NO_FRAME; /* [leak] */
    case 5:
        *(int *)pointer = 42; /* [user] */
        return 0;
    case 6:
        return use_after_free();
    case 7:
        return release_twice();
    case 8:
        return bug / zero; /* [divide] */
    case 9:
        frame_hold(pte_frame(page_lookup(current_process->space, pointer)));
        return 0;
    default: /* no bug: the kernel may keep a frame */
        kept = frame_alloc();
        return kept == NO_FRAME;
    }
}
