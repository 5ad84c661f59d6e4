/* A balanced (AVL) search tree whose nodes live inside the structures that it orders.
 * Every operation is logarithmic, and none allocates. */
#pragma once

#include "lib/base.h"

enum side {
    LEFT,
    RIGHT
};

struct tree_node {
    struct tree_node *parent, *child[2];
    int height;
};

struct tree {
    struct tree_node *root;
    /* Optional: recomputes what NODE records about its subtree, from its children's records. */
    void (*summarise)(struct tree_node *node);
};

/* Says whether NODE sorts before KEY. */
typedef bool tree_precedes(const struct tree_node *node, const void *key);

/* The first node that does not precede KEY, or NULL. Inline, so that PRECEDES is too. */
static inline struct tree_node *tree_search(const struct tree *tree, tree_precedes *precedes,
                                            const void *key)
{
    struct tree_node *found = NULL;
    for (struct tree_node *node = tree->root; node;) {
        if (precedes(node, key)) {
            node = node->child[RIGHT];
        } else {
            found = node;
            node = node->child[LEFT];
        }
    }
    return found;
}

/* Adds NODE just before SUCCESSOR, or last if that is NULL. */
void tree_insert_before(struct tree *tree, struct tree_node *successor, struct tree_node *node);
void tree_remove(struct tree *tree, struct tree_node *node);

/* Brings heights, balance and summaries up to date, from NODE to the root. */
void tree_refresh(struct tree *tree, struct tree_node *node);

/* The node just before (LEFT) or after (RIGHT) NODE, or NULL. */
struct tree_node *tree_neighbour(const struct tree_node *node, enum side side);
