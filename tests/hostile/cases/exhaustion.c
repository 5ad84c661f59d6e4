/* Uses up processes, memory, /tmp and everything else, and then goes on. */
#include "tests/hostile/hostile.h"

#include <sys/sysinfo.h>

static void still_works(void)
{
    CHECK(status_of(SPAWN(close(1), execl("/bin/pie", "pie", NULL), _exit(1))) == 0);
}

static void await_end_of_group(pid_t leader)
{
    CHECK(kill(-leader, SIGKILL) == 0);
    status_of(leader);
}

CASE(fork_until_refused)
{
    int count = 0;
    for (pid_t child; (child = fork()) >= 0; count++)
        if (child == 0)
            _exit(pause());
    CHECK(count > 50 && (errno == EAGAIN || errno == ENOMEM));
    signal(SIGTERM, SIG_IGN);
    kill(0, SIGTERM);
    while (wait(NULL) > 0)
        count--;
    CHECK(count == 0);
    still_works();
}

CASE(fork_bomb)
{
    pid_t leader = SPAWN(setsid(); while (true) fork());
    usleep(300000);
    await_end_of_group(leader);
}

CASE(chain_of_vforks)
{
    pid_t leader = SPAWN(setsid(); while (vfork() == 0) continue; pause());
    usleep(300000);
    await_end_of_group(leader);
}

static void touch_endlessly(int flags, size_t stride)
{
    for (char *block; (block = mmap(NULL, 4 * MB, RW, flags, -1, 0)) != MAP_FAILED;)
        for (size_t at = 0; at < 4 * MB; at += stride)
            poke(block + at, 1);
}

CASE(memory)
{
    CHECK(status_of(SPAWN(touch_endlessly(ANONYMOUS, PAGE))) == SIGKILL);
    CHECK(status_of(SPAWN(touch_endlessly(MAP_SHARED | MAP_ANONYMOUS, PAGE))) == SIGKILL);
    CHECK(status_of(SPAWN(touch_endlessly(ANONYMOUS | MAP_POPULATE, PAGE))) == SIGKILL);
    CHECK(status_of(SPAWN(touch_endlessly(ANONYMOUS, 4 * MB))) == 0); /* page tables, mostly */
    CHECK(status_of(SPAWN(set_limit(RLIMIT_STACK, RLIM_INFINITY);
                          for (char *page = KERNEL - MB;; page -= PAGE) poke(page, 1))) == SIGKILL);
    still_works();
}

CASE(memory_inside_a_call)
{
    int zero = open("/dev/zero", O_RDONLY);
    char *huge = mmap(NULL, 1024 * MB, RW, ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(status_of(SPAWN(read(zero, huge, 1024 * MB))) == SIGKILL);
    still_works();
}

CASE(the_largest_process_is_the_one_to_go)
{
    struct sysinfo info;
    CHECK(sysinfo(&info) == 0);
    size_t pages = info.freeram / 4 * 3 * info.mem_unit / PAGE;
    pid_t hog = SPAWN(memset(map_at(0, pages, RW), 1, pages * PAGE), raise(SIGSTOP));
    CHECK(waitpid(hog, NULL, WUNTRACED) == hog);
    memset(map_at(0, pages / 2, RW), 1, pages / 2 * PAGE);
    CHECK(status_of(hog) == SIGKILL);
}

CASE(copy_on_write_comes_due)
{
    struct sysinfo info;
    CHECK(sysinfo(&info) == 0);
    size_t size = info.freeram / 3 * info.mem_unit & -PAGE;
    status_of(SPAWN(memset(map_at(0, size / PAGE, RW), 1, size); fork(); fork(); fork();
                    memset(ARENA, 2, size); while (wait(NULL) > 0) continue));
}

CASE(full_tmp)
{
    static char block[64 * 1024];
    int file = make_file("file", 0), other = make_file("other", 0);
    while (write(file, block, sizeof block) > 0)
        continue;
    CHECK(errno == ENOSPC);
    FAILS(ENOSPC, write(other, block, sizeof block));
    CHECK(ftruncate(other, PAGE) == 0);
    CHECK(status_of(SPAWN(poke(mmap(NULL, PAGE, RW, MAP_SHARED, other, 0), 1))) == SIGBUS);
    still_works();
    CHECK(ftruncate(file, 0) == 0 && write(other, block, sizeof block) == sizeof block);
}

CASE(endless_names)
{
    char name[NAME_MAX];
    int error = 0;
    for (int i = 0; !error; i++) {
        snprintf(name, sizeof name, "%d", i / 100);
        mkdir(name, 0700);
        snprintf(name, sizeof name, "%d/%d%200s", i / 100, i, "");
        error = i % 2 ? symlink(name, name) : close(creat(name, 0600)) ? creat(name, 0600) : 0;
    }
    CHECK(errno == ENOSPC || errno == ENOENT);
    still_works();
}

CASE(very_deep_directories)
{
    int depth = 0;
    char path[PATH_MAX];
    for (; depth < 3000 && mkdir("deep", 0700) == 0; depth++)
        CHECK(chdir("deep") == 0);
    FAILS(ENAMETOOLONG, syscall(SYS_getcwd, path, sizeof path));
    CHECK(mmap(NULL, PAGE, RW, MAP_SHARED, make_file("file", 1), 0) != MAP_FAILED);
    CHECK(strstr(text_of("/proc/self/maps"), "[stack]") && unlink("file") == 0);
    int bottom = open(".", O_RDONLY);
    while (depth--)
        CHECK(chdir("..") == 0 && rmdir("deep") == 0);
    CHECK(close(bottom) == 0);
}

static void fill_pipes(void)
{
    static char block[64 * 1024];
    for (int ends[2]; pipe2(ends, O_NONBLOCK) == 0;)
        write(ends[1], block, sizeof block);
}

CASE(endless_pipes)
{
    pid_t leader = SPAWN(setsid(); fork(); fork(); fork(); fork(); fill_pipes(); pause());
    sleep(2);
    kill(-leader, SIGKILL);
    status_of(leader);
}

CASE(endless_regions)
{
    pid_t leader =
        SPAWN(setsid(); for (int page = 0; page < 120000; page += 2) map_at(page, 1, RW);
              text_of("/proc/self/statm"); read(open("/proc/self/maps", O_RDONLY), ARENA, 1);
              while (fork() > 0) continue; pause());
    sleep(3);
    kill(-leader, SIGKILL);
    status_of(leader);
}

CASE(endless_signals)
{
    set_blocked(SIGRTMIN, true);
    while (sigqueue(getpid(), SIGRTMIN, (union sigval){0}) == 0)
        continue;
    CHECK(errno == EAGAIN);
    CHECK(status_of(SPAWN(ualarm(1, 1); while (true) continue)) == SIGALRM);
}
