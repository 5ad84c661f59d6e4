/* Access links and control links, as gcc's nested functions really have them. */
#pragma once

#include "frame.h"

struct activation {
    const char *function;
    unsigned ebp, esp;
    unsigned access_link; /* what it found in ecx; 0 if it is not nested */
    struct {
        const char *name;
        const int *address;
    } variable;
};

static struct activation activations[32];
static unsigned activation_count, incoming_ecx, entry_esp;

#define ENTER_WITH_LINK(link)                                \
    do {                                                     \
        __asm__ volatile("mov %%esp, %0" : "=m"(entry_esp)); \
        enter(__func__, EBP, entry_esp, link);               \
    } while (0)

/* One of these must be a function's first statement, while ecx is still what it was given. */
#define ENTER_OUTERMOST() ENTER_WITH_LINK(0)
#define ENTER_NESTED()                                          \
    do {                                                        \
        __asm__ volatile("mov %%ecx, %0" : "=m"(incoming_ecx)); \
        ENTER_WITH_LINK(incoming_ecx);                          \
    } while (0)

/* Says that the running function declares the int NAME. */
#define DECLARE(name) declare(EBP, #name, &(name))
#define RUNNING activation_at(EBP)

static inline void enter(const char *function, unsigned ebp, unsigned esp, unsigned link)
{
    while (activation_count > 0 && activations[activation_count - 1].ebp <= ebp)
        activation_count--; /* those have returned */
    if (activation_count == COUNT(activations))
        give_up("ENTER: too many calls deep");
    activations[activation_count++] = (struct activation){function, ebp, esp, link, {NULL, NULL}};
}

/* The activation whose frame holds ADDRESS, if any does. */
static inline struct activation *activation_at(unsigned address)
{
    for (unsigned i = 0; i < activation_count; i++)
        if (activations[i].esp <= address && address <= activations[i].ebp)
            return &activations[i];
    return NULL;
}

static inline void declare(unsigned ebp, const char *name, const int *address)
{
    activation_at(ebp)->variable.name = name;
    activation_at(ebp)->variable.address = address;
}

static inline struct activation *follow_access_link(const struct activation *from)
{
    return activation_at(from->access_link);
}

static inline struct activation *follow_control_link(const struct activation *from)
{
    return activation_at(control_link(from->ebp));
}

/* How many access links lead from FROM to TO. */
static inline int links_between(const struct activation *from, const struct activation *to)
{
    int links = 0;
    for (; from && from != to; from = follow_access_link(from))
        links++;
    return links;
}

/* The outermost function has depth 1, and each is one deeper than the one around it. */
static inline int depth_of(const struct activation *activation)
{
    return links_between(activation, NULL);
}

static inline void draw_link(unsigned link)
{
    if (activation_at(link))
        printf("  0x%08x %-8s", link, activation_at(link)->function);
    else
        printf("  %-19s", "-");
}

/* Draws every activation from the oldest to NEWEST, with where its two links lead. */
static inline void draw_links(const struct activation *newest)
{
    printf("  %-8s %5s  %-10s  %-19s  %s\n", "frame", "depth", "ebp", "control link, to",
           "access link, to");
    for (const struct activation *each = activations; each <= newest; each++) {
        printf("  %-8s %5d  0x%08x", each->function, depth_of(each), each->ebp);
        draw_link(control_link(each->ebp));
        draw_link(each->access_link);
        printf("\n");
    }
}
