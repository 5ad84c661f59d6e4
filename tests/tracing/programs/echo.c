#include <stdio.h>

int main(int argc, char **argv)
{
    char line[40];
    const char *tag = "</text><b>&amp;"; /* </script><script>document.title = 1</script> <!-- */
    fgets(line, sizeof line, stdin);
    fprintf(stderr, "%s\x1b\xff %s ", argv[argc - 1], tag);
    fputs(line, stdout);
    return 0;
}
