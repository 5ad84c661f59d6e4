#include <pthread.h>
static void *square(void *side)
{
    int area = *(int *)side * *(int *)side;
    pthread_exit(&area);
}
int main(void)
{
    pthread_t threads[3];
    void *areas[3];
    int side = 6;
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, square, &side);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], &areas[i]);
    return *(int *)areas[0]; /* BLAME dead-frame */
}
