/* Names for addresses, from the symbol table in the program's own ELF file. */
#pragma once

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "lesson.h"

struct symbol {
    const char *name; /* NULL when the address has none */
    unsigned start;
};

static inline const char *own_file(void)
{
    static const char *file;
    if (!file) {
        int fd = open("/proc/self/exe", O_RDONLY);
        file = (const char *)mmap(NULL, lseek(fd, 0, SEEK_END), PROT_READ, MAP_PRIVATE, fd, 0);
        require(file != MAP_FAILED, "/proc/self/exe");
        close(fd);
    }
    return file;
}

struct section {
    const uint8_t *start;
    unsigned size; /* 0 if the file has no such section, or has it compressed */
};

static inline struct section own_section(const char *name)
{
    const char *file = own_file();
    const Elf32_Ehdr *header = (const Elf32_Ehdr *)file;
    const Elf32_Shdr *sections = (const Elf32_Shdr *)(file + header->e_shoff);
    const char *names = file + sections[header->e_shstrndx].sh_offset;
    for (const Elf32_Shdr *each = sections; each < sections + header->e_shnum; each++)
        if (strcmp(names + each->sh_name, name) == 0 && !(each->sh_flags & SHF_COMPRESSED))
            return (struct section){(const uint8_t *)file + each->sh_offset, each->sh_size};
    return (struct section){NULL, 0};
}

/* The function or static variable that covers ADDRESS. */
static inline struct symbol symbol_at(unsigned address)
{
    const char *file = own_file();
    const Elf32_Ehdr *header = (const Elf32_Ehdr *)file;
    const Elf32_Shdr *sections = (const Elf32_Shdr *)(file + header->e_shoff);

    for (const Elf32_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const Elf32_Sym *symbols = (const Elf32_Sym *)(file + table->sh_offset);
        const char *names = file + sections[table->sh_link].sh_offset;
        for (unsigned i = 0; i < table->sh_size / sizeof *symbols; i++)
            if (address - symbols[i].st_value < symbols[i].st_size)
                return (struct symbol){names + symbols[i].st_name, symbols[i].st_value};
    }
    return (struct symbol){NULL, 0};
}

static inline const char *name_at(unsigned address)
{
    const char *name = symbol_at(address).name;
    return name ? name : "?";
}
