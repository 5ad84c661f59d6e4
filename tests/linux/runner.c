/* The first program on both kernels. It runs the jobs in /jobs whose names start with one of its
 * arguments, or all of them, one after another and unprivileged, and reports on the console:
 *
 *     @begin NAME
 *     |a line of the job's output
 *     @end WAIT-STATUS FRAMES-LOST
 *
 * With "--exec PROGRAM ARG..." it runs that program instead, with the console as its terminal.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#define USER_ID 1000
#define PATIENCE_MS 60000
#define MOST_WORDS 32

static char *environment[] = {"PATH=/bin", "HOME=/tmp", NULL};

static void require(bool succeeded, const char *what)
{
    if (!succeeded) {
        perror(what);
        exit(1);
    }
}

/* Linux starts init as root on a bare file system. Cutaway has done all this already. */
static void become_ordinary(void)
{
    const char *const mounts[][2] = {
        {"/proc", "proc"}, {"/dev", "devtmpfs"}, {"/dev/shm", "tmpfs"}, {"/tmp", "tmpfs"}};
    for (size_t i = 0; i < sizeof mounts / sizeof *mounts; i++) {
        mkdir(mounts[i][0], 0755);
        require(mount("none", mounts[i][0], mounts[i][1], 0, NULL) == 0, mounts[i][0]);
    }
    require(symlink("/proc/self/fd", "/dev/fd") == 0 && symlink("fd/0", "/dev/stdin") == 0 &&
                symlink("fd/1", "/dev/stdout") == 0 && symlink("fd/2", "/dev/stderr") == 0,
            "symlink");
    require(setsid() >= 0, "setsid");
    int terminal = open("/dev/ttyS0", O_RDWR);
    require(terminal >= 0, "/dev/ttyS0");
    for (int stream = 0; stream < 3; stream++)
        dup2(terminal, stream);
    close(terminal);
    require(setgid(USER_ID) == 0 && setuid(USER_ID) == 0, "setuid");
}

static long free_frames(void)
{
    struct sysinfo info;
    require(sysinfo(&info) == 0, "sysinfo");
    return (long long)info.freeram * info.mem_unit / 4096;
}

static void make_empty(int parent, const char *name)
{
    fchmodat(parent, name, 01777, 0);
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY));
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        if (entry->d_type == DT_DIR)
            make_empty(dirfd(folder), entry->d_name);
        unlinkat(dirfd(folder), entry->d_name, entry->d_type == DT_DIR ? AT_REMOVEDIR : 0);
    }
    if (folder)
        closedir(folder);
}

/* Ends whatever a job left running, and removes its files. */
static void clean_up(void)
{
    do
        kill(-1, SIGKILL);
    while (wait(NULL) > 0);
    make_empty(AT_FDCWD, "/tmp");
    make_empty(AT_FDCWD, "/dev/shm");
}

/* Copies OUTPUT to the console in whole lines, which the kernel's own cannot split. */
static void relay(int output, pid_t job)
{
    static char line[1024] = "|";
    char bytes[512];
    size_t length = 1;
    ssize_t count = 0;
    struct pollfd waiting = {.fd = output, .events = POLLIN};
    int ready;

    while ((ready = poll(&waiting, 1, PATIENCE_MS)) > 0 &&
           (count = read(output, bytes, sizeof bytes)) > 0) {
        for (ssize_t i = 0; i < count; i++) {
            line[length++] = bytes[i];
            if (bytes[i] == '\n' || length == sizeof line - 1) {
                printf("%.*s\n", (int)length - (bytes[i] == '\n'), line);
                length = 1;
            }
        }
    }
    if (length > 1)
        printf("%.*s\n", (int)length, line);
    if (ready == 0) {
        printf("|FAILED: the job hung\n");
        kill(job, SIGKILL);
    }
}

static void start(char **command, const int output[2])
{
    setpgid(0, 0);
    close(0);
    require(open("/dev/null", O_RDONLY) == 0, "/dev/null");
    dup2(output[1], 1);
    dup2(output[1], 2);
    close(output[0]);
    close(output[1]);
    execve(command[0], command, environment);
    require(false, command[0]);
}

static void run(const char *name, char **command)
{
    int output[2], status;

    printf("@begin %s\n", name);
    long before = free_frames();
    require(pipe(output) == 0, "pipe");
    pid_t job = fork();
    require(job >= 0, "fork");
    if (job == 0)
        start(command, output);
    close(output[1]);
    relay(output[0], job);
    close(output[0]);
    require(waitpid(job, &status, 0) == job, "waitpid");
    clean_up();
    printf("@end %d %ld\n", status, before - free_frames());
}

static bool is_chosen(const char *name, char **prefixes)
{
    for (char **prefix = prefixes; *prefix; prefix++)
        if (strncmp(name, *prefix, strlen(*prefix)) == 0)
            return true;
    return !*prefixes;
}

/* A job is its name and its command's words, each ended by a null byte, and then one more. */
static void run_jobs(char **prefixes)
{
    static char jobs[256 * 1024];
    int file = open("/jobs", O_RDONLY);
    require(file >= 0 && read(file, jobs, sizeof jobs - 2) < (ssize_t)sizeof jobs - 2, "/jobs");
    close(file);

    /* Our own memory must not grow while a job is being measured. */
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_TOP_PAD, 1024 * 1024);
    void *volatile first = malloc(100000), *volatile second = malloc(100000);
    free(second);
    free(first);
    require(mlockall(MCL_CURRENT) == 0, "mlockall");
    for (char *next = jobs; *next; next++) {
        char *words[MOST_WORDS] = {NULL};
        for (int count = 0; *next && count < MOST_WORDS - 1; next += strlen(next) + 1)
            words[count++] = next;
        if (words[1] && is_chosen(words[0], prefixes))
            run(words[0], words + 1);
    }
}

int main(int argc, char **argv)
{
    if (getuid() == 0)
        become_ordinary();
    require(chdir("/tmp") == 0, "/tmp");
    if (argc > 2 && strcmp(argv[1], "--exec") == 0) {
        if (fork() == 0) /* Linux lets Ctrl-Z stop no job that init itself has started */
            require(execve(argv[2], argv + 2, environment) == 0, argv[2]);
        return wait(NULL) < 0;
    }
    printf("\n@ready\n");
    run_jobs(argv + 1);
    printf("@done\n");
    fflush(stdout);
    usleep(200000); /* Linux drops what its terminal has not yet sent when init ends */
}
