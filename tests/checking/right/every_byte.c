#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <sys/uio.h>

static unsigned sum(const unsigned char *p, int n)
{
    unsigned s = 0;
    while (n--)
        s = s * 3 + *p++;
    return s;
}

static unsigned char same(unsigned char c)
{
    return c;
}

static int order(const void *a, const void *b)
{
    return *(const unsigned char *)a - *(const unsigned char *)b;
}

static unsigned with(int byte)
{
    unsigned char a[16], b[16], c[16], d[16], e[16], f[17], one, packed[9];
    char text[8], word[8];
    unsigned w = byte * 0x01010101u, v, got;
    int ends[2];
    for (int i = 0; i < 16; i++)
        a[i] = same(byte);
    memset(b, byte, 16);
    memcpy(c, a, 16);
    v = w;
    *(unsigned *)(packed + 1) = w;
    FILE *file = tmpfile();
    fwrite(a, 1, 16, file);
    rewind(file);
    fread(d, 16, 1, file);
    pread(fileno(file), e, 16, 0);
    rewind(file);
    fscanf(file, "%c", &one);
    rewind(file);
    fgets((char *)f, 17, file);
    fclose(file);
    ssize_t (*reader)(int, void *, size_t) = read;
    pipe(ends);
    write(ends[1], a, 4);
    reader(ends[0], &got, 4);
    close(ends[0]);
    close(ends[1]);
    snprintf(text, sizeof text, "%c%c%c%c%c", byte, byte, byte, byte, byte);
    strncpy(word, text, 8);
    qsort(c, 16, 1, order);
    return sum(a, 16) + sum(b, 16) + sum(c, 16) + sum(d, 16) + sum(e, 16) +
           sum(f, byte == '\n' ? 2 : 16) + sum(packed + 1, 4) + one + (v == got) + strlen(word);
}

int main(void)
{
    for (int byte = 0; byte < 256; byte++)
        printf("%u\n", with(byte));
}
