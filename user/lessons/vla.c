/* An array whose length is known only at run time cannot have a fixed offset from ebp. */
#include <cutaway/stack.h>

static int with_array(int length)
{
    int before = 1;
    int array[length];
    int after = 2;
    array[0] = before + after;

    PARAMETER(length), LOCAL(before), LOCAL(after), NAME_SLOT(array, "variable-length array");
    name_hidden(EBP, ADDRESS(array), AS_WORD, "(pointer)", "where array starts");
    DRAW_STACK(1);
    return array[0];
}

int main(void)
{
    heading("int before; int array[length]; int after;  with a length of 3");
    with_array(3);
    heading("The same function, with a length of 20");
    with_array(20);
    printf("The locals of fixed size kept their offsets, even the one that is declared\n"
           "after the array. The array lies below them all. The function lowers esp to make\n"
           "room for it, and keeps its address in a hidden pointer in the frame. Each use\n"
           "of the array goes through that pointer.\n");
    return 0;
}
