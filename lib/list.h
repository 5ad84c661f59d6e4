/* A circular, doubly linked list whose links live inside the listed structures. */
#pragma once

#include "lib/base.h"

struct list {
    struct list *previous, *next;
};

/* Makes HEAD an empty list. */
static inline void list_init(struct list *head)
{
    head->previous = head->next = head;
}

/* Says whether the list holds nothing but its head. */
static inline bool list_is_empty(const struct list *head)
{
    return head->next == head;
}

/* Adds LINK at the end of the list. */
static inline void list_append(struct list *head, struct list *link)
{
    link->previous = head->previous;
    link->next = head;
    head->previous->next = link;
    head->previous = link;
}

/* Takes LINK out of the list that it is in. */
static inline void list_remove(struct list *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

/* Visits each structure of TYPE in the list, as EACH. Its link is its field MEMBER. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses */
#define LIST_FOR_EACH(each, head, type, member)                                            \
    for (type *each = CONTAINER_OF((head)->next, type, member); &(each)->member != (head); \
         (each) = CONTAINER_OF((each)->member.next, type, member))
/* NOLINTEND(bugprone-macro-parentheses) */
