/* Loads ELF files. Nothing is read in: each segment becomes a region that is backed by the file,
 * and its pages come when they are touched. */
#include "kernel/lifecycle/elf_file.h"
#include "kernel/lifecycle/exec.h"
#include "mm/mapping.h"
#include "mm/user_copy.h"

/* Maps REQUEST at exactly its address, as a program's mmap would. */
static int map(struct address_space *space, struct map_request request)
{
    request.flags = MAP_PRIVATE | MAP_FIXED;
    int error = memory_place(space, &request);
    return error ? error : memory_map(space, &request);
}

/* Maps one SEGMENT, BIAS bytes above the address that it names. Its first p_filesz bytes come from
 * the file. The rest, up to p_memsz, is .bss: zeros that take no room in the file. */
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

    /* .bss starts within the data's last page. The file has other things there, so clear them. */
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

/* Where the first byte of ELF goes, or 0 if it does not fit. An ordinary executable names its own
 * place. A position-independent one (PIE) or a library, both of type ET_DYN, can go anywhere. */
static vaddr_t choose_base(const struct address_space *space, const struct elf *elf)
{
    uint32_t size = page_round_up(elf->highest - elf->lowest);
    bool is_pie = elf->interpreter.p_type && !elf->is_library;
    vaddr_t base = elf->lowest;
    if (elf->header.e_type == ET_DYN)
        base = is_pie ? PIE_BASE : region_find_gap(space, size);
    return is_user_range(base, size) && range_is_free(space, base, base + size) ? base : 0;
}

/* Maps every loadable segment of ELF, and records in LOADED where things went. */
static int map_file(struct address_space *space, const struct elf *elf, struct loaded_elf *loaded)
{
    const Elf32_Ehdr *header = &elf->header;
    vaddr_t base = choose_base(space, elf), bias = base - elf->lowest;
    int error = base < USER_START ? -ENOMEM : 0;
    *loaded = (struct loaded_elf){.bias = bias,
                                  .entry = header->e_entry + bias,
                                  .end = elf->highest + bias,
                                  .header_count = header->e_phnum,
                                  .wants_executable_stack = true};
    Elf32_Phdr segment;
    for (unsigned i = 0; !error && elf_read_segment(elf->file, header, i, &segment); i++) {
        if (segment.p_type == PT_GNU_STACK)
            loaded->wants_executable_stack = segment.p_flags & PF_X;
        if (segment.p_type != PT_LOAD)
            continue;
        if (header->e_phoff - segment.p_offset < segment.p_filesz) /* it holds the headers */
            loaded->program_headers = segment.p_vaddr + bias + (header->e_phoff - segment.p_offset);
        if (!elf->is_library)
            space->policy.file_data_size = segment.p_filesz; /* the last segment is the data */
        error = map_segment(space, elf, &segment, bias);
    }
    return error;
}

int elf_load(struct image *image, struct inode *file)
{
    struct elf program, interpreter;
    if (!elf_open(file, &program))
        return -ENOEXEC;
    int error = map_file(image->space, &program, &image->program);
    if (error)
        return error;

    /* The heap starts after .bss. But a static PIE lies among the mappings, with no room there. */
    bool is_static_pie = program.header.e_type == ET_DYN && !program.interpreter.p_type;
    vaddr_t heap = is_static_pie ? PIE_BASE : page_round_up(image->program.end);
    image->space->break_start = image->space->program_break = heap;

    if (!program.interpreter.p_type)
        return 0;
    error = elf_open_interpreter(&program, &interpreter);
    return error ? error : map_file(image->space, &interpreter, &image->interpreter);
}
