/* Finds function names in the ELF file behind a region. */
#include "kernel/explain/code.h"
#include "kernel/files/path.h"
#include "kernel/lifecycle/elf_file.h"
#include "kernel/process/process.h"

#define MOST_SYMBOLS 100000 /* a damaged file may claim billions */

static bool read_section(struct inode *file, const Elf32_Ehdr *header, unsigned index,
                         Elf32_Shdr *section)
{
    uint64_t offset = (uint64_t)header->e_shoff + index * sizeof *section;
    return index < header->e_shnum &&
           contents_read(file, offset, section, sizeof *section) == sizeof *section;
}

/* The full table if the file has one; a stripped library still lists what it exports. */
static bool find_table(struct inode *file, const Elf32_Ehdr *header, Elf32_Shdr *table)
{
    Elf32_Shdr section;
    table->sh_type = SHT_NULL;
    for (unsigned index = 0; read_section(file, header, index, &section); index++)
        if (section.sh_type == SHT_SYMTAB || (section.sh_type == SHT_DYNSYM && !table->sh_type))
            *table = section;
    return table->sh_type != SHT_NULL;
}

/* The ELF file that is mapped at ADDRESS, with its HEADER; or NULL. */
static struct inode *file_at(vaddr_t address, Elf32_Ehdr *header)
{
    const struct region *region = region_containing(current_process->space, address);
    struct inode *file = region && region->backing ? inode_of(region->backing) : NULL;
    return file && elf_read_header(file, header) ? file : NULL;
}

/* The address that FILE itself gives to the byte that is mapped at ADDRESS, or 0. */
static vaddr_t linked_address(struct inode *file, const Elf32_Ehdr *header, vaddr_t address)
{
    const struct region *region = region_containing(current_process->space, address);
    uint32_t offset = region_index(region, address) * PAGE_SIZE + page_offset(address);
    Elf32_Phdr segment;
    for (unsigned index = 0; elf_read_segment(file, header, index, &segment); index++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return segment.p_vaddr + (offset - segment.p_offset);
    return 0;
}

bool code_is_past_segment(vaddr_t address)
{
    Elf32_Ehdr header;
    struct inode *file = file_at(address, &header);
    return file && !linked_address(file, &header, address);
}

bool code_find_function(vaddr_t address, struct function *function)
{
    Elf32_Ehdr header;
    Elf32_Shdr table, names;
    struct inode *file = file_at(address, &header);
    if (!file || !find_table(file, &header, &table) ||
        !read_section(file, &header, table.sh_link, &names))
        return false;

    vaddr_t linked = linked_address(file, &header, address);
    *function = (struct function){0};
    Elf32_Sym symbol;
    for (unsigned i = 0; i < MIN(table.sh_size / sizeof symbol, MOST_SYMBOLS); i++) {
        if (!contents_read(file, table.sh_offset + i * sizeof symbol, &symbol, sizeof symbol))
            break;
        if (ELF32_ST_TYPE(symbol.st_info) != STT_FUNC || linked - symbol.st_value >= symbol.st_size)
            continue;
        function->start = address - (linked - symbol.st_value);
        contents_read(file, (uint64_t)names.sh_offset + symbol.st_name, function->name,
                      sizeof function->name - 1);
        if (function->name[0] != '_') /* of several names, the public one */
            break;
    }
    return function->start != 0;
}

void code_print_name(struct sink *sink, vaddr_t address)
{
    struct function function;
    const struct region *region = region_containing(current_process->space, address);
    const struct entry *name = region && region->backing ? inode_of(region->backing)->entry : NULL;
    if (code_find_function(address, &function))
        print(sink, "%s", function.name);
    else if (name)
        print(sink, "code in %s", name->name);
    else
        print(sink, "the program");
}
