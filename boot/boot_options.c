#include "boot/boot_options.h"

#include "lib/string.h"

struct boot_options boot_options = {.program = "/init"};

char *next_word(char **text)
{
    char *from = *text;
    while (*from == ' ')
        from++;
    if (!*from)
        return NULL;

    char *word = from, *to = from;
    for (bool quoted = false; *from && (quoted || *from != ' '); from++) {
        if (*from == '"')
            quoted = !quoted;
        else
            *to++ = *from;
    }
    *text = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

void boot_options_parse(char *command_line)
{
    /* Unknown words are ignored, among them the kernel's path, which QEMU puts first. */
    for (const char *word; (word = next_word(&command_line)) && strcmp(word, "--") != 0;) {
        if (after_prefix(word, "rdinit="))
            boot_options.program = after_prefix(word, "rdinit=");
        if (after_prefix(word, "schedule="))
            boot_options.seed = after_prefix(word, "schedule=");
        if (after_prefix(word, "replace="))
            boot_options.policy = after_prefix(word, "replace=");
        if (after_prefix(word, "frames="))
            boot_options.frames = after_prefix(word, "frames=");
        boot_options.swap |= strcmp(word, "swap") == 0;
        boot_options.deadlocks |= strcmp(word, "deadlocks") == 0;
        boot_options.hosted |= strcmp(word, "hosted") == 0;
        boot_options.syscalls |= strcmp(word, "syscalls") == 0;
        boot_options.faults |= strcmp(word, "faults") == 0;
        boot_options.counted |= strcmp(word, "counted") == 0;
        boot_options.failalloc |= strcmp(word, "failalloc") == 0;
    }
    boot_options.arguments = command_line;
}
