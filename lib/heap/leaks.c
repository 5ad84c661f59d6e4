/* Prepares the page heap for a look at exit, when every block still live is the program's leak. */
#include <stdlib.h>
#include <sys/stat.h>

#include "lock.h"
#include "misuse.h"
#include "page.h"

/* glibc and the C++ library keep some blocks to the end, such as stdout's buffer. They offer these
 * two functions so that a leak checker can have them freed. */
void __libc_freeres(void);
void free_cxx_library(void) __asm__("_ZN9__gnu_cxx9__freeresEv") __attribute__((weak));

/* Read by the host. It stays false if the program leaves by _exit, or while other threads run. */
volatile bool leaks_are_final;

/* A directory has two links, and one more for each directory in it: here, for each thread. */
static bool leaks_has_other_threads(void)
{
    struct stat threads;
    return may_have_threads() && (stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3);
}

static void leaks_finish(int status, void *argument)
{
    (void)status, (void)argument;
    if (leaks_has_other_threads())
        return; /* they may still use the libraries' blocks */
    if (free_cxx_library)
        free_cxx_library();
    __libc_freeres();

    /* A block that is never freed has had no check of its filler yet. */
    for (size_t index = 1; index <= page_state.records; index++) {
        const struct page_record *record = &page_state.tables->record[index];
        if (record->status == PAGE_LIVE && !page_filler_is_intact(record))
            misuse_stop(MISUSE_OVERRUN, record->pointer);
    }
    leaks_are_final = true;
}

/* A handler that is added while destructors run is called after the last of them. */
__attribute__((destructor)) static void leaks_schedule(void)
{
    on_exit(leaks_finish, NULL);
}
