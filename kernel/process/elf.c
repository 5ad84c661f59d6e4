/* Loads ELF files (System V ABI, chapter 5). Nothing is read in: each segment becomes a region
 * backed by the file, and its pages come when they are touched. */
#include "kernel/files/path.h"
#include "kernel/process/exec.h"
#include "lib/string.h"
#include "mm/mapping.h"
#include "mm/mmu.h"
#include "mm/user_copy.h"

#define MOST_SEGMENTS (PAGE_SIZE / sizeof(Elf32_Phdr))

/* A file whose headers have been checked. */
struct elf {
    struct inode *file;
    Elf32_Ehdr header;
    Elf32_Phdr interpreter; /* all zeros if it names none */
    vaddr_t lowest, highest;
    bool is_library;
};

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

static bool segment_is_sound(const struct inode *file, const Elf32_Phdr *segment)
{
    if (segment->p_filesz > segment->p_memsz || !is_user_range(segment->p_vaddr, segment->p_memsz))
        return false;
    return segment->p_filesz == 0 ||
           ((uint64_t)segment->p_offset + segment->p_filesz <= file->size &&
            page_offset(segment->p_offset) == page_offset(segment->p_vaddr));
}

static bool survey(struct inode *file, struct elf *elf)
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

static int map(struct address_space *space, struct map_request request)
{
    request.flags = MAP_PRIVATE | MAP_FIXED;
    return memory_place(space, &request) ?: memory_map(space, &request);
}

static int map_segment(struct address_space *space, const struct elf *elf,
                       const Elf32_Phdr *segment, vaddr_t bias)
{
    vaddr_t start = segment->p_vaddr + bias, file_end = start + segment->p_filesz;
    vaddr_t end = start + segment->p_memsz;
    uint32_t flags = segment->p_flags;
    enum region_kind kind = flags & PF_X ? KIND_CODE : flags & PF_W ? KIND_DATA : KIND_RODATA;
    struct map_request request = {
        .address = page_round_down(start),
        .length = file_end - page_round_down(start),
        .protection = (flags & PF_R ? PROT_READ : 0) | (flags & PF_W ? PROT_WRITE : 0) |
                      (flags & PF_X ? PROT_EXEC : 0),
        .backing = &elf->file->backing,
        .first_index = segment->p_offset / PAGE_SIZE,
        .kind = elf->is_library ? KIND_LIBRARY : kind,
    };
    int error = segment->p_filesz ? map(space, request) : 0;
    if (error || end == file_end)
        return error;

    /* .bss takes no room in the file. It starts within the data's last page, where the file goes
     * on with other things, so that tail is zeroed by hand. */
    vaddr_t zeros = segment->p_filesz ? page_round_up(file_end) : request.address;
    if (zeros > file_end && space_poke(space, file_end, physical_to_kernel(zero_frame),
                                       zeros - file_end) != FAULT_RESOLVED)
        return -ENOMEM;
    if (end <= zeros)
        return 0;
    return map(space, (struct map_request){.address = zeros,
                                           .length = end - zeros,
                                           .protection = request.protection | PROT_WRITE,
                                           .kind = elf->is_library ? KIND_LIBRARY : KIND_BSS});
}

static int choose_bias(const struct address_space *space, const struct elf *elf, vaddr_t *bias)
{
    uint32_t size = page_round_up(elf->highest - elf->lowest);
    vaddr_t base = elf->lowest;
    if (elf->header.e_type == ET_DYN)
        base =
            elf->interpreter.p_type && !elf->is_library ? PIE_BASE : region_find_gap(space, size);
    *bias = base - elf->lowest;
    if (base < USER_START || !is_user_range(base, size) || !range_is_free(space, base, base + size))
        return -ENOMEM;
    return 0;
}

static int map_file(struct address_space *space, const struct elf *elf, struct loaded_elf *loaded)
{
    const Elf32_Ehdr *header = &elf->header;
    Elf32_Phdr segment;
    int error = choose_bias(space, elf, &loaded->bias);

    loaded->entry = header->e_entry + loaded->bias;
    loaded->end = elf->highest + loaded->bias;
    loaded->header_count = header->e_phnum;
    loaded->wants_executable_stack = true;
    for (unsigned index = 0; !error && elf_read_segment(elf->file, header, index, &segment);
         index++) {
        if (segment.p_type == PT_GNU_STACK)
            loaded->wants_executable_stack = segment.p_flags & PF_X;
        if (segment.p_type != PT_LOAD)
            continue;
        if (header->e_phoff - segment.p_offset < segment.p_filesz)
            loaded->program_headers =
                segment.p_vaddr + loaded->bias + (header->e_phoff - segment.p_offset);
        loaded->data_size = segment.p_filesz;
        error = map_segment(space, elf, &segment, loaded->bias);
    }
    return error;
}

static int load_interpreter(struct image *image, const struct elf *program)
{
    char path[PATH_MAX];
    size_t size = program->interpreter.p_filesz;
    if (size < 2 || size > sizeof path ||
        contents_read(program->file, program->interpreter.p_offset, path, size) != size ||
        path[size - 1] != '\0')
        return -ENOEXEC;

    struct inode *file;
    struct elf interpreter;
    int error = path_find_executable(path, &file);
    if (error)
        return error;
    if (!survey(file, &interpreter))
        return -ELIBBAD;
    interpreter.is_library = true;
    return map_file(image->space, &interpreter, &image->interpreter);
}

int elf_load(struct image *image, struct inode *file)
{
    struct elf program;
    if (!survey(file, &program))
        return -ENOEXEC;
    int error = map_file(image->space, &program, &image->program);
    if (error)
        return error;

    /* A static PIE lies among the mappings, where a heap would have no room to grow. */
    bool is_static_pie = program.header.e_type == ET_DYN && !program.interpreter.p_type;
    vaddr_t heap = is_static_pie ? PIE_BASE : page_round_up(image->program.end);
    image->space->break_start = image->space->program_break = heap;
    image->space->file_data_size = image->program.data_size;
    return program.interpreter.p_type ? load_interpreter(image, &program) : 0;
}
