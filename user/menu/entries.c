#include "entries.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH "/menu"

struct launch launch;
struct entry *entries;
int entry_count;

static char *read_text(FILE *file)
{
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', file) < 0)
        errx(EXIT_FAILURE, PATH " is cut short");
    return text;
}

static int read_number(FILE *file)
{
    char *text = read_text(file);
    int number = atoi(text);
    free(text);
    return number;
}

static char **read_list(FILE *file, int first)
{
    int end = first + read_number(file);
    char **list = calloc(end + 1, sizeof *list);
    if (!list)
        err(EXIT_FAILURE, PATH);
    for (int i = first; i < end; i++)
        list[i] = read_text(file);
    return list;
}

void entries_load(void)
{
    FILE *file = fopen(PATH, "r");
    if (!file)
        err(EXIT_FAILURE, PATH);
    launch.timeout = read_number(file);
    launch.arguments = read_list(file, 1);
    launch.environment = read_list(file, 0);
    do {
        struct entry *grown = realloc(entries, (entry_count + 1) * sizeof *entries);
        if (!grown)
            err(EXIT_FAILURE, PATH);
        entries = grown;
        struct entry *entry = &entries[entry_count++];
        entry->name = read_text(file);
        entry->chapter = read_text(file);
        entry->title = read_text(file);
        entry->opening = read_text(file);
        entry->closing = read_text(file);
        entry->if_absent = read_text(file);
        entry->intended_status = read_number(file);
        entry->intro = read_number(file);
        entry->prompt = read_text(file);
        entry->verdicts = read_list(file, 0);
    } while (ungetc(getc(file), file) != EOF);
    fclose(file);
}

const struct entry *entries_find(const char *wanted)
{
    for (int i = 0; i < entry_count; i++)
        if (strcmp(entries[i].name, wanted) == 0)
            return &entries[i];
    char *rest;
    long number = strtol(wanted, &rest, 10);
    return !*rest && number >= 1 && number <= entry_count ? &entries[number - 1] : NULL;
}
