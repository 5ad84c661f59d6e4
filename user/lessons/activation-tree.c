/* The calls of a merge sort form a tree. The stack is always the path from its root. */
#include <cutaway/frame.h>
#include <cutaway/symbols.h>

static int numbers[] = {40, 10, 30, 20};
static int calls, returns, return_order[64];

/* Follows the saved ebps up to main, and reads each call's arguments from its frame. */
static void draw_path(unsigned ebp, unsigned pc)
{
    if (symbol_at(pc).name && strcmp(name_at(pc), "main") != 0) {
        draw_path(control_link(ebp), return_address(ebp));
        printf(" %s(%u,%u)", name_at(pc), word_at(ebp + 8), word_at(ebp + 12));
    } else {
        printf("main");
    }
}

/* Draws the caller's line of the tree, and gives the call its number. */
static int called(int low, int high, int depth)
{
    int width = printf("  %2d  ", ++calls);
    for (int level = 0; level < depth; level++)
        width += printf(level == depth - 1 ? "+- " : "|  ");
    width += printf("%s(%d,%d)", name_at(return_address(EBP)), low, high);
    printf("%*s", 30 - width, "");
    draw_path(control_link(EBP), return_address(EBP));
    printf("\n");
    return calls;
}

static void merge(int low, int high, int depth)
{
    int call = called(low, high, depth);
    int middle = (low + high) / 2, left = low, right = middle + 1;
    int merged[COUNT(numbers)];
    for (int i = low; i <= high; i++) {
        bool take_left = right > high || (left <= middle && numbers[left] <= numbers[right]);
        merged[i] = take_left ? numbers[left++] : numbers[right++];
    }
    memcpy(numbers + low, merged + low, (high - low + 1) * sizeof *numbers);
    return_order[returns++] = call;
}

static void sort(int low, int high, int depth)
{
    int call = called(low, high, depth);
    if (low < high) {
        sort(low, (low + high) / 2, depth + 1);
        sort((low + high) / 2 + 1, high, depth + 1);
        merge(low, high, depth + 1);
    }
    return_order[returns++] = call;
}

static void print_numbers(const char *label, const int *list, int count)
{
    printf("%s", label);
    for (int i = 0; i < count; i++)
        printf(" %d", list[i]);
    printf("\n");
}

int main(void)
{
    heading("The tree of calls, beside the stack at each call");
    print_numbers("Sorting", numbers, COUNT(numbers));
    printf("call  activation tree         frames on the stack, oldest first\n");
    sort(0, COUNT(numbers) - 1, 0);
    print_numbers("Sorted:", numbers, COUNT(numbers));

    heading("The order of calls and returns");
    printf("The calls happen in the order 1 to %d, so a parent comes before its children.\n"
           "This order is called pre-order. The returns happen in post-order, in which the\n"
           "children come before their parent:\n",
           calls);
    print_numbers("  returned:", return_order, returns);
    printf("A call that has returned is in the tree, but no longer on the stack.\n");
    return 0;
}
