/* One procedure and one call, under three ways of passing parameters:
 *
 *     procedure p(x, y, z);  begin  y := y + 1;  z := z + x  end;
 *     a := 2;  b := 3;  p(a + b, a, a)
 */
#include <cutaway/lesson.h>

int a, b;

static void draw_places(const int *x, const int *y, const int *z)
{
    printf("  x is at 0x%08x, y at 0x%08x, z at 0x%08x; a is at 0x%08x\n", ADDRESS(x), ADDRESS(y),
           ADDRESS(z), ADDRESS(&a));
}

static void draw_values(const char *when, int x, int y, int z)
{
    printf("  %-18s x = %d   y = %d   z = %d   a = %d\n", when, x, y, z, a);
}

static void by_value(int x, int y, int z)
{
    draw_places(&x, &y, &z);
    draw_values("on entry", x, y, z);
    y = y + 1;
    draw_values("after y := y + 1", x, y, z);
    z = z + x;
    draw_values("after z := z + x", x, y, z);
}

static void by_reference(int *x, int *y, int *z)
{
    draw_places(x, y, z);
    draw_values("on entry", *x, *y, *z);
    *y = *y + 1;
    draw_values("after y := y + 1", *x, *y, *z);
    *z = *z + *x;
    draw_values("after z := z + x", *x, *y, *z);
}

/* A thunk computes an argument again each time that it is called. */
typedef int *thunk(void);

static int *thunk_a(void)
{
    return &a;
}

static int *thunk_a_plus_b(void)
{
    static int sum;
    sum = a + b;
    return &sum;
}

static void by_name(thunk *x, thunk *y, thunk *z)
{
    printf("  x is the code at 0x%08x; y and z are the code at 0x%08x\n", ADDRESS(x), ADDRESS(y));
    draw_values("on entry", *x(), *y(), *z());
    *y() = *y() + 1;
    draw_values("after y := y + 1", *x(), *y(), *z());
    *z() = *z() + *x();
    draw_values("after z := z + x", *x(), *y(), *z());
}

int main(void)
{
    printf("p(x, y, z) does y := y + 1; z := z + x. With a = 2, b = 3: p(a + b, a, a).\n\n");

    heading("By value: p gets copies");
    a = 2, b = 3;
    by_value(a + b, a, a);
    printf("By value, a = %d, because only the copies changed.\n", a);

    heading("By reference: p gets addresses");
    a = 2, b = 3;
    int temporary = a + b;
    by_reference(&temporary, &a, &a);
    printf("By reference, a = %d, because y and z are both names for a. The sum a + b has\n"
           "no address of its own, so it was computed once and stored in a temporary.\n",
           a);

    heading("By name: p gets thunks, small functions that compute the arguments");
    a = 2, b = 3;
    by_name(thunk_a_plus_b, thunk_a, thunk_a);
    printf("By name, a = %d, because each use of x computes a + b again, and a had\n"
           "changed.\n",
           a);
    return 0;
}
