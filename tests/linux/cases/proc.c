/* /proc, and what a program is told about itself and the machine. */
#include "tests/linux/case.h"

#include <dirent.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/sysinfo.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>

#define HWCAP_PAT (1 << 16) /* Linux hides this feature on old processors */

static void show_link(const char *path)
{
    char target[200] = "";
    errno = 0;
    readlink(path, target, sizeof target - 1);
    say("%s -> %s (%s)", path, target, strerrorname_np(errno));
}

CASE(maps_of_a_static_program)
{
    show_maps(NULL, KERNEL);
}

CASE(environ_shows_the_strings_on_the_stack)
{
    char text[4096];
    const char *next = text;
    if (!getenv("FIRST"))
        execve("/proc/self/exe", (char *[]){"proc", "environ_shows_the_strings_on_the_stack", NULL},
               (char *[]){"FIRST=1", "EMPTY=", "LAST=two words", NULL});
    environ[0][6] = '9';
    long size = SHOW(read(open("/proc/self/environ", O_RDONLY), text, sizeof text));
    for (char **variable = environ; *variable; next += strlen(*variable++) + 1)
        CHECK(strcmp(next, *variable) == 0);
    CHECK(next == text + size && strcmp(text, "FIRST=9") == 0);
}

CASE(maps_columns)
{
    struct stat status;
    char expected[200];
    int file = make_file("a file", 3 * PAGE);
    CHECK(fstat(file, &status) == 0);
    mmap(ARENA, PAGE, PROT_READ, MAP_SHARED, file, 2 * PAGE);
    map_at(1, 1, PROT_NONE);
    int length =
        snprintf(expected, sizeof expected, "\n50000000-50001000 r--s 00002000 %02x:%02x %lu",
                 major(status.st_dev), minor(status.st_dev), status.st_ino);
    snprintf(expected + length, sizeof expected - length,
             "%*s/tmp/a file\n50001000-50002000 ---p 00000000 00:00 0 \n", 50 - length, "");
    CHECK(strstr(text_of("/proc/self/maps"), expected));
    say("%s", strrchr(text_of("/proc/self/maps"), '-'));
}

CASE(maps_escapes_a_newline)
{
    mmap(ARENA, PAGE, RW, MAP_SHARED, make_file("two\nlines", 1), 0);
    show_arena();
}

CASE(maps_in_small_reads)
{
    static char pieces[64 * 1024];
    for (int page = 0; page < 600; page += 2)
        map_at(page, 1, RW);
    int file = open("/proc/self/maps", O_RDONLY);
    size_t size = 0;
    for (ssize_t count; (count = read(file, pieces + size, 37)) > 0;)
        size += count;
    CHECK(strcmp(pieces, text_of("/proc/self/maps")) == 0);
    munmap(ARENA, 600 * PAGE);
    CHECK(lseek(file, 0, SEEK_SET) == 0);
    size = read(file, pieces, sizeof pieces);
    CHECK(size == strlen(text_of("/proc/self/maps")));
    SHOW(write(file, "x", 1));
    SHOW(open("/proc/self/maps", O_WRONLY));
}

CASE(maps_of_another_process)
{
    char path[40];
    pid_t child = SPAWN(map_at(0, 1, RW), raise(SIGSTOP));
    CHECK(waitpid(child, NULL, WUNTRACED) == child);
    snprintf(path, sizeof path, "/proc/%d/maps", child);
    CHECK(strstr(text_of(path), "50000000-50001000 rw-p"));
    int file = open(path, O_RDONLY);
    kill(child, SIGKILL);
    CHECK(waitid(P_PID, child, &(siginfo_t){0}, WEXITED | WNOWAIT) == 0);
    SHOW(strlen(text_of(path)));
    show_ending(child);
    FAILS(ENOENT, open(path, O_RDONLY));
    CHECK(read(file, path, 1) <= 0);
}

enum {
    SIZE,
    RESIDENT,
    SHARED,
    TEXT,
    LIBRARY,
    DATA,
    DIRTY,
    FIELDS
};

static void read_statm(long *fields)
{
    char *text = text_of("/proc/self/statm");
    for (int i = 0; i < FIELDS; i++)
        fields[i] = strtol(text, &text, 10);
    CHECK(strcmp(text, "\n") == 0);
}

CASE(statm)
{
    long before[FIELDS], mapped[FIELDS], touched[FIELDS];
    read_statm(before);
    say("size %ld, text %ld, library %ld, data %ld, dirty %ld", before[SIZE], before[TEXT],
        before[LIBRARY], before[DATA], before[DIRTY]);
    map_at(0, 4000, RW);
    map_at(5000, 2000, PROT_READ);
    mmap(NULL, 7 * PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    read_statm(mapped);
    say("size +%ld, data +%ld", mapped[SIZE] - before[SIZE], mapped[DATA] - before[DATA]);

    /* Linux counts resident pages in batches, so these are compared to the nearest thousand. */
    char *file = mmap(NULL, 1000 * PAGE, RW, MAP_SHARED, make_file("file", 1000 * PAGE), 0);
    for (int page = 0; page < 2000; page++) {
        poke(ARENA + page * PAGE, 1);
        peek(ARENA + (5000 + page) * PAGE);
        peek(file + page / 2 * PAGE);
    }
    read_statm(touched);
    SHOW((touched[RESIDENT] - mapped[RESIDENT] + 500) / 1000);
    SHOW((touched[SHARED] - mapped[SHARED] + 500) / 1000);
}

static void show_status_field(const char *name)
{
    const char *field = strstr(text_of("/proc/self/status"), name);
    say("%.*s", field ? (int)strcspn(field, "\n") : 7, field ? field : "missing");
}

CASE(status)
{
    CHECK(mlock(map_at(0, 3, RW), PAGE) == 0);
    const char *const names[] = {
        "Name:", "State:", "VmSize:", "VmLck:", "VmData:", "VmStk:", "Uid:"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        show_status_field(names[i]);
    CHECK(strstr(text_of("/proc/self/status"), "\nVmRSS:\t"));
    CHECK(strstr(text_of("/proc/meminfo"), "\nMemFree: "));
}

CASE(links)
{
    char self[16] = "";
    CHECK(readlink("/proc/self", self, sizeof self) > 0 && atoi(self) == getpid());
    show_link("/proc/self/exe");
    show_link("/proc/self/maps");
    SHOW(readlink("/proc/self/exe", self, 3));
    CHECK(memcmp(text_of("/proc/self/cmdline"), "/bin/proc\0links", 16) == 0);
    CHECK(read(open("/proc/self/exe", O_RDONLY), self, 4) == 4 && memcmp(self, "\177ELF", 4) == 0);
    SHOW(open("/proc/self/nothing", O_RDONLY));
    CHECK(open("/proc/new", O_WRONLY | O_CREAT, 0600) == -1);
}

CASE(standard_streams_by_name)
{
    CHECK(dup2(make_file("file", 1), 0) == 0);
    CHECK(strcmp(text_of("/dev/stdin"), "a") == 0 && strcmp(text_of("/dev/fd/0"), "a") == 0);
    CHECK(write(open("/dev/stdout", O_WRONLY), "by name\n", 8) == 8);
}

static void list_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strtol(entry->d_name, NULL, 10) > 2)
            say("%s", entry->d_name);
    closedir(folder);
}

CASE(descriptors)
{
    CHECK(dup2(make_file("file", 1), 7) == 7);
    list_descriptors();
    show_link("/proc/self/fd/7");
    close(7);
    show_link("/proc/self/fd/7");
    list_descriptors();
    FAILS(ENOENT, open("/proc/self/fd/x", O_RDONLY));
}

CASE(auxiliary_vector)
{
    char **end = environ;
    while (*end++)
        continue;
    for (unsigned long *pair = (unsigned long *)end; pair[0] != AT_NULL; pair += 2)
        say("%p: %lu = %#lx", pair, pair[0], pair[1] & ~(pair[0] == AT_HWCAP ? HWCAP_PAT : 0));
}

CASE(uptime_is_rounded_up)
{
    struct timespec before, after;
    struct sysinfo info;
    CHECK(clock_gettime(CLOCK_BOOTTIME, &before) == 0 && sysinfo(&info) == 0);
    CHECK(clock_gettime(CLOCK_BOOTTIME, &after) == 0);
    CHECK(info.uptime >= before.tv_sec + (before.tv_nsec > 0) && info.uptime <= after.tv_sec + 1);
}

CASE(the_machine)
{
    struct utsname names;
    struct sysinfo info;
    char name[16];
    CHECK(uname(&names) == 0 && sysinfo(&info) == 0 && info.freeram < info.totalram);
    say("%s", names.machine);
    SHOW(((long long)info.totalram * info.mem_unit / MB + 32) / 64);
    SHOW(sysconf(_SC_PAGESIZE));
    SHOW(sysconf(_SC_NPROCESSORS_ONLN));
    SHOW(sysconf(_SC_ARG_MAX));
    CHECK(prctl(PR_SET_NAME, "a name that is too long") == 0 && prctl(PR_GET_NAME, name) == 0);
    say("%s", name);
}
