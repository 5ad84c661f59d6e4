/* execve: its errors, scripts, and what the new program finds. */
#include "tests/linux/case.h"

#include <spawn.h>

#define ECHO "/bin/echo-start"

static char *plain[] = {"name", "one", NULL};

static void try_script(const char *text)
{
    write_file("script", text, strlen(text), 0755);
    IN_CHILD(SHOW(execve("./script", plain, NULL)));
}

CASE(errors)
{
    static char long_name[PATH_MAX + 1];
    write_file("text", "hello\n", 6, 0755);
    write_file("empty", "", 0, 0755);
    write_file("data", "#!" ECHO, 2 + strlen(ECHO), 0644);
    CHECK(symlink("loop", "loop") == 0);
    FAILS(ENOENT, execv("missing", plain));
    FAILS(ENOENT, execv("", plain));
    FAILS(ENOEXEC, execv("text", plain));
    FAILS(ENOEXEC, execv("empty", plain));
    FAILS(EACCES, execv("data", plain));
    FAILS(EACCES, execv("/tmp", plain));
    FAILS(EACCES, execv("/dev/null", plain));
    FAILS(ENOTDIR, execv("text/x", plain));
    FAILS(ELOOP, execv("loop", plain));
    FAILS(ENAMETOOLONG, execv(memset(long_name, 'a', PATH_MAX), plain));
    FAILS(EFAULT, execv(NULL, plain));
    FAILS(EFAULT, execv(ECHO, UNMAPPED));
    FAILS(EFAULT, execve(ECHO, plain, (char *[]){KERNEL, NULL}));
}

CASE(arguments)
{
    IN_CHILD(execve(ECHO, (char *[]){"", "two words", "", NULL}, (char *[]){"A=1", "B", NULL}));
    IN_CHILD(execve(ECHO, NULL, NULL));
    IN_CHILD(execve(ECHO, (char *[]){NULL}, (char *[]){"A=1", NULL}));
    CHECK(symlink(ECHO, "link") == 0);
    IN_CHILD(execv("../tmp/link", plain));
}

CASE(longest_arguments)
{
    static char *words[30000];
    char *text = memset(map_at(0, 40, RW), 'x', 128 * 1024);
    FAILS(E2BIG, execl(ECHO, "name", text, NULL));
    IN_CHILD(SHOW(execl(ECHO, "name", text + 1, NULL)));
    for (size_t i = 0; i < 17; i++)
        words[i] = text + 1;
    FAILS(E2BIG, execv(ECHO, words));
    words[15] = NULL;
    IN_CHILD(SHOW(execv(ECHO, words)));
    for (size_t i = 0; i < COUNT_OF(words) - 1; i++)
        words[i] = "w";
    IN_CHILD(SHOW(execv(ECHO, words)));
}

CASE(what_survives)
{
    static char stack[16 * 1024];
    CHECK(open("/dev/null", O_RDONLY | O_CLOEXEC) == 3 && open("/dev/null", O_RDONLY) == 4);
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
    catch_faults();
    signal(SIGINT, SIG_IGN);
    set_blocked(SIGUSR2, true);
    raise(SIGUSR2);
    alarm(50);
    execv(ECHO, plain);
}

CASE(scripts)
{
    try_script("#!" ECHO "\nrest\n");
    try_script("#! \t" ECHO " \t one option  \t\n");
    try_script("#!" ECHO);
    try_script("#!" ECHO "\r\n");
    try_script("#!\n");
    try_script("#!/missing\n");
    try_script("#!/tmp\n");
    try_script("#!./script\n");
    write_file("inner", "#!" ECHO " -i\n", 6 + strlen(ECHO), 0755);
    try_script("#!inner -o\n");
}

CASE(long_script_lines)
{
    char text[400] = "";
    memset(text, 'o', sizeof text - 1);
    try_script(memcpy(text, "#!" ECHO " ", 3 + strlen(ECHO)));
    memset(text + 2, '/', sizeof text - 3);
    try_script(text);
}

static void copy_echo(const char *path)
{
    struct stat status;
    int file = open(ECHO, O_RDONLY);
    CHECK(fstat(file, &status) == 0);
    write_file(path, mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0), status.st_size,
               0700);
}

CASE(program_written_just_now)
{
    copy_echo("copy");
    IN_CHILD(execv("copy", plain));
    int file = open("copy", O_RDONLY | O_CLOEXEC);
    CHECK(unlink("copy") == 0 && dup3(file, 9, O_CLOEXEC) == 9);
    IN_CHILD(SHOW(execv("/dev/fd/9", plain)));
    CHECK(status_of(SPAWN(close(1), close(2), fexecve(file, plain, environ), _exit(99))) >> 8 !=
          99);
}

CASE(running_program_cannot_be_written)
{
    copy_echo("copy");
    int writer = open("copy", O_WRONLY);
    IN_CHILD(SHOW(execv("copy", plain)));
    close(writer);
    SHOW(open("/proc/self/exe", O_RDWR));
    SHOW(truncate("/proc/self/exe", 1 << 24));
}

CASE(spawn)
{
    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, 1, 9);
    CHECK(posix_spawnp(&child, "echo-start", &actions, NULL, plain, environ) == 0);
    show_ending(child);
    CHECK(posix_spawn(&child, "missing", NULL, NULL, plain, environ) == ENOENT);
    FAILS(ECHILD, wait(NULL));
}
