/* The first program of the machine in which a browser compiles. It reads a request from standard
 * input, runs a command, writes the reply to standard output, and waits for the next request.
 *
 * A number is four bytes. A string is its length and then its bytes. A list is a number of strings.
 *   request: three lists: the command, its environment, and each file's name and then contents
 *   reply:   the status, the command's messages, the name and contents of each file that is then
 *            in WORKSPACE, and an empty string
 * No file is kept from one request to the next. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROJECT "/project"
#define WORKSPACE "/workspace"
#define MOST_MESSAGES (1 << 20)
#define MOST_OPEN_DIRECTORIES 8

/* The host takes the end of this program to mean that the memory is full. */
static void require(int condition)
{
    if (!condition)
        exit(1);
}

static uint32_t read_number(void)
{
    uint32_t number;
    require(fread(&number, sizeof number, 1, stdin) == 1);
    return number;
}

static char *read_string(uint32_t *size)
{
    *size = read_number();
    char *string = calloc(*size + 1, 1);
    require(string && fread(string, 1, *size, stdin) == *size);
    return string;
}

static char **read_list(void)
{
    uint32_t count = read_number(), size;
    char **list = calloc(count + 1, sizeof *list);
    require(list != NULL);
    for (uint32_t i = 0; i < count; i++)
        list[i] = read_string(&size);
    return list;
}

static void free_list(char **list)
{
    for (char **string = list; *string; string++)
        free(*string);
    free(list);
}

static void write_number(uint32_t number)
{
    fwrite(&number, sizeof number, 1, stdout);
}

static void write_string(const char *bytes, uint32_t size)
{
    write_number(size);
    fwrite(bytes, 1, size, stdout);
}

static void receive_file(void)
{
    uint32_t size;
    char *name = read_string(&size), *contents = read_string(&size);
    for (char *slash = name; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(name, 0755);
    }
    FILE *file = fopen(name, "w");
    require(file && fwrite(contents, 1, size, file) == size && fclose(file) == 0);
    free(name);
    free(contents);
}

static int send_file(const char *name, const struct stat *facts, int kind)
{
    if (kind != FTW_F)
        return 0;
    FILE *file = fopen(name, "r");
    require(file != NULL);
    write_string(name, strlen(name));
    write_number(facts->st_size);
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        fwrite(piece, 1, size, stdout);
    return fclose(file);
}

static int remove_file(const char *name, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind;
    return place->level > 0 ? remove(name) : 0;
}

static void run(char **command, char **environment)
{
    static char messages[MOST_MESSAGES], ignored[4096];
    int ends[2], status;
    require(command[0] && pipe2(ends, O_CLOEXEC) == 0);
    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        environ = environment;
        execvp(command[0], command);
        perror(command[0]);
        _exit(127);
    }
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    require(output != NULL);
    size_t size = fread(messages, 1, sizeof messages, output);
    while (fread(ignored, 1, sizeof ignored, output) == sizeof ignored)
        continue;
    fclose(output);
    require(waitpid(child, &status, 0) == child);
    write_number(status);
    write_string(messages, size);
}

int main(void)
{
    mkdir(PROJECT, 0755);
    mkdir(WORKSPACE, 0755);
    require(chdir(PROJECT) == 0);
    for (;;) {
        char **command = read_list(), **environment = read_list();
        for (uint32_t strings = read_number(); strings > 0; strings -= 2)
            receive_file();
        run(command, environment);
        ftw(WORKSPACE, send_file, MOST_OPEN_DIRECTORIES);
        write_string("", 0);
        fflush(stdout);
        nftw(PROJECT, remove_file, MOST_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
        nftw(WORKSPACE, remove_file, MOST_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
        free_list(command);
        free_list(environment);
    }
}
