/* A frame of every shape, nested functions too. A parameter called pN always holds N. */
#include <alloca.h>

struct record {
    char text[20];
    int number;
};

static int plain(int p1, int p2)
{
    int sum = p1 + p2;
    char small = 3;
    for (int i = 0; i < 2; i++)
        sum += small;
    return sum;
}

static int copied(char p3, short p4, double p5, float p6, long long p7)
{
    return p3 + p4 + (int)p5 + (int)p6 + (int)p7;
}

static struct record returned(int p8)
{
    struct record made = {"made", p8};
    return made;
}

static int by_value(struct record whole, int p9)
{
    return whole.number + p9;
}

static int variable_length(int p2)
{
    int squares[p2];
    for (int i = 0; i < p2; i++)
        squares[i] = i * i;
    char *more = alloca(p2);
    more[0] = 1;
    return plain(1, 2) + squares[1] + more[0];
}

static int outer(int p10)
{
    int captured = 1;
    int middle(int p11)
    {
        int inner(int p12)
        {
            captured = 2;
            return p10 + p11 + p12;
        }
        return inner(12);
    }
    return middle(11) + captured;
}

__attribute__((stdcall)) static int callee_pops(int p13, int p14)
{
    return p13 + p14;
}

__attribute__((fastcall)) static int in_registers(int p15, int p16, int p17)
{
    return p15 + p16 + p17;
}

static int aligned(int p18)
{
    _Alignas(32) int wide = p18;
    return wide + plain(1, 2);
}

static int recursive(int depth)
{
    return depth ? recursive(depth - 1) + 1 : 0;
}

int main(int p1, char **argv)
{
    struct record kept = returned(8);
    int total = by_value(kept, 9) + copied(3, 4, 5, 6, 7) + (argv != 0);
    total += variable_length(2) + outer(10) + aligned(18);
    total += plain(callee_pops(13, 14) - 26, in_registers(15, 16, 17) - 46);
    return total + recursive(2) + p1 == 0;
}
