/* The malloc family as a program sees it. Prints "ok" if every promise holds. */
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MB (1024u * 1024)
#define REFUSED(call, error) (errno = 0, (call) == NULL && errno == (error))

/* Names that the heaps use too, which must not clash in a static link. */
int system_account, bins_state, page_state, mapped_blocks;

static volatile size_t largest = SIZE_MAX;

static void check_block(void *block, size_t size, size_t alignment)
{
    assert(block && (uintptr_t)block % alignment == 0 && malloc_usable_size(block) >= size);
    memset(block, 0xff, malloc_usable_size(block));
    free(block);
}

static void alignment(void)
{
    for (size_t size = 0; size < MB; size += 1 + size / 2) {
        check_block(malloc(size), size, 16); /* NOLINT: 0 bytes on purpose */
        for (size_t unit = 4; unit <= 65536; unit *= 8) {
            void *block;
            assert(posix_memalign(&block, unit, size) == 0);
            check_block(block, size, unit < 16 ? 16 : unit);
            check_block(aligned_alloc(unit, size), size, unit);
        }
    }
    volatile size_t odd = 48;
    check_block(memalign(odd, 10), 10, 64);
    check_block(valloc(10), 10, 4096);
    check_block(pvalloc(10), 4096, 4096);
    void *block;
    assert(posix_memalign(&block, odd, 10) == EINVAL);
}

static void contents(void)
{
    for (size_t size = 1; size < 2 * MB; size = size * 3 + 1) {
        check_block(malloc(size), size, 16);
        char *zeros = calloc(size, 1);
        assert(!zeros[0] && memcmp(zeros, zeros + 1, size - 1) == 0);
        free(zeros);
    }
    char *text = strdup("kept");
    for (size_t size = 5; size < 2 * MB; size *= 3)
        assert((text = realloc(text, size)) && strcmp(text, "kept") == 0); /* NOLINT */
    assert((text = realloc(text, 5)) && strcmp(text, "kept") == 0);        /* NOLINT */
    assert(realloc(text, 0) == NULL);                                      /* NOLINT */
}

static void overflow(void)
{
    char *volatile text = strdup("kept");
    for (size_t less = 0; less < 70000; less += 1 + less / 3) {
        assert(REFUSED(malloc(largest - less), ENOMEM));
        assert(REFUSED(realloc(text, largest - less), ENOMEM));
        assert(REFUSED(aligned_alloc(4096, largest - less), ENOMEM));
        assert(REFUSED(pvalloc(largest - less), ENOMEM));
    }
    assert(REFUSED(calloc(largest / 2 + 2, 2), ENOMEM));
    assert(REFUSED(reallocarray(text, largest / 4 + 2, 4), ENOMEM));
    assert(strcmp(text, "kept") == 0);
    free(text);
}

/* Takes all the addresses there are, touching few of them, and then lives on. */
static void exhaustion(void)
{
    static void *blocks[100];
    for (int round = 0; round < 2; round++) {
        int count = 0;
        errno = 0;
        while (count < 100 && (blocks[count] = calloc(64, MB)))
            count++;
        assert(count > 10 && count < 100 && errno == ENOMEM);
        while (count)
            free(blocks[--count]);
    }
}

int main(void)
{
    alignment();
    contents();
    overflow();
    exhaustion();
    puts("ok");
    return 0;
}
