/* The threads of a program share one address space. Each has only a stack, registers and its
 * thread-local variables to itself. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>

#include <cutaway/faults.h>
#include <cutaway/regions.h>

#define THREADS 2

int global;
int *block;
_Thread_local int own;

/* What a thread has seen. */
static struct view {
    const char *name;
    unsigned local, global, block, own, gs;
    int global_value, block_value, own_value;
} views[1 + THREADS] = {{.name = "main"}, {.name = "first"}, {.name = "second"}};

static sem_t has_looked, may_end;

/* The register gs selects a segment: a base address that the CPU adds. The kernel changes the base
 * at each switch of threads, and the C library keeps a copy of it in the segment's first word. */
static unsigned gs_base(void)
{
    unsigned base;
    __asm__ volatile("mov %%gs:0, %0" : "=r"(base));
    return base;
}

static void look(struct view *view)
{
    int local = 0;
    view->global_value = ++global, view->block_value = ++*block, view->own_value = ++own;
    view->local = ADDRESS(&local), view->global = ADDRESS(&global), view->block = ADDRESS(block);
    view->own = ADDRESS(&own), view->gs = gs_base();
}

static void *work(void *view)
{
    look(view);
    sem_post(&has_looked);
    sem_wait(&may_end);
    return NULL;
}

static void draw_stacks(void)
{
    heading("A stack for each thread");
    for (const struct view *view = views; view <= views + THREADS; view++) {
        struct region stack = region_at(view->local);
        printf("%s has its local at 0x%08x, in:\n", view->name, view->local);
        draw_region(stack);
        if (view != views)
            draw_region(region_at(stack.start - 1));
    }
    printf("main's stack grows when it needs to. The other stacks are mappings of a fixed\n"
           "size, among the libraries. Below each is a guard page, which allows no access,\n"
           "so a stack that overflows cannot reach the next one. Nothing else protects a\n"
           "stack. Here main writes to the first thread's stack, and then just below it:\n");
    volatile int *bottom = (volatile int *)region_at(views[1].local).start;
    ATTEMPT(bottom[0] = 1);
    ATTEMPT(bottom[-1] = 1);
}

static void draw_variables(void)
{
    heading("One static area and one heap");
    printf("Each thread has added 1 to a global, and to a block that main got from malloc.\n");
    for (const struct view *view = views; view <= views + THREADS; view++)
        printf("  %-7s global = %d at 0x%08x     *block = %d at 0x%08x\n", view->name,
               view->global_value, view->global, view->block_value, view->block);

    heading("A thread-local variable: one offset, and an address for each thread");
    printf("Each has also added 1 to  _Thread_local int own.\n");
    for (const struct view *view = views; view <= views + THREADS; view++)
        printf("  %-7s own = %d at 0x%08x = gs%d, where gs starts at 0x%08x\n", view->name,
               view->own_value, view->own, (int)(view->own - view->gs), view->gs);
    printf("All the threads run the same instruction. It adds an offset to the start of gs,\n"
           "a segment register that the kernel sets for each thread. In the same way, a\n"
           "local has an offset from ebp. errno is a thread-local variable too.\n");
}

int main(void)
{
    pthread_t threads[THREADS];
    block = calloc(1, sizeof *block);
    require(block, "calloc");
    sem_init(&has_looked, 0, 0), sem_init(&may_end, 0, 0);

    look(&views[0]);
    for (int i = 0; i < THREADS; i++) {
        errno = pthread_create(&threads[i], NULL, work, &views[1 + i]);
        require(errno == 0, "pthread_create");
        sem_wait(&has_looked); /* one at a time: the next lesson shows why */
    }
    draw_stacks();
    draw_variables();

    for (int i = 0; i < THREADS; i++)
        sem_post(&may_end);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    free(block);
    return 0;
}
