#include "lib/tree.h"

static int height(const struct tree_node *node)
{
    return node ? node->height : 0;
}

static struct tree_node *outermost(struct tree_node *node, enum side side)
{
    while (node && node->child[side])
        node = node->child[side];
    return node;
}

static void attach(struct tree_node *parent, enum side side, struct tree_node *child)
{
    parent->child[side] = child;
    if (child)
        child->parent = parent;
}

/* Hangs HEIR where NODE hangs now. */
static void replace(struct tree *tree, struct tree_node *node, struct tree_node *heir)
{
    struct tree_node *parent = node->parent;
    if (parent)
        parent->child[parent->child[RIGHT] == node] = heir;
    else
        tree->root = heir;
    if (heir)
        heir->parent = parent;
}

static inline void recompute(struct tree *tree, struct tree_node *node)
{
    node->height = 1 + MAX(height(node->child[LEFT]), height(node->child[RIGHT]));
    if (tree->summarise)
        tree->summarise(node);
}

/* Lifts NODE's child on SIDE into NODE's place, keeping the order, and returns it. */
static struct tree_node *rotate(struct tree *tree, struct tree_node *node, enum side side)
{
    struct tree_node *lifted = node->child[side];
    replace(tree, node, lifted);
    attach(node, side, lifted->child[!side]);
    attach(lifted, !side, node);
    recompute(tree, node);
    recompute(tree, lifted);
    return lifted;
}

void tree_refresh(struct tree *tree, struct tree_node *node)
{
    for (; node; node = node->parent) {
        int lean = height(node->child[RIGHT]) - height(node->child[LEFT]);
        if (lean >= -1 && lean <= 1) {
            recompute(tree, node);
            continue;
        }
        enum side heavy = lean > 0 ? RIGHT : LEFT;
        struct tree_node *child = node->child[heavy];
        ASSERT(child);
        if (height(child->child[!heavy]) > height(child->child[heavy]))
            rotate(tree, child, !heavy);
        node = rotate(tree, node, heavy);
    }
}

void tree_insert_before(struct tree *tree, struct tree_node *successor, struct tree_node *node)
{
    *node = (struct tree_node){0};
    if (!tree->root)
        tree->root = node;
    else if (successor && !successor->child[LEFT])
        attach(successor, LEFT, node);
    else
        attach(outermost(successor ? successor->child[LEFT] : tree->root, RIGHT), RIGHT, node);
    tree_refresh(tree, node);
}

void tree_remove(struct tree *tree, struct tree_node *node)
{
    if (!node->child[LEFT] || !node->child[RIGHT]) {
        replace(tree, node, node->child[node->child[LEFT] ? LEFT : RIGHT]);
        tree_refresh(tree, node->parent);
        return;
    }
    /* The next node in order has no left child, so it can leave its place and take this one. */
    struct tree_node *heir = outermost(node->child[RIGHT], LEFT);
    struct tree_node *lowest_changed = heir->parent == node ? heir : heir->parent;
    replace(tree, heir, heir->child[RIGHT]);
    replace(tree, node, heir);
    attach(heir, LEFT, node->child[LEFT]);
    attach(heir, RIGHT, node->child[RIGHT]);
    tree_refresh(tree, lowest_changed);
}

struct tree_node *tree_neighbour(const struct tree_node *node, enum side side)
{
    if (node->child[side])
        return outermost(node->child[side], !side);
    while (node->parent && node->parent->child[side] == node)
        node = node->parent;
    return node->parent;
}
