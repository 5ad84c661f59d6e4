/* Pipes, descriptors, poll and select. */
#include "tests/linux/case.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/uio.h>

static int ends[2];
static char bytes[200 * 1024];

static int events(int descriptor)
{
    struct pollfd wanted = {descriptor, POLLIN | POLLOUT, 0};
    CHECK(poll(&wanted, 1, 0) == (wanted.revents != 0));
    return wanted.revents;
}

CASE(ends_and_errors)
{
    struct stat status;
    FAILS(EFAULT, pipe(NULL));
    FAILS(EINVAL, pipe2(ends, O_APPEND));
    CHECK(pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0 && ends[0] == 3 && ends[1] == 4);
    SHOW(fcntl(3, F_GETFL));
    SHOW(fcntl(4, F_GETFL));
    SHOW(fcntl(4, F_GETFD));
    SHOW(fstat(3, &status), status.st_mode);
    FAILS(EBADF, write(3, "x", 1));
    FAILS(EBADF, read(4, bytes, 1));
    FAILS(EAGAIN, read(3, bytes, 1));
    FAILS(ESPIPE, lseek(3, 0, SEEK_CUR));
    FAILS(ESPIPE, pread(3, bytes, 1, 0));
    SHOW(ftruncate(4, 0));
    SHOW(fsync(4));
    SHOW(isatty(3) ?: -1);
    SHOW(read(3, bytes, 0));
    SHOW(write(4, "abc", 3));
    SHOW(read(3, UNMAPPED, 3));
    SHOW(ioctl(3, FIONREAD, &ends[0]) ?: ends[0]);
    close(4);
    SHOW(read(3, bytes, 10));
    SHOW(read(3, bytes, 10));
}

CASE(capacity)
{
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
    SHOW(write(4, bytes, sizeof bytes));
    FAILS(EAGAIN, write(4, bytes, 1));
    SHOW(events(4));
    SHOW(read(3, bytes, 100));
    FAILS(EAGAIN, write(4, bytes, PIPE_BUF));
    SHOW(read(3, bytes, 2 * PAGE - 100));
    SHOW(write(4, bytes, 3 * PAGE));
    SHOW(read(3, bytes, sizeof bytes));
}

CASE(large_transfer)
{
    CHECK(pipe(ends) == 0);
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i % 251;
    pid_t writer = SPAWN(CHECK(write(4, bytes, sizeof bytes) == sizeof bytes));
    close(4);
    size_t total = 0;
    char piece[3000];
    for (ssize_t count; (count = read(3, piece, sizeof piece)) > 0; total += count)
        CHECK(memcmp(piece, bytes + total, count) == 0);
    CHECK(total == sizeof bytes && status_of(writer) == 0);
}

static void write_records(char letter)
{
    memset(bytes, letter, 3000);
    for (int i = 0; i < 50; i++)
        CHECK(writev(4, (struct iovec[]){{bytes, 1000}, {bytes, 2000}}, 2) == 3000);
}

CASE(small_writes_are_atomic)
{
    CHECK(pipe(ends) == 0);
    for (int letter = 'a'; letter < 'e'; letter++)
        SPAWN(write_records(letter));
    close(4);
    FILE *input = fdopen(3, "r");
    int records = 0;
    for (; fread(bytes, 3000, 1, input) == 1; records++)
        CHECK(memcmp(bytes, bytes + 1, 2999) == 0);
    CHECK(records == 200);
}

CASE(reader_goes_away)
{
    CHECK(pipe(ends) == 0);
    pid_t writer = SPAWN(close(3), signal(SIGPIPE, SIG_IGN), SHOW(write(4, bytes, sizeof bytes)));
    usleep(100000);
    close(3);
    show_ending(writer);
    SHOW(write(4, "", 0));
    IN_CHILD(write(4, "x", 1));
}

CASE(polling)
{
    CHECK(pipe(ends) == 0);
    say("%x %x", events(3), events(4));
    SPAWN(usleep(50000), write(4, "x", 1));
    SHOW(poll(&(struct pollfd){3, POLLIN, 0}, 1, -1));
    wait(NULL);
    close(4);
    say("%x %x %x", events(3), events(4), events(-1));
    SHOW(read(3, bytes, 1), events(3));
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    say("%x %x %x", events(ends[1]), events(make_file("file", 0)), events(0));
    FAILS(EFAULT, poll(NULL, 1, 0));
    FAILS(EINVAL, poll(NULL, 1 << 20, 0));
}

CASE(polling_for_normal_data)
{
    CHECK(pipe(ends) == 0 && write(ends[1], "x", 1) == 1);
    struct pollfd both[] = {{ends[0], POLLRDNORM, 0}, {ends[1], POLLWRNORM, 0}};
    SHOW(poll(both, 2, 0));
    say("%#x %#x", both[0].revents, both[1].revents);
}

CASE(selecting)
{
    fd_set readable = {0}, writable = {0};
    struct timeval patience = {1, 0};
    CHECK(pipe(ends) == 0);
    FD_SET(3, &readable);
    FD_SET(4, &writable);
    SHOW(select(5, &readable, &writable, NULL, &patience));
    CHECK(!FD_ISSET(3, &readable) && FD_ISSET(4, &writable));
    FD_SET(3, &readable);
    SPAWN(usleep(250000), write(4, "x", 1));
    SHOW(select(4, &readable, NULL, NULL, &patience), patience.tv_usec / 100000);
    FD_SET(9, &readable);
    FAILS(EBADF, select(10, &readable, NULL, NULL, NULL));
    FAILS(EINVAL, select(-1, NULL, NULL, NULL, NULL));
}

CASE(duplicates)
{
    int file = make_file("file", 10);
    SHOW(fcntl(file, F_DUPFD_CLOEXEC, 10));
    SHOW(fcntl(10, F_GETFD));
    SHOW(dup2(10, 10), fcntl(10, F_GETFD));
    SHOW(dup2(10, 11), fcntl(11, F_GETFD));
    SHOW(dup3(10, 11, O_CLOEXEC), fcntl(11, F_GETFD));
    SHOW(ioctl(11, FIONCLEX), fcntl(11, F_GETFD));
    CHECK(lseek(10, 3, SEEK_SET) == 3 && lseek(file, 0, SEEK_CUR) == 3);
    SHOW(fcntl(10, F_SETFL, O_APPEND | O_NONBLOCK | O_WRONLY), fcntl(file, F_GETFL));
    FAILS(EINVAL, dup3(10, 10, 0));
    FAILS(EBADF, dup2(99, 10));
    FAILS(EBADF, dup2(99, 99));
    FAILS(EBADF, dup2(10, -1));
    FAILS(EBADF, close(99));
    FAILS(EINVAL, fcntl(10, 999));
}

CASE(named_pipe)
{
    CHECK(mkfifo("fifo", 0600) == 0);
    FAILS(ENXIO, open("fifo", O_WRONLY | O_NONBLOCK));
    pid_t writer = SPAWN(CHECK(write(open("fifo", O_WRONLY), "hello", 5) == 5));
    say("%s", text_of("fifo"));
    show_ending(writer);
}
