/* The malloc family, and new and delete. Libraries call the plain names. The program's own calls go
 * to the wrappers, which remember the line, fill the block, and check what releases it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/check/heap.h"

#define ALIGNMENT 16
#define MOST_PROBES 16

/* The frame pointers of the program's own code are sound. Any other leads off the stack, or to an
 * address that the host will pass over. */
static void walk_calls(uint32_t returns[SITE_DEPTH])
{
    const struct frame *frame = entry_frame;
    for (int i = 0; i < SITE_DEPTH && frame; i++) {
        const struct frame *outer = frame->saved_ebp;
        returns[i] = frame->return_address;
        bool is_sound = is_on_stack((uint32_t)frame) && is_on_stack((uint32_t)(outer + 1));
        frame = is_sound && outer > frame ? outer : NULL;
    }
}

/* Recursion makes many chains. When the table is crowded, it keeps only the innermost call. */
uint16_t current_site(const char *function)
{
    HOLD_HEAP();
    if (!checked_heap.sites && !(checked_heap.sites = reserve(0, SITES * sizeof(struct site))))
        return 0;
    static unsigned count;
    uint32_t returns[SITE_DEPTH] = {0}, hash = 0;
    walk_calls(returns);
    for (int i = 0; i < SITE_DEPTH; i++) {
        returns[i] = i && count > SITES / 2 ? 0 : returns[i];
        hash = hash * 31 + returns[i];
    }
    static uint16_t by_hash[2 * SITES];
    for (unsigned probe = 0; probe < MOST_PROBES; probe++) {
        uint16_t *index = &by_hash[(hash + probe) % (2 * SITES)];
        if (!*index && count + 1 < SITES) {
            struct site *site = &checked_heap.sites[ *index = ++count];
            memcpy(site->returns, returns, sizeof returns);
            site->function = function;
        }
        if (!memcmp(checked_heap.sites[*index].returns, returns, sizeof returns))
            return *index;
    }
    return 0;
}

void *adopt(void *pointer, enum family family, const char *function)
{
    struct block *block = heap_block_starting_at((uint32_t)pointer);
    if (block) {
        block->family = family;
        block->allocated = current_site(function);
    }
    return pointer;
}

static void *adopt_unset(void *pointer, size_t size, enum family family, const char *function)
{
    if (pointer)
        unset_fill((uint32_t)pointer, size);
    return adopt(pointer, family, function);
}

/* FAMILY is that of the function that is about to release POINTER. */
static struct block *block_to_release(void *pointer, enum family family)
{
    struct block *block = heap_block_starting_at((uint32_t)pointer);
    if (block && block->state == LIVE && (block->family == family || !block->family || !family))
        return block;
    const struct block *nearest = block ? block : heap_nearest_block((uint32_t)pointer);
    mistake.address = (uint32_t)pointer;
    mistake.block = (uint32_t)nearest;
    mistake.left = family;
    if (block && block->state == FREED)
        stop(SECOND_FREE, "double-free", "released a block that was already free");
    /* new[] may have put the number of objects before them. */
    bool is_after_count = nearest && nearest->family == NEW_ARRAY && family != NEW_ARRAY &&
                          (uint32_t)pointer - contents_of(nearest) == sizeof(size_t);
    if (block || is_after_count)
        stop(WRONG_PARTNER, "mismatched-free", "released a block with the wrong function");
    stop(NOT_A_BLOCK, "invalid-free", "released a pointer that is not the start of a block");
}

static void release(void *pointer, enum family family, const char *function)
{
    if (!pointer)
        return;
    HOLD_HEAP();
    mistake.function = function;
    struct block *block = block_to_release(pointer, family);
    block->freed = family ? current_site(function) : 0;
    heap_release(block);
}

/* A block always moves, so that each older pointer to it is caught. */
static void *resize(void *old, size_t size, enum family family)
{
    HOLD_HEAP();
    mistake.function = "realloc";
    size_t old_size = old ? block_to_release(old, family)->size : 0;
    size_t kept = size < old_size ? size : old_size;
    char *new = old && !size ? NULL : malloc(size);
    if (new) {
        unset_copy(new, old, kept);
        memcpy(new, old ? old : new, kept);
        if (family)
            unset_fill((uint32_t) new + kept, size - kept);
    }
    if (new || !size)
        release(old, family, "realloc");
    return new;
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    size_t power = ALIGNMENT;
    while (power && power < alignment)
        power *= 2;
    struct block *block = power ? heap_allocate(size, power) : NULL;
    if (!block)
        errno = ENOMEM;
    return block ? (void *)contents_of(block) : NULL;
}

EXPORTED void *malloc(size_t size)
{
    return memalign(ALIGNMENT, size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    HOLD_HEAP();
    uint32_t fresh = checked_heap.top;
    void *pointer = malloc(__builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size);
    return pointer && (uint32_t)pointer < fresh ? memset(pointer, 0, size) : pointer;
}

EXPORTED void *realloc(void *old, size_t size)
{
    ENTER();
    return resize(old, size, ANY);
}

EXPORTED void free(void *pointer)
{
    const struct frame *wrappers = entry_frame; /* fclose, for one, comes here from a wrapper */
    ENTER();
    release(pointer, ANY, "free");
    entry_frame = wrappers;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

EXPORTED int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *pointer = memalign(alignment, size);
    *result = pointer ? pointer : *result;
    return pointer ? 0 : ENOMEM;
}

EXPORTED void *valloc(size_t size)
{
    return memalign(getpagesize(), size);
}

EXPORTED size_t malloc_usable_size(void *pointer)
{
    const struct block *block = heap_block_starting_at((uint32_t)pointer);
    return block ? block->size : 0;
}

WRAPPER(void *, malloc, size_t size)
{
    ENTER();
    return adopt_unset(malloc(size), size, MALLOC, "malloc");
}

WRAPPER(void *, calloc, size_t count, size_t size)
{
    ENTER();
    return adopt(calloc(count, size), MALLOC, "calloc");
}

WRAPPER(void *, realloc, void *old, size_t size)
{
    ENTER();
    return adopt(resize(old, size, MALLOC), MALLOC, "realloc");
}

WRAPPER(void, free, void *pointer)
{
    ENTER();
    release(pointer, MALLOC, "free");
}

/* C++'s operators, by the linker's names. When memory is short, the library's own new throws. */
void *_Znwj(size_t size) __attribute__((weak));

#define OPERATOR_NEW(symbol, family, name)                                                 \
    WRAPPER(void *, symbol, size_t size)                                                   \
    {                                                                                      \
        ENTER();                                                                           \
        void *pointer = malloc(size);                                                      \
        return adopt_unset(pointer || !_Znwj ? pointer : _Znwj(size), size, family, name); \
    }
#define OPERATOR_DELETE(symbol, family, name) \
    WRAPPER(void, symbol, void *pointer)      \
    {                                         \
        ENTER();                              \
        release(pointer, family, name);       \
    }

OPERATOR_NEW(_Znwj, NEW, "operator new")
OPERATOR_NEW(_Znaj, NEW_ARRAY, "operator new[]")
OPERATOR_DELETE(_ZdlPv, NEW, "operator delete")
OPERATOR_DELETE(_ZdlPvj, NEW, "operator delete")
OPERATOR_DELETE(_ZdaPv, NEW_ARRAY, "operator delete[]")
OPERATOR_DELETE(_ZdaPvj, NEW_ARRAY, "operator delete[]")
