#pragma once

struct node {
    int value;
    struct node *next;
};

void insert(struct node **link, int value);
