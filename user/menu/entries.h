/* What the image holds, from the file /menu, which tools/cutaway/course/menu.py writes. */
#pragma once

#include <stdbool.h>

struct entry {
    const char *name; /* the program is /home/NAME */
    const char *chapter, *title;
    const char *opening, *closing; /* the text before and after the program; may be empty */
    const char *if_absent;         /* why the image may lack the program; empty if it must not */
    int intended_status;           /* as a shell gives it: 128 + N for signal N */
    bool intro;
    const char *prompt; /* asks for the prediction */
    char **verdicts;    /* what to say after each choice, from a onward; it ends in NULL */
};

/* How every program is started. The lists end in NULL. */
struct launch {
    int timeout;      /* in milliseconds; 0 for none */
    char **arguments; /* the first is left for the program's path */
    char **environment;
};

extern struct launch launch;
extern struct entry *entries;
extern int entry_count;

/* Reads at least one entry, or says why not and exits. */
void entries_load(void);

/* The entry with this name, or else this number, counting from 1; or NULL. */
const struct entry *entries_find(const char *wanted);
