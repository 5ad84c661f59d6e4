/* Loads and unloads libraries while it runs, and shows where they went. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void show_plugin(void)
{
    char line[200];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "plugin.so") || strstr(line, "[stack]"))
            printf("%.31s %s", line, strpbrk(line, "/["));
    fclose(maps);
}

int main(void)
{
    for (int round = 0; round < 2; round++) {
        void *plugin = dlopen("/lib/plugin.so", RTLD_LAZY);
        int (*accumulate)(int) = dlsym(plugin, "accumulate");
        accumulate(1);
        printf("%p gives %d\n", accumulate, accumulate(10));
        show_plugin();
        dlclose(plugin);
        show_plugin();
    }
    double (*root)(double) = dlsym(dlopen("libm.so.6", RTLD_NOW), "cbrt");
    printf("%g\n", root(27));
    if (!dlopen("missing.so", RTLD_NOW))
        puts(dlerror());
}
