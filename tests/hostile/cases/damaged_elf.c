/* Executes seeded mutations of real programs. */
#include "tests/hostile/hostile.h"

#include <elf.h>

#define INTERPRETER "/lib/ld-linux.so.2"

static char *copy_of(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY);
    *size = lseek(file, 0, SEEK_END);
    char *bytes = mmap(NULL, *size, RW, MAP_PRIVATE, file, 0);
    CHECK(bytes != MAP_FAILED && close(file) == 0);
    return bytes;
}

/* Writes a copy of ORIGINAL with a few fields of its headers changed, or its tail cut off. */
static void write_mutation(const char *original, const char *path)
{
    size_t size;
    char *bytes = copy_of(original, &size);
    size_t headers = sizeof(Elf32_Ehdr) + ((Elf32_Ehdr *)bytes)->e_phnum * sizeof(Elf32_Phdr);
    for (int count = 1 + random_below(3); count--;) {
        uint32_t *word = (uint32_t *)bytes + random_below(headers / 4);
        *word = random_below(2) ? awkward_word() : *word ^ 1u << random_below(32);
    }
    write_file(path, bytes, random_below(8) ? size : random_below(size) >> random_below(12), 0700);
    munmap(bytes, size);
}

static void execute_mutations(const char *original, const char *mutated, const char *program)
{
    int refused = 0, ran = 0;
    for (int seed = 0; seed < 250; seed++) {
        random_seed(seed);
        write_mutation(original, mutated);
        int status = SACRIFICE(close(1), close(2), execl(program, program, NULL), _exit(99));
        refused += status == 99 << 8;
        ran += status == 0;
    }
    CHECK(refused > 10 && ran > 10);
}

CASE(static_program)
{
    execute_mutations("/bin/bare", "mutant", "mutant");
}

CASE(position_independent_program)
{
    execute_mutations("/bin/pie", "mutant", "mutant");
}

CASE(interpreter)
{
    size_t size;
    char *bytes = copy_of("/bin/pie", &size);
    memcpy(memmem(bytes, size, INTERPRETER, sizeof INTERPRETER), "/tmp/mutant", 12);
    write_file("program", bytes, size, 0700);
    execute_mutations(INTERPRETER, "mutant", "program");
}
