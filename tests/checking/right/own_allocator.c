#include <stdio.h>
#include <string.h>

static _Alignas(16) char arena[1 << 16];
static size_t used;

void *malloc(size_t size)
{
    used += (size + 15) & ~15u;
    return arena + used - ((size + 15) & ~15u);
}

void free(void *block)
{
    (void)block;
}

static int letters(const char *text)
{
    char copy[8];
    return (int)strlen(strcpy(copy, text));
}

/* A jump through a table lies between the calls. */
static int choose(int n)
{
    int kept[2] = {n, 1};
    switch (n) {
    case 0:
        return letters("a") + kept[1];
    case 1:
        return letters("ab");
    case 2:
        return letters("abc") * letters("de");
    case 3:
        return kept[0];
    case 4:
        return 9;
    default:
        return choose(n - 5);
    }
}

int main(void)
{
    int rows = 0, width = 4, sum = 0;
    char names[2][width], *text = strdup("own");
    sscanf("ab", "%s", names[rows++]);
    for (int i = 0; i < 1000; i++)
        sum += choose(i % 12);
    printf("%s %d %s %d\n", text, rows, names[0], sum);
    free(text);
}
