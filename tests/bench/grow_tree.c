/* Grows a search tree without end, so that a trace has more calls and more heap at every step. */
#include <stdlib.h>

struct node {
    int key;
    struct node *left, *right;
};

static struct node *insert(struct node *tree, int key)
{
    if (!tree) {
        tree = calloc(1, sizeof *tree);
        tree->key = key;
    } else if (key < tree->key) {
        tree->left = insert(tree->left, key);
    } else {
        tree->right = insert(tree->right, key);
    }
    return tree;
}

int main(void)
{
    for (struct node *tree = NULL;;)
        tree = insert(tree, rand() % 1000);
}
