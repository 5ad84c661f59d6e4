/* The stages of the assignment system-call. */
#include "../stage.h"

#include <pthread.h>
#include <sys/prctl.h>

#define NAME_SIZE 16

/* Makes a call that must succeed, and gives its result. */
static long call(const char *name, long number, long first, void *second)
{
    step("the program called %s", name);
    long result = syscall(number, first, second);
    expect(result != -1 || errno != ENOSYS,
           "%s gave ENOSYS: the table of system calls has no line for it", name);
    expect(result != -1, "%s failed with %s", name, strerrorname_np(errno));
    return result;
}

static void ask_sysinfo(void *result)
{
    expect(call("sysinfo", SYS_sysinfo, (long)result, NULL) == 0, "sysinfo should return 0");
}

static void ask_prctl(int option, const char *name)
{
    expect(call("prctl", SYS_prctl, option, (void *)name) == 0, "prctl should return 0");
}

static const char *text_of(const char *path)
{
    static char text[200];
    int file = open(path, O_RDONLY);
    memset(text, 0, sizeof text);
    expect(read(file, text, sizeof text - 1) > 0, "%s could not be read", path);
    close(file);
    return text;
}

STAGE(getppid, "getppid gives the pid of the parent")
{
    pid_t parent = getpid(), child = start_child();
    if (child == 0) {
        long answer = call("getppid", SYS_getppid, 0, NULL);
        expect(answer == parent, "getppid gave %ld in a child of process %d", answer, parent);
        _exit(0);
    }
    expect_good_end(wait_for(child));

    step("the first process, which has no parent of its own, called getppid");
    expect_inside(syscall(SYS_getppid) == 1, "getppid should give 1 in a process with no parent");
}

static void *stay_alive(void *unused)
{
    pause();
    return unused;
}

STAGE(sysinfo, "sysinfo fills in a structure of the program's")
{
    struct sysinfo before = {0}, after = {0};
    ask_sysinfo(&before);
    unsigned long long total = (unsigned long long)before.totalram * before.mem_unit;
    long kilobytes = strtol(strchr(text_of("/proc/meminfo"), ':') + 1, NULL, 10);
    expect(total == kilobytes * 1024ull, "totalram times mem_unit is %llu, but RAM has %ld bytes",
           total, kilobytes * 1024);
    expect_inside(before.uptime == 1, "uptime is %ld in the first second, which rounds up to 1",
                  before.uptime);
    expect_inside(before.procs == 1, "procs is %d, but there is one thread", before.procs);

    memset(map_zeros(NULL, 100, READ_WRITE), 1, 100 * PAGE);
    ask_sysinfo(&after);
    long used = (long)(before.freeram - after.freeram) * (long)after.mem_unit / PAGE;
    expect_inside(used >= 100 && used < 120,
                  "freeram fell by %ld pages when the program used 100 more", used);

    pthread_t second;
    expect(pthread_create(&second, NULL, stay_alive, NULL) == 0, "pthread_create failed");
    ask_sysinfo(&after);
    expect_inside(after.procs == 2, "procs is %d, but there are two threads in one process",
                  after.procs);
}

STAGE(bad_pointers, "a bad pointer gives EFAULT, and harms nothing")
{
    char *pages = map_zeros(ARENA, 2, READ_WRITE);
    ask_sysinfo(pages + PAGE - 8); /* neither page has a frame yet */
    mprotect(pages + PAGE, PAGE, PROT_READ);
    expect_error(syscall(SYS_sysinfo, NULL), EFAULT, "sysinfo with a null pointer");
    expect_error(syscall(SYS_sysinfo, UNMAPPED), EFAULT, "sysinfo with an unmapped address");
    expect_error(syscall(SYS_sysinfo, KERNEL + MB), EFAULT, "sysinfo with a kernel address");
    expect_error(syscall(SYS_sysinfo, pages + PAGE - 8), EFAULT,
                 "sysinfo with a structure that ends in a read-only page");
}

STAGE(no_secrets, "sysinfo gives away nothing of the kernel's stack")
{
    struct {
        struct sysinfo facts;
        char after[64];
    } box;
    memset(&box, 'x', sizeof box);
    text_of("/proc/meminfo"); /* which leaves other things on the kernel's stack */
    expect(syscall(SYS_sysinfo, &box.facts) == 0, "sysinfo failed with %s", strerrorname_np(errno));
    struct sysinfo rest = box.facts;
    rest.uptime = rest.totalram = rest.freeram = rest.procs = rest.mem_unit = 0;
    expect_inside(is_all((char *)&rest, sizeof rest, 0),
                  "the other fields of the structure are not 0, so the program can read what was "
                  "left on the kernel's stack");
    expect(is_all(box.after, sizeof box.after, 'x'), "sysinfo wrote past the end of the structure");
}

STAGE(get_name, "prctl copies the thread's name out")
{
    char name[2 * NAME_SIZE];
    ask_prctl(PR_GET_NAME, memset(name, 'x', sizeof name));
    expect(memchr(name, 0, NAME_SIZE), "PR_GET_NAME gave a name with no final zero");
    expect(strcmp(name, "stages") == 0, "PR_GET_NAME gave \"%s\", not \"stages\"", name);
    expect(is_all(name + NAME_SIZE, NAME_SIZE, 'x'), "PR_GET_NAME wrote more than 16 bytes");
    expect_error(prctl(PR_GET_NAME, NULL), EFAULT, "PR_GET_NAME with a null pointer");
    expect_error(prctl(9999, name), EINVAL, "prctl with an unknown option");
}

static void expect_name(const char *line)
{
    const char *shown = text_of("/proc/self/comm");
    expect(strcmp(shown, line) == 0, "the name is now \"%.*s\", but should be \"%.*s\"",
           (int)strlen(shown) - 1, shown, (int)strlen(line) - 1, line);
}

STAGE(set_name, "prctl copies a string in, whose length it does not know")
{
    ask_prctl(PR_SET_NAME, "short");
    expect_name("short\n");

    step("the program set a name of 26 letters");
    expect(prctl(PR_SET_NAME, "abcdefghijklmnopqrstuvwxyz") == 0,
           "a long name was refused, but should be cut to 15 letters");
    expect_name("abcdefghijklmno\n");

    step("the program set a name that ends at the last byte of its mapping");
    char *end = map_zeros(ARENA, 1, READ_WRITE) + PAGE;
    expect(prctl(PR_SET_NAME, strcpy(end - 5, "edge")) == 0,
           "a name at the very end of a mapping was refused: the kernel read past its final zero");
    expect_error(prctl(PR_SET_NAME, memset(end - 5, 'x', 5)), EFAULT,
                 "PR_SET_NAME with a string that runs out of its mapping");
    expect_error(prctl(PR_SET_NAME, NULL), EFAULT, "PR_SET_NAME with a null pointer");
    expect_name("edge\n");
}

static void *work(void *name)
{
    char seen[NAME_SIZE] = "";
    expect(pthread_setname_np(pthread_self(), name) == 0, "pthread_setname_np failed");
    sched_yield();
    pthread_getname_np(pthread_self(), seen, sizeof seen);
    expect(strcmp(seen, name) == 0, "the thread \"%s\" was told that its name is \"%s\"",
           (char *)name, seen);
    return NULL;
}

STAGE(program, "glibc names threads and measures RAM through your calls")
{
    char *names[] = {"reader", "parser", "writer"};
    pthread_t threads[3];
    step("three threads named themselves");
    for (int i = 0; i < 3; i++)
        expect(pthread_create(&threads[i], NULL, work, names[i]) == 0, "pthread_create failed");
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    expect_name("stages\n");

    step("sysconf asked for the size of RAM");
    long total = sysconf(_SC_PHYS_PAGES), unused = sysconf(_SC_AVPHYS_PAGES);
    expect(unused > 0 && unused < total, "sysconf says that %ld of %ld pages are free", unused,
           total);
}
