#include "kernel/files/descriptors.h"

#include "kernel/process/process.h"
#include "mm/kmalloc.h"

struct file *descriptor_file(int number)
{
    return descriptors_find(current_process->descriptors, number);
}

unsigned descriptor_limit(void)
{
    return MIN(DESCRIPTOR_LIMIT, current_process->limits[RLIMIT_NOFILE].rlim_cur);
}

int descriptor_first_free(unsigned lowest)
{
    while (descriptor_file(lowest))
        lowest++;
    return lowest < descriptor_limit() ? (int)lowest : -EMFILE;
}

int descriptor_install(struct file *file, unsigned lowest, bool close_on_exec)
{
    struct descriptor_table *table = current_process->descriptors;
    int number = descriptor_first_free(lowest);
    if (number < 0) {
        file_release(file);
        return number;
    }
    while (table->count <= (unsigned)number)
        table->files[table->count++] = NULL;
    table->files[number] = file;
    table->close_on_exec[number] = close_on_exec;
    return number;
}

static void close_slot(struct descriptor_table *table, unsigned number)
{
    if (table->files[number])
        file_release(table->files[number]);
    table->files[number] = NULL;
}

int descriptor_close(int number)
{
    if (!descriptor_file(number))
        return -EBADF;
    close_slot(current_process->descriptors, number);
    return 0;
}

struct descriptor_table *descriptors_create(const struct descriptor_table *model)
{
    struct descriptor_table *table = kmalloc(sizeof *table);
    if (!table)
        return NULL;
    table->count = model ? model->count : 0;
    for (unsigned number = 0; number < table->count; number++) {
        table->close_on_exec[number] = model->close_on_exec[number];
        if ((table->files[number] = model->files[number]))
            table->files[number]->users++;
    }
    return table;
}

void descriptors_destroy(struct descriptor_table **table)
{
    for (unsigned number = 0; *table && number < (*table)->count; number++)
        close_slot(*table, number);
    kfree(*table);
    *table = NULL;
}

void descriptors_close_for_exec(struct descriptor_table *table)
{
    for (unsigned number = 0; number < table->count; number++)
        if (table->close_on_exec[number])
            close_slot(table, number);
}
