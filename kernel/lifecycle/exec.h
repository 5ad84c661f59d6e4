/* exec puts a new program into an old process. The new image is built aside, so a failure leaves
 * the old one untouched. Functions that return int give 0 or a negated errno. */
#pragma once

#include "kernel/files/inode.h"
#include "kernel/process/arguments.h"
#include "kernel/process/process.h"

/* An ELF file, once it is in memory. */
struct loaded_elf {
    vaddr_t bias; /* added to every address in the file; 0 unless it is position-independent */
    vaddr_t entry, program_headers, end;
    uint32_t header_count;
    bool wants_executable_stack;
};

struct image {
    struct address_space *space;
    struct loaded_elf program, interpreter; /* the interpreter is ld.so, or all zeros */
    struct start_layout start;
};

/* Makes the current process run the file at PATH. script.c finds the file, and calls exec_elf. */
int exec_program(const char *path, struct arguments *arguments);
const char *exec_error_in_words(int error);

/* Makes the current process run an ELF FILE (exec.c). */
int exec_elf(struct inode *file, const char *path, const struct arguments *arguments);

/* Maps FILE, and the interpreter that it names, into IMAGE (elf.c). */
int elf_load(struct image *image, struct inode *file);

/* Makes the stack, with all that a program finds there when it starts (initial_stack.c). */
int initial_stack_build(struct image *image, const char *path, const struct arguments *arguments);

/* Appends what ld.so and glibc want to know of IMAGE and the machine (auxiliary_vector.c). The
 * other arguments are addresses on the new stack. */
void auxiliary_vector_append(struct buffer *table, const struct image *image, vaddr_t path,
                             vaddr_t platform, vaddr_t random);
