/* A process's table of file descriptors. */
#pragma once

#include "kernel/files/file.h"
#include "kernel/process/resources.h"

struct descriptor_table {
    unsigned count; /* slots from here on hold nothing, and may be uninitialised */
    struct file *files[DESCRIPTOR_LIMIT];
    bool close_on_exec[DESCRIPTOR_LIMIT];
};

/* The file behind NUMBER, or NULL. A process that has ended has no TABLE. */
static inline struct file *descriptors_find(const struct descriptor_table *table, unsigned number)
{
    return table && number < table->count ? table->files[number] : NULL;
}

/* Those named descriptor_ act on the current process. */

struct file *descriptor_file(int number);

/* The first free number from LOWEST, or -EMFILE. */
int descriptor_first_free(unsigned lowest);

/* Gives the caller's use of FILE to the first free number from LOWEST, which it returns. If there
 * is none, FILE is released, and the result is -EMFILE. */
int descriptor_install(struct file *file, unsigned lowest, bool close_on_exec);

/* One more than the highest number allowed. */
unsigned descriptor_limit(void);
int descriptor_close(int number);

/* A table with the same open files as MODEL, or an empty one if that is NULL; or NULL. */
struct descriptor_table *descriptors_create(const struct descriptor_table *model);

/* Closes every descriptor of *TABLE, if there is one, and sets that to NULL. */
void descriptors_destroy(struct descriptor_table **table);
void descriptors_close_for_exec(struct descriptor_table *table);
