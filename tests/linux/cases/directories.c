/* Directories, links and renaming. */
#include "tests/linux/case.h"

#include <dirent.h>

static void list(const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++)
        say("%s: %s, type %d", path, entries[i]->d_name, entries[i]->d_type);
}

static int links_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) ?: (int)status.st_nlink;
}

static void furnish(void)
{
    CHECK(mkdir("empty", 0700) == 0 && mkdir("full", 0700) == 0 && mkdir("full/inner", 0700) == 0);
    CHECK(close(make_file("file", 1)) == 0 && link("file", "twin") == 0);
    CHECK(symlink("full", "link") == 0 && symlink("nowhere", "dangling") == 0);
}

static const char *const paths[] = {"empty", "empty/", "full",    "full/inner", "full/new", "file",
                                    "file/", "twin",   "link",    "link/",      "dangling", "new",
                                    "new/",  "no/new", "empty/.", "full/..",    "file/x",   ""};

/* Tries CALL in a freshly furnished folder, and gives the name of its errno. */
static const char *attempt(int (*call)(const char *, const char *), const char *one,
                           const char *two)
{
    static int count;
    char folder[20];
    snprintf(folder, sizeof folder, "/tmp/%d", count++);
    CHECK(mkdir(folder, 0700) == 0 && chdir(folder) == 0);
    furnish();
    return strerrorname_np(call(one, two) == 0 ? 0 : errno);
}

static void try_every_pair(int (*call)(const char *, const char *))
{
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        for (size_t j = 0; j < COUNT_OF(paths); j++)
            say("\"%s\" to \"%s\": %s", paths[i], paths[j], attempt(call, paths[i], paths[j]));
}

CASE(rename_every_pair)
{
    try_every_pair(rename);
}

CASE(link_every_pair)
{
    try_every_pair(link);
}

static int call_by_name(const char *name, const char *path)
{
    char target[20];
    return strcmp(name, "mkdir") == 0      ? mkdir(path, 0700)
           : strcmp(name, "rmdir") == 0    ? rmdir(path)
           : strcmp(name, "unlink") == 0   ? unlink(path)
           : strcmp(name, "symlink") == 0  ? symlink("target", path)
           : strcmp(name, "chdir") == 0    ? chdir(path)
           : strcmp(name, "readlink") == 0 ? -(readlink(path, target, sizeof target) < 0)
                                           : lstat(path, &(struct stat){0});
}

CASE(each_call_on_each_path)
{
    const char *const names[] = {"mkdir", "rmdir",    "unlink", "symlink",
                                 "chdir", "readlink", "lstat"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t j = 0; j < COUNT_OF(paths); j++)
            say("%s \"%s\": %s", names[i], paths[j], attempt(call_by_name, names[i], paths[j]));
}

CASE(link_counts)
{
    furnish();
    list(".");
    say("%d %d %d", links_of("file"), links_of("full"), links_of("empty"));
    CHECK(rename("full/inner", "empty/moved") == 0 && unlink("twin") == 0);
    say("%d %d %d", links_of("file"), links_of("full"), links_of("empty"));
    CHECK(rename("empty/moved", "full") == 0 && access("full/../file", F_OK) == 0);
    say("%d %d", links_of("."), links_of("empty"));
    SHOW(renameat2(AT_FDCWD, "file", AT_FDCWD, "link", RENAME_NOREPLACE));
}

CASE(working_directory)
{
    char path[100];
    furnish();
    int start = open(".", O_RDONLY);
    CHECK(chdir("link/inner") == 0);
    say("%s", getcwd(path, sizeof path));
    FAILS(ERANGE, syscall(SYS_getcwd, path, 15));
    CHECK(renameat(start, "full", start, "renamed") == 0);
    say("%s", getcwd(path, sizeof path));
    CHECK(unlinkat(start, "renamed/inner", AT_REMOVEDIR) == 0);
    FAILS(ENOENT, syscall(SYS_getcwd, path, sizeof path));
    FAILS(ENOENT, open("new", O_CREAT, 0600));
    SHOW(links_of("."));
    SHOW(rmdir("/tmp/renamed"));
    CHECK(fchdir(start) == 0 && chdir("/../../tmp//./empty/..") == 0);
    say("%s", getcwd(path, sizeof path));
    FAILS(ENOTDIR, openat(open("file", O_RDONLY), "x", O_RDONLY));
    FAILS(EBADF, openat(99, "x", O_RDONLY));
    CHECK(openat(99, "/tmp", O_RDONLY) >= 0);
    FAILS(EISDIR, read(start, path, 1));
}

CASE(long_names_and_chains)
{
    static char name[PATH_MAX + 1];
    SHOW(mkdir(memset(name, 'n', NAME_MAX), 0700));
    FAILS(ENAMETOOLONG, mkdir(memset(name, 'n', NAME_MAX + 1), 0700));
    SHOW(access(memset(name, '/', PATH_MAX - 1), F_OK));
    SHOW(symlink(name, "long"), access("long/tmp", F_OK));
    FAILS(ENAMETOOLONG, access(memset(name, '/', PATH_MAX), F_OK));
    FAILS(ENOENT, symlink("", "blank"));
    CHECK(mkdir("0", 0700) == 0);
    for (int i = 1; i <= 41; i++) {
        char from[12], to[12];
        snprintf(from, sizeof from, "%d", i);
        snprintf(to, sizeof to, "%d/.", i - 1);
        CHECK(symlink(to, from) == 0);
    }
    SHOW(access("40", F_OK));
    FAILS(ELOOP, access("41", F_OK));
}

CASE(removing_while_listing)
{
    for (int i = 0; i < 3000; i++) {
        char name[32];
        snprintf(name, sizeof name, "entry number %d", i);
        close(make_file(name, 0));
    }
    int seen = 0;
    DIR *folder = opendir(".");
    CHECK(folder);
    FAILS(EINVAL, getdents64(dirfd(folder), (char[8]){0}, 8));
    FAILS(ENOTDIR, getdents64(0, (char[80]){0}, 80));
    for (struct dirent *entry; (entry = readdir(folder)); seen++)
        unlink(entry->d_name);
    CHECK(seen == 3002);
    rewinddir(folder);
    for (seen = 0; readdir(folder);)
        seen++;
    CHECK(seen == 2);
}
