/* Reads and checks the headers of an ELF file (System V ABI, chapters 4 and 5). */
#pragma once

#include <linux/elf.h>

#include "kernel/files/inode.h"

/* A file whose headers have been checked. */
struct elf {
    struct inode *file;
    Elf32_Ehdr header;
    Elf32_Phdr interpreter;  /* the segment that names one; all zeros if there is none */
    vaddr_t lowest, highest; /* the addresses that its segments take up */
    bool is_library;
};

/* Fills in ELF. False unless FILE is an i386 executable or library whose segments make sense. */
bool elf_open(struct inode *file, struct elf *elf);

/* Opens the interpreter that PROGRAM names; 0 or a negated errno. */
int elf_open_interpreter(const struct elf *program, struct elf *interpreter);

/* Each gives false if FILE has no such header. */
bool elf_read_header(struct inode *file, Elf32_Ehdr *header);
bool elf_read_segment(struct inode *file, const Elf32_Ehdr *header, unsigned index,
                      Elf32_Phdr *segment);
