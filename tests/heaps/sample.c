/* Leaves blocks of several sizes, some freed, and lists them in `blocks`. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 400

struct entry {
    char *pointer;
    size_t usable;
    int freed;
} blocks[COUNT];

static void look(const char *kept, const char *inside, const char *gone)
{
    (void)kept, (void)inside, (void)gone;
}

int main(void)
{
    static const size_t sizes[] = {8, 8, 8, 24, 24, 100, 300, 1500};
    for (int index = 0; index < COUNT; index++) {
        blocks[index].pointer = malloc(index == 1 ? 200000 : sizes[index % 8]);
        blocks[index].usable = malloc_usable_size(blocks[index].pointer);
    }
    for (int index = 3; index < COUNT; index += 3) {
        free(blocks[index].pointer);
        blocks[index].freed = 1;
    }
    look(blocks[5].pointer, blocks[7].pointer + 10, blocks[6].pointer);
    return 0;
}
