/* Shared libraries are files that the dynamic linker maps into the program. */
#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/wait.h>

#include <cutaway/pages.h>
#include <cutaway/regions.h>

static void *open_library(const char *name)
{
    void *library = dlopen(name, RTLD_NOW);
    if (!library)
        give_up(dlerror());
    return library;
}

static void draw_regions_of(const char *name)
{
    for (struct region region = {0}; next_region(&region);)
        if (strstr(region.name, name))
            draw_region(region);
}

static void draw_frames_of_libc(const char *who)
{
    printf("%s, process %d:\n", who, getpid());
    draw_translation("printf's code", dlsym(open_library("libc.so.6"), "printf"));
    printf("\n");
    draw_translation("stdout's data", stdout);
    printf("\n");
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        draw_frames_of_libc("A second run of the program");
        return 0;
    }

    if (getauxval(AT_BASE) == 0)
        give_up("This program was linked statically, so it has no shared libraries to show.");
    heading("Before main: the dynamic linker and the C library");
    printf("The kernel mapped the dynamic linker, ld.so, at 0x%08lx:\n", getauxval(AT_BASE));
    draw_regions_of("ld-linux");
    printf("ld.so mapped the C library. The letters mean read, write and execute, so r-x is\n"
           "code, r-- is constants, and rw- is variables:\n");
    draw_regions_of("libc.so");

    heading("dlopen adds a library while the program runs");
    double (*cosine)(double) = (double (*)(double))dlsym(open_library("libm.so.6"), "cos");
    draw_regions_of("libm.so");
    printf("dlsym finds cos at 0x%08x, and cos(0) = %g.\n", ADDRESS(cosine), cosine(0));

    heading("Two processes share a library's code");
    draw_frames_of_libc("This program");
    pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        execl("/proc/self/exe", argv[0], "again", NULL);
        require(false, "execl");
    }
    int status;
    wait(&status);
    printf("The code is in the same frame of RAM for all the programs that use it. When a\n"
           "process writes to data, it gets a frame of its own for that page.\n");
    return status != 0;
}
