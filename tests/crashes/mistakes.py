"""Wrong programs, a few of each kind, and the right answer for each. `// here` marks the line."""

from dataclasses import dataclass

ALL = []


@dataclass
class Mistake:
    name: str
    cause: str
    source: str
    says: tuple
    status: int = 139
    options: str = ""
    input: str = ""
    suffix: str = ".c"
    never_says: str = "\0"


def add(name, cause, source, *says, **settings):
    ALL.append(Mistake(name, cause, source, says, **settings))


# Null pointers

add("null_field", "null-pointer", """
struct node { int value; struct node *next; };
static void insert(struct node *head, int value) {
    struct node *node = NULL;
    node->next = head; // here
    node->value = value;
}
int main(void) { insert(malloc(sizeof(struct node)), 7); }
""", "insert wrote through a null pointer", "node = NULL", "4 bytes past NULL", "called from main")

add("null_in_initialiser", "null-pointer", """
int main(void) {
    char *text = NULL;
    char *rest = strchr(text, ','); // here
    return *rest;
}
""", "text = NULL", never_says="rest = 0x")

add("end_of_list", "null-pointer", """
struct node { int value; struct node *next; };
int main(void) {
    struct node last = {2, NULL}, first = {1, &last}, *at = &first;
    return at->next->next->value; // here
}
""", "at->next->next = NULL")

add("row_never_allocated", "null-pointer", """
int main(void) {
    int **rows = calloc(3, sizeof *rows), i = 1, j = 2;
    rows[i][j] = 5; // here
}
""", "rows[i] = NULL")

add("statement_on_two_lines", "null-pointer", """
struct point { int x, y; };
static int area(struct point *a, struct point *b) {
    return a->x *
           b->y; // here
}
int main(void) { return area(&(struct point){1, 2}, NULL); }
""", "b = NULL")

add("unopened_file", "null-pointer", """
int main(void) {
    char line[80];
    FILE *file = fopen("absent.txt", "r");
    fgets(line, sizeof line, file); // here
}
""", "fgets, called by main", "file = NULL", "--file")

add("missing_argument", "null-pointer", """
int main(int argc, char **argv) {
    return atoi(argv[1]) + argc; // here
}
""", "atoi, called by main", "argv[1] = NULL")

add("number_as_string", "null-pointer", """
int main(void) {
    int age = 21;
    printf("age: %s\\n", age); // here
}
""", "printf, called by main", "gcc warned", never_says="test it for NULL")

add("in_a_callback", "null-pointer", """
static int by_name(const void *a, const void *b) {
    const char *left = *(char **)a, *right = *(char **)b;
    return strcmp(left, right); // here
}
int main(void) {
    char *names[] = {"b", NULL, "a"};
    qsort(names, 3, sizeof *names, by_name);
}
""", "strcmp, called by by_name", "called from qsort", "called from main")

add("refused_malloc", "null-pointer", """
int main(void) {
    size_t size = 2000000000;
    char *huge = malloc(size);
    huge[3] = 1; // here
}
""", "A guess: malloc returned that NULL")

add("in_a_signal_handler", "null-pointer", """
static int *counter;
static void on_alarm(int number) {
    *counter += number; // here
}
int main(void) { signal(SIGALRM, on_alarm); raise(SIGALRM); }
""", "counter = NULL", "as a signal handler", "called from main")

add("in_atexit", "null-pointer", """
static char *log_name;
static void farewell(void) {
    puts(log_name); // here
}
int main(void) { atexit(farewell); }
""", "puts, called by farewell", "called from exit")

add("null_this", "null-pointer", """
struct Stack {
    int items[4], top;
    void push(int item) {
        items[top++] = item; // here
    }
};
int main() { Stack *stack = nullptr; stack->push(1); }
""", "Stack::push", "this = NULL", suffix=".cpp")

add("empty_vector", "null-pointer", """
#include <string>
#include <vector>
int main() {
    std::vector<std::string> words;
    words[0] = "first"; // here
}
""", "std::string::operator=, called by main", suffix=".cpp")

add("optimised", "null-pointer", """
int *volatile nothing;
__attribute__((noinline)) int peek(int *p) {
    return p[1] + 1; // here
}
int main(void) { printf("%d", peek(nothing)); }
""", "called from main", options="--cflags -O2")

add("null_callback_in_libc", "null-call", """
int main(void) {
    int numbers[] = {2, 1};
    int (*compare)(const void *, const void *) = NULL;
    qsort(numbers, 2, sizeof *numbers, compare); // here
}
""", "qsort, called by main", "compare = NULL")

add("null_in_a_table", "null-call", """
static void (*handlers[4])(void);
static void dispatch(int which) {
    handlers[which](); // here
}
int main(void) { dispatch(2); }
""", "handlers[which] = NULL", "called from main")

# Other bad addresses

add("far_index", "wild-pointer", """
int table[10];
int main(void) {
    int i = 50000000;
    table[i] = 1; // here
}
""", "i = 50000000", "table has 10 elements")

add("far_index_from_null", "wild-pointer", """
int main(void) {
    int *table = NULL, i = 100000;
    table[i] = 1; // here
}
""", "table is NULL")

add("text_as_pointer", "wild-pointer", """
struct person { char name[4]; int *age; };
int main(int argc, char **argv) {
    struct person p = {.age = &argc};
    strcpy(p.name, argv[0] + 2);
    return *p.age; // here
}
""", 'the text "text"')

add("wild_call", "wild-pointer", """
int main(void) {
    void (*f)(void) = (void *)0x12345678;
    f(); // here
}
""", "jumped to", "0x12345678")

add("kernel_read", "kernel-address", """
int main(void) {
    return *(int *)0xc0100000; // here
}
""", "top 1 GB")

add("off_the_top_of_the_stack", "kernel-address", """
int main(void) {
    int numbers[4] = {0}, total = 0;
    for (unsigned i = 0; i < 4 || total != 1; i++)
        total |= numbers[i] * 2; // here
}
""", "past the top of the stack")

add("memset_off_the_stack", "kernel-address", """
static void clear(int size) {
    char buffer[16];
    memset(buffer, 'A', size);
}
int main(void) { clear(100000); }
""", "past the top of the stack", never_says="called from")

add("literal_in_strtok", "write-to-read-only", """
int main(void) {
    char *words = "one two";
    strtok(words, " "); // here
}
""", "strtok, called by main", '"one two"', "char s[]")

add("constant", "write-to-read-only", """
static const int limit = 10;
int main(void) {
    *(int *)&limit = 11; // here
}
""", "limit", never_says="string literal \"")

add("own_code", "write-to-read-only", """
int main(void) {
    *(char *)main = 0; // here
}
""", "the program's code", "main")

add("read_only_mapping", "write-to-read-only", """
int main(void) {
    char *page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    page[5] = 1; // here
}
""", "without PROT_WRITE")

add("guard_page", "no-access", """
int main(void) {
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_NONE);
    memset(pages, 1, 5000); // here
}
""", "memset, called by main", "PROT_NONE")

add("off_a_malloc_block", "past-break", """
int main(void) {
    int *numbers = malloc(10 * sizeof *numbers);
    for (int i = 0; i >= 0; i++)
        numbers[i] = i; // here
}
""", "The break is at", "--heap page")

add("negative_length", "past-break", """
int main(void) {
    size_t length = 0;
    memcpy(malloc(10), "abc", length - 1); // here
}
""", "memcpy, called by main", "length = 0")

add("after_munmap", "use-after-unmap", """
static void drop(char *page) {
    munmap(page, 4096); // earlier
}
int main(void) {
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    drop(page);
    return page[9]; // here
}
""", "munmap", "given back by munmap: drop")

add("after_a_large_free", "use-after-unmap", """
int main(void) {
    char *big = malloc(1 << 20);
    free(big); // earlier
    big[100] = 1; // here
}
""", "given back by free: main")

add("after_shrinking_the_break", "use-after-unmap", """
int main(void) {
    char *start = sbrk(16384);
    sbrk(-16384); // earlier
    start[9000] = 1; // here
}
""", "brk")

add("field_of_map_failed", "failed-mmap", """
struct header { int magic, size; };
int main(void) {
    int file = open("absent", O_RDONLY);
    struct header *h = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, file, 0); // earlier
    return h->size; // here
}
""", "EBADF", "wraps around to 0x00000003")

add("null_after_a_handled_failure", "null-pointer", """
int main(void) {
    if (mmap(NULL, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
        return 1;
    char *name = NULL;
    return name[3]; // here
}
""", never_says="MAP_FAILED,")

add("empty_file", "past-end-of-file", """
int main(void) {
    int file = open("new", O_RDWR | O_CREAT, 0600);
    char *bytes = mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, file, 0);
    strcpy(bytes, "hello"); // here
}
""", "Bus error", "a file of 0 bytes", "ftruncate", status=135)

# The stack

add("mutual_recursion", "stack-overflow", """
static int odd(int n);
static int even(int n) { return n == 0 ? 1 : odd(n - 1); }
static int odd(int n) { return n == 0 ? 0 : even(n - 1); }
int main(void) { return even(-1); }
""", "even", "odd", "frames", "base case")

add("recursion_that_prints", "stack-overflow", """
static void count(int n) {
    char text[20];
    snprintf(text, sizeof text, "%d", n); // here
    count(n + 1);
}
int main(void) { count(0); }
""", "recursion", "called from main", "base case")

add("recursive_main", "stack-overflow", """
int main(void) {
    return main();
}
""", "recurs", "base case")

add("recursive_main_that_prints", "stack-overflow", """
int main(void) {
    char text[20];
    snprintf(text, sizeof text, "%d", 1); // here
    return main();
}
""", "recursion", "base case")

add("recursion_with_large_frames", "stack-overflow", """
static int descend(int depth) {
    char scratch[2 << 20];
    scratch[0] = depth; // here
    return depth ? descend(depth - 1) + scratch[0] : 0;
}
int main(void) { return descend(5); }
""", "2 MB", "8 MB")

add("recursion_without_frame_pointers", "stack-overflow", """
__attribute__((noipa)) int down(int n) {
    return down(n + 1) ^ n; // here
}
int main(void) { return down(0); }
""", "400 or more frames", "32 bytes each", options="--cflags -O1 --cflags -fomit-frame-pointer")

add("large_frame_and_a_library_call", "stack-overflow", """
int main(void) {
    char almost_all[8 * 1024 * 1024 - 1200];
    snprintf(almost_all, 9, "%f", 1.5); // here
}
""", "one large frame")

add("huge_array_in_main", "stack-overflow", """
int main(void) {
    int grid[2000][2000];
    puts("start"); // here
    return grid[1][1] = 0;
}
""", "one frame needs 15.3 MB", "static")

add("huge_variable_array", "stack-overflow", """
static void work(int n) {
    double samples[n];
    samples[0] = 1; // here
    printf("%f", samples[0]);
}
int main(void) { work(5000000); }
""", "one frame needs 38.1 MB", "n = 5000000")

add("scanf_too_long", "smashed-return-address", """
static void ask(void) {
    char name[8];
    scanf("%s", name);
}
int main(void) { ask(); }
""", '"zzzz"', input="z" * 60, never_says="called from")

add("smash_in_main", "smashed-return-address", """
int main(void) {
    char name[8];
    scanf("%s", name);
} // here
""", "main", '"zzzz"', input="z" * 60, never_says="called from")

add("zeros_over_the_frame", "smashed-return-address", """
static void clear(int size) {
    char buffer[8];
    memset(buffer, 0, size);
}
int main(void) { clear(40); }
""", "0x00000000", never_says="null function")

add("only_the_saved_ebp", "smashed-return-address", """
static void spoil(void) {
    *(int *)__builtin_frame_address(0) = 0x41414141;
}
static int caller(void) {
    int local = 1;
    spoil();
    return local; // here
}
int main(void) { return caller(); }
""", "saved ebp", '"AAAA"')

add("canary", "smashed-return-address", """
static void ask(void) {
    char name[8];
    scanf("%s", name);
} // here
int main(void) { ask(); }
""", "canary", status=134, options="--cflags -fstack-protector", input="z" * 60)

# The CPU's other traps

add("modulo_zero", "divide-error", """
int main(void) {
    unsigned hash = 4000000000u, buckets = 0;
    return hash % buckets; // here
}
""", "divided by zero", "buckets = 0", status=136)

add("wide_division", "divide-error", """
int main(void) {
    long long total = 1LL << 40, count = 0;
    return total / count; // here
}
""", "main divided by zero", "count = 0", status=136)

add("quotient_too_large", "divide-error", """
int main(void) {
    int smallest = -2147483647 - 1, divisor = -1;
    return smallest / divisor; // here
}
""", "INT_MIN / -1", status=136, never_says="divided by zero")

add("smallest_by_zero", "divide-error", """
static int divisor;
int main(void) {
    int smallest = -2147483647 - 1;
    return smallest / divisor; // here
}
""", "divided by zero", status=136)

add("stale_edx", "divide-error", """
global main
main:   mov edx, 100
        mov ecx, 10
        div ecx ; // here
""", "The divisor is 10", "set edx first", status=136, suffix=".asm")

add("trap", "illegal-instruction", """
int main(void) {
    __builtin_trap(); // here
}
""", "ud2", status=132)

add("halt", "privileged-instruction", """
int main(void) {
    __asm__("hlt"); // here
}
""", "ring 3")

add("return_from_start", "smashed-return-address", """
global _start
_start: ret
""", "_start cannot return", suffix=".asm")

add("no_exit_in_assembly", "null-pointer", """
global _start
_start: mov eax, 1
        xor eax, eax
""", "past the last instruction", suffix=".asm")

add("null_in_assembly", "null-pointer", """
global _start
_start: mov eax, 0
        mov ebx, [eax + 8] ; // here
""", "_start", suffix=".asm")

add("unbalanced_push", "smashed-return-address", """
global main
main:   push 0x1234567
        ret
""", "0x01234567", suffix=".asm")

# Aborts

add("assertion", "abort", """
static int pop(int size) {
    assert(size > 0); // here
    return size - 1;
}
int main(void) { return pop(0); }
""", "pop failed the assertion `size > 0`", "size = 0", status=134)

add("plain_abort", "abort", """
int main(void) {
    abort(); // here
}
""", "main called abort", status=134)

add("uncaught", "abort", """
#include <vector>
int main() {
    std::vector<int> numbers(2);
    return numbers.at(5); // here
}
""", "threw an exception that nothing caught", status=134, suffix=".cpp")

add("free_of_a_local", "invalid-free", """
int main(void) {
    char buffer[64] = "", *text = buffer;
    free(text); // here
}
""", "buffer", status=134)

add("free_after_advancing", "invalid-free", """
int main(void) {
    char *text = strdup("  padded");
    while (*text == ' ')
        text++;
    free(text); // here
}
""", "did not return", status=134)

add("free_of_a_literal", "invalid-free", """
int main(void) {
    char *name = "a literal that is long enough";
    free(name); // here
}
""", "did not return", status=134)

add("large_double_free", "double-free", """
int main(void) {
    char *block = malloc(5000), *neighbour = malloc(10);
    free(block);
    free(block); // here
    return !neighbour;
}
""", "--heap page", status=134)

add("delete_twice", "double-free", """
struct Box {
    int *content = new int;
    ~Box() {
        delete content; // here
    }
};
int main() { Box a; Box b = a; }
""", "Box::~Box", status=134, suffix=".cpp")

add("overrun_found_by_free", "heap-corruption", """
int main(void) {
    char *first = malloc(2000), *second = malloc(2000);
    memset(first, 'x', 2040);
    free(second); // here
}
""", "done earlier", status=134)

# Limits and signals

add("leak_in_a_loop", "out-of-memory", """
int main(void) {
    for (;;)
        memset(malloc(1 << 20), 1, 1 << 20); // here
}
""", "--mem", status=137, options="--mem 32")

add("endless_loop", "timeout", """
static void spin(void) {
    for (unsigned char i = 0; i < 300; i++); // here
}
int main(void) { spin(); }
""", "spin was running", "called from main", status=124, options="--timeout 3")

add("endless_sleep", "timeout", """
int main(void) {
    sleep(1000); // here
}
""", "sleep, called by main, was waiting", status=124, options="--timeout 3")

add("raises_sigterm", "killed", """
int main(void) {
    raise(SIGTERM); // here
}
""", "SIGTERM", status=143)

add("raises_sigsegv", "killed", """
int main(void) {
    kill(getpid(), SIGSEGV); // here
}
""", "sent SIGSEGV to its own process", never_says="null")

add("alarm_rings", "killed", """
int main(void) {
    alarm(1);
    pause(); // here
}
""", "SIGALRM", status=142)
