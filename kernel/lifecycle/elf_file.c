#include "kernel/lifecycle/elf_file.h"

#include "kernel/files/path.h"
#include "lib/string.h"

#define MOST_SEGMENTS (PAGE_SIZE / sizeof(Elf32_Phdr))

bool elf_read_header(struct inode *file, Elf32_Ehdr *header)
{
    return contents_read(file, 0, header, sizeof *header) == sizeof *header &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_ident[EI_CLASS] == ELFCLASS32 && header->e_machine == EM_386 &&
           (header->e_type == ET_EXEC || header->e_type == ET_DYN) &&
           header->e_phentsize == sizeof(Elf32_Phdr) && header->e_phnum <= MOST_SEGMENTS;
}

bool elf_read_segment(struct inode *file, const Elf32_Ehdr *header, unsigned index,
                      Elf32_Phdr *segment)
{
    uint64_t offset = (uint64_t)header->e_phoff + index * sizeof *segment;
    return index < header->e_phnum &&
           contents_read(file, offset, segment, sizeof *segment) == sizeof *segment;
}

/* Says whether SEGMENT lies within FILE and below the kernel, and can be mapped page by page. */
static bool segment_is_sound(const struct inode *file, const Elf32_Phdr *segment)
{
    if (segment->p_filesz > segment->p_memsz || !is_user_range(segment->p_vaddr, segment->p_memsz))
        return false;
    return segment->p_filesz == 0 ||
           ((uint64_t)segment->p_offset + segment->p_filesz <= file->size &&
            page_offset(segment->p_offset) == page_offset(segment->p_vaddr));
}

bool elf_open(struct inode *file, struct elf *elf)
{
    *elf = (struct elf){.file = file, .lowest = UINT32_MAX};
    if (!elf_read_header(file, &elf->header))
        return false;
    for (unsigned index = 0; index < elf->header.e_phnum; index++) {
        Elf32_Phdr segment;
        if (!elf_read_segment(file, &elf->header, index, &segment))
            return false;
        if (segment.p_type == PT_INTERP && !elf->interpreter.p_type)
            elf->interpreter = segment;
        if (segment.p_type != PT_LOAD)
            continue;
        if (!segment_is_sound(file, &segment))
            return false;
        elf->lowest = MIN(elf->lowest, page_round_down(segment.p_vaddr));
        elf->highest = MAX(elf->highest, segment.p_vaddr + segment.p_memsz);
    }
    return elf->lowest < elf->highest;
}

int elf_open_interpreter(const struct elf *program, struct elf *interpreter)
{
    char path[PATH_MAX];
    size_t size = program->interpreter.p_filesz;
    if (size < 2 || size > sizeof path ||
        contents_read(program->file, program->interpreter.p_offset, path, size) != size ||
        path[size - 1] != '\0')
        return -ENOEXEC;

    struct inode *file;
    int error = path_find_executable(path, &file);
    if (error)
        return error;
    if (!elf_open(file, interpreter))
        return -ELIBBAD;
    interpreter->is_library = true;
    return 0;
}
