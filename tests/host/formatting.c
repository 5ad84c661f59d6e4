/* lib/format.c against the host's snprintf, at every size of buffer. */
#include <string.h>

#include "check.h"
#include "lib/format.h"

#define AGREE(...)                                   \
    do {                                             \
        char ours[64], theirs[64];                   \
        size_t size = 1 + random_below(sizeof ours); \
        format_text(ours, size, __VA_ARGS__);        \
        snprintf(theirs, size, __VA_ARGS__);         \
        CHECK(strcmp(ours, theirs) == 0);            \
    } while (0)

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int step = 0; step < 5000; step++) {
        unsigned long long wide =
            ((unsigned long long)random() << 33 ^ random()) >> random_below(64);
        unsigned narrow = step < 2 ? 0x80000000u * step : (unsigned)wide;
        int width = (int)random_below(14);
        const char *text = &"segmentation"[random_below(13)];
        AGREE("%d|%u|%o|%x|100%%", (int)narrow, narrow, narrow, narrow);
        AGREE("%08x|%0*d|%-*u|%*d", narrow, width, (int)narrow, width, narrow, width, (int)narrow);
        AGREE("%llu|%lld|%016llx", wide, (long long)wide, wide);
        AGREE("%s|%.*s|%-*s|%8s|%c", text, width, text, width, text, text, 'a' + width);
    }
}
