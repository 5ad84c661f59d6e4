#include "kernel/recorder/points.h"

#include "kernel/process/process.h"
#include "mm/kmalloc.h"
#include "mm/peek.h"

static struct tree points;
static struct point *lifted;

static bool precedes(const struct tree_node *node, const void *address)
{
    return CONTAINER_OF(node, struct point, node)->address < *(const vaddr_t *)address;
}

static struct point *point_from(vaddr_t address)
{
    struct tree_node *node = tree_search(&points, precedes, &address);
    return node ? CONTAINER_OF(node, struct point, node) : NULL;
}

struct point *point_at(vaddr_t address)
{
    struct point *point = point_from(address);
    return point && point->address == address ? point : NULL;
}

/* Does nothing if the program has replaced or unmapped its code. */
static void replace_byte(vaddr_t address, uint8_t old, uint8_t new)
{
    paddr_t frame = space_frame_seen_at(current_process->space, address);
    if (frame == NO_FRAME || frame == zero_frame)
        return;
    uint8_t *byte = physical_to_kernel(frame + page_offset(address));
    if (*byte == old)
        *byte = new;
}

static void list_as_lifted(struct point *point)
{
    if (point->is_lifted)
        return;
    point->is_lifted = true;
    point->next_lifted = lifted;
    lifted = point;
}

bool point_set(vaddr_t address, enum point_kind kind)
{
    struct point *point = point_at(address), *successor = point_from(address);
    if (!point) {
        if (!(point = kmalloc_zeroed(sizeof *point)))
            return false;
        point->address = address;
        space_peek(current_process->space, &point->covered, address, 1);
        tree_insert_before(&points, successor ? &successor->node : NULL, &point->node);
        list_as_lifted(point);
    }
    point->kind = kind;
    return true;
}

void point_lift(struct point *point)
{
    replace_byte(point->address, INT3, point->covered);
    list_as_lifted(point);
}

bool points_lift_page(vaddr_t address)
{
    vaddr_t page = page_round_down(address);
    bool has_any = false;
    for (struct point *point = point_from(page); point && point->address - page < PAGE_SIZE;
         point = point_from(point->address + 1)) {
        point_lift(point);
        has_any = true;
    }
    return has_any;
}

void points_lift_all(void)
{
    for (struct point *point = point_from(0); point; point = point_from(point->address + 1))
        point_lift(point);
}

void points_plant(struct point *exception)
{
    for (; lifted; lifted = lifted->next_lifted) {
        lifted->is_lifted = false;
        if (lifted != exception)
            replace_byte(lifted->address, lifted->covered, INT3);
    }
    if (exception)
        point_lift(exception);
}
