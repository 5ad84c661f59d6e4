/* Regular files and devices. */
#include "tests/linux/case.h"

#include <sys/random.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <termios.h>
#include <utime.h>

static char bytes[3 * PAGE];

CASE(opening)
{
    close(make_file("file", 10));
    CHECK(symlink("file", "link") == 0 && symlink("target", "dangling") == 0);
    const char *const paths[] = {"file", "file/", "link", "dangling", "new",
                                 "new/", ".",     "",     "no/x"};
    const int flags[] = {O_RDONLY, O_WRONLY,         O_DIRECTORY,        O_NOFOLLOW,
                         O_CREAT,  O_CREAT | O_EXCL, O_RDONLY | O_TRUNC, O_PATH | O_NOFOLLOW};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (size_t j = 0; j < COUNT_OF(flags); j++) {
            errno = 0;
            int file = open(paths[i], flags[j], 0600);
            say("\"%s\", %#o: %s", paths[i], flags[j], strerrorname_np(errno));
            close(file);
            unlink("new");
            unlink("target");
        }
    }
}

CASE(seeking_and_holes)
{
    int file = make_file("file", 10);
    SHOW(lseek(file, -3, SEEK_END));
    SHOW(read(file, bytes, 100));
    FAILS(EINVAL, lseek(file, -11, SEEK_CUR));
    FAILS(EINVAL, lseek(file, 0, 9));
    FAILS(EINVAL, pread(file, bytes, 1, -1));
    SHOW(lseek(file, 2 * PAGE, SEEK_SET), read(file, bytes, 1));
    SHOW(write(file, "", 0), lseek(file, 0, SEEK_END));
    SHOW(pwrite(file, "x", 1, 2 * PAGE));
    CHECK(pread(file, bytes, sizeof bytes, 0) == 2 * PAGE + 1 && !bytes[10] && !bytes[PAGE]);
    CHECK(ftruncate(file, 4) == 0 && ftruncate(file, 8) == 0);
    CHECK(pread(file, bytes, 100, 0) == 8 && bytes[3] == 'a' && bytes[4] == 0);
    FAILS(EINVAL, ftruncate(file, -1));
    FAILS(EINVAL, ftruncate(open("file", O_RDONLY), 0));
    FAILS(EISDIR, truncate(".", 0));
    SHOW(read(file, bytes, -1));
    SHOW(lseek64(file, 1LL << 40, SEEK_SET) >> 32);
    SHOW(syscall(SYS_lseek, file, 0, SEEK_CUR));
}

CASE(appending_and_vectors)
{
    int file = open("file", O_RDWR | O_CREAT | O_APPEND, 0600);
    SHOW(writev(file, (struct iovec[]){{"ab", 2}, {NULL, 0}, {"cde", 3}}, 3));
    lseek(file, 0, SEEK_SET);
    SHOW(write(file, "f", 1), lseek(file, 0, SEEK_CUR));
    SHOW(pwrite(file, "g", 1, 0));
    SHOW(writev(file, (struct iovec[]){{"h", 1}, {UNMAPPED, 1}}, 2));
    say("%s", text_of("file"));
    lseek(file, 0, SEEK_SET);
    SHOW(readv(file, (struct iovec[]){{bytes + 3, 3}, {bytes, 3}}, 2));
    say("%s", bytes);
    FAILS(EINVAL, writev(file, (struct iovec *)bytes, 1025));
    FAILS(EINVAL, writev(file, (struct iovec[]){{bytes, -1}}, 1));
    FAILS(EFAULT, writev(file, NULL, 1));
    SHOW(writev(file, NULL, 0));
}

CASE(status)
{
    const char *const paths[] = {"file",      "link",      "folder",       "/tmp",    "/dev/shm",
                                 "/dev/null", "/dev/zero", "/dev/urandom", "/dev/tty"};
    umask(022);
    close(make_file("file", PAGE + 1));
    CHECK(symlink("file", "link") == 0 && mkdir("folder", 0777) == 0);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat status;
        struct stat64 old;
        CHECK(lstat(paths[i], &status) == 0 && status.st_ino != 0);
        CHECK(syscall(SYS_lstat64, paths[i], &old) == 0 && old.st_ino == status.st_ino);
        CHECK(old.st_mode == status.st_mode && old.st_size == status.st_size);
        say("%s: mode %o, device %d:%d", paths[i], status.st_mode, major(status.st_rdev),
            minor(status.st_rdev));
        if (!S_ISDIR(status.st_mode))
            say("%ld bytes, %ld blocks of %ld, %d links", status.st_size, status.st_blocks,
                status.st_blksize, status.st_nlink);
    }
}

CASE(permissions)
{
    close(make_file("file", 1));
    for (mode_t mode = 0; mode <= 0700; mode += 0100) {
        CHECK(chmod("file", mode | 077) == 0);
        say("%o: %d %d %d, open %d %d, truncate %d", mode, access("file", R_OK),
            access("file", W_OK), access("file", X_OK), open("file", O_RDONLY) >= 0,
            open("file", O_WRONLY) >= 0, truncate("file", 1));
    }
    FAILS(EINVAL, access("file", 8));
    SHOW(chown("file", 1000, -1));
    FAILS(EPERM, chown("file", 0, 0));
    CHECK(mkdir("folder", 0700) == 0 && close(make_file("folder/file", 1)) == 0);
    chmod("folder", 0500);
    FAILS(EACCES, unlink("folder/file"));
    FAILS(EACCES, mkdir("folder/new", 0700));
    FAILS(EACCES, rename("file", "folder/new"));
    chmod("folder", 0600);
    FAILS(EACCES, access("folder/file", F_OK));
    FAILS(EACCES, chdir("folder"));
    chmod("folder", 0700);
}

CASE(setting_times)
{
    struct stat status;
    int file = make_file("file", 1);
    CHECK(utime("file", &(struct utimbuf){100, 200}) == 0 && fstat(file, &status) == 0);
    say("%ld %ld", status.st_atime, status.st_mtime);
    CHECK(futimens(file, (struct timespec[]){{0, UTIME_OMIT}, {300, 5}}) == 0);
    CHECK(fstat(file, &status) == 0);
    say("%ld %ld.%09ld", status.st_atime, status.st_mtime, status.st_mtim.tv_nsec);
    FAILS(EINVAL, futimens(file, (struct timespec[]){{0, -1}, {0, 0}}));
    CHECK(futimens(file, NULL) == 0 && fstat(file, &status) == 0);
    CHECK(time(NULL) - status.st_mtime <= 1);
}

CASE(temporary_files)
{
    char name[] = "/tmp/workXXXXXX";
    FILE *nameless = tmpfile();
    CHECK(nameless && fputs("text", nameless) >= 0 && fseek(nameless, 0, SEEK_SET) == 0);
    CHECK(fgetc(nameless) == 't');
    int file = mkstemp(name);
    CHECK(file >= 0 && unlink(name) == 0 && write(file, "x", 1) == 1);
    SHOW(fsync(file));
    SHOW(fdatasync(file));
    struct statvfs room;
    CHECK(statvfs("/tmp", &room) == 0 && room.f_bavail > 0 && room.f_bavail <= room.f_blocks);
    say("blocks of %lu, names of %lu", room.f_bsize, room.f_namemax);
}

CASE(devices)
{
    int null = open("/dev/null", O_RDWR | O_TRUNC), zero = open("/dev/zero", O_RDWR);
    int random = open("/dev/urandom", O_RDONLY);
    SHOW(read(null, bytes, 10));
    SHOW(write(null, bytes, 10));
    SHOW(lseek(null, 5, SEEK_SET));
    SHOW(write(zero, bytes, 10));
    SHOW(read(random, bytes, PAGE));
    SHOW(getrandom(bytes + PAGE, PAGE, 0));
    CHECK(memcmp(bytes, bytes + PAGE, PAGE) != 0 && memcmp(bytes, bytes + 8, 8) != 0);
    FAILS(EINVAL, getrandom(bytes, 1, 0x80));
    CHECK(read(zero, bytes, sizeof bytes) == sizeof bytes && !bytes[0]);
    CHECK(memcmp(bytes, bytes + 1, sizeof bytes - 1) == 0);
    FAILS(ENOTTY, tcgetattr(null, &(struct termios){0}));
    CHECK(isatty(open("/dev/tty", O_RDWR)));
}
