/* The image's first program. When it exits, the machine powers off.
 *
 *     /init            the menu
 *     /init all        every entry; exits 0 if each went as intended
 *     /init intro      the first lessons
 *     /init NAME...    those entries
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "menu.h"
#include "play.h"

#define BAD_USAGE 125

static int verdicts[LEFT_OUT + 1];

/* Cutaway has these already. With them, the same archive boots on Linux. */
static void provide_directories(void)
{
    if (access("/proc/self", F_OK) != 0 && mkdir("/proc", 0555) == 0)
        mount("proc", "/proc", "proc", 0, NULL);
    if (mkdir("/tmp", 0) == 0)
        chmod("/tmp", 01777);
}

static void serve_menu(void)
{
    int selected = 0;
    for (const struct entry *entry; (entry = menu_choose(selected));) {
        printf("\n" CLEAR_SCREEN);
        play(entry, true);
        console_pause("Press Enter for the menu");
        selected = (entry - entries + 1) % entry_count;
    }
    printf("\n");
    console_use_lines(NO_PAGING);
}

static void play_unattended(const struct entry *entry)
{
    verdicts[play(entry, false)]++;
    printf("\n");
}

static void play_named(const char *name)
{
    bool all = strcmp(name, "all") == 0, intro = strcmp(name, "intro") == 0;
    if (all || intro) {
        for (int i = 0; i < entry_count; i++)
            if (all || entries[i].intro)
                play_unattended(&entries[i]);
    } else if (entries_find(name)) {
        play_unattended(entries_find(name));
    } else {
        errx(BAD_USAGE, "there is no \"%s\" on this image; give all, intro or a name", name);
    }
}

int main(int argc, char **argv)
{
    provide_directories();
    console_open();
    entries_load();
    if (argc < 2) {
        serve_menu();
        return EXIT_SUCCESS;
    }

    for (int i = 1; i < argc; i++)
        play_named(argv[i]);
    printf("%d of %d went as intended", verdicts[AS_INTENDED],
           verdicts[AS_INTENDED] + verdicts[NOT_AS_INTENDED]);
    if (verdicts[LEFT_OUT])
        printf("; %d left out of this image", verdicts[LEFT_OUT]);
    printf(".\n");
    return verdicts[NOT_AS_INTENDED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
