/* exec: a new program in an old process. The new image is built aside, so a failure leaves the
 * old one untouched. Functions that return int give 0 or a negated errno. */
#pragma once

#include <linux/elf.h>

#include "kernel/buffer.h"
#include "kernel/files/inode.h"
#include "kernel/process/process.h"

/* The arguments and then the environment, each string with its final zero, end to end. */
struct arguments {
    struct buffer strings;
    unsigned argument_count, environment_count;
};

/* An ELF file, once it is in memory. */
struct loaded_elf {
    vaddr_t bias; /* added to every address in the file; 0 unless it is position-independent */
    vaddr_t entry, program_headers, end;
    uint32_t header_count, data_size;
    bool wants_executable_stack;
};

struct image {
    struct address_space *space;
    struct loaded_elf program, interpreter; /* the interpreter is ld.so, or all zeros */
    struct start_layout start;
};

/* Makes the current process run the file at PATH, an ELF file or a script (script.c). */
int exec_program(const char *path, struct arguments *arguments);

/* The same for an ELF FILE that has been found. */
int exec_elf(struct inode *file, const char *path, const struct arguments *arguments);

/* Maps FILE, and the interpreter that it names, into IMAGE. */
int elf_load(struct image *image, struct inode *file);

/* Reads the header of an i386 executable or library; false if FILE is anything else. */
bool elf_read_header(struct inode *file, Elf32_Ehdr *header);
bool elf_read_segment(struct inode *file, const Elf32_Ehdr *header, unsigned index,
                      Elf32_Phdr *segment);

/* Makes the stack, with all that a program finds there at its first instruction. */
int initial_stack_build(struct image *image, const char *path, const struct arguments *arguments);
