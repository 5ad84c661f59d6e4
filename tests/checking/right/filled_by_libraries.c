#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <dirent.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

static void say(const char *format, ...)
{
    char line[64];
    va_list rest;
    va_start(rest, format);
    vsnprintf(line, sizeof line, format, rest);
    va_end(rest);
    puts(line);
}

static long total(int n, ...)
{
    va_list rest;
    long sum = 0;
    va_start(rest, n);
    while (n--)
        sum += va_arg(rest, int);
    va_end(rest);
    return sum;
}

int main(void)
{
    struct stat about;
    struct tm parts;
    time_t then = 86400;
    char day[32], *end, *line = NULL, name[8], set[8], letter, three[3] = "abc";
    size_t room;
    int status, used, exponent;
    double real;
    short small;
    stat("/", &about);
    gmtime_r(&then, &parts);
    strftime(day, sizeof day, "%F", &parts);
    long n = strtol("12x", &end, 10);
    frexp(sqrt(64), &exponent);
    sscanf("ab 1.5 7 xyz! q", "%s %lf %hd %[a-z]%*c %c%n", name, &real, &small, set, &letter,
           &used);
    FILE *file = fmemopen("one\ntwo\n", 8, "r");
    while (getline(&line, &room, file) > 0)
        fputs(line, stdout);
    free(line);
    fclose(file);
    fflush(stdout);
    if (!fork())
        _exit(3);
    wait(&status);
    void *aligned;
    posix_memalign(&aligned, 256, 10);
    closedir(opendir("/"));
    say("%d %s %ld %c %d %s %g %d %s %c %d", S_ISDIR(about.st_mode), day, n, *end, exponent, name,
        real, small, set, letter, used);
    printf("%d %ld %.3s %*d %Lf %s %d %d\n", WEXITSTATUS(status), total(3, 1, 2, 3), three, 4, 2,
           1.5L, "x", (int)((size_t)aligned % 256), strncmp(three, "abd", 3) < 0);
    free(aligned);
}
