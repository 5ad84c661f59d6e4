/* Two threads add to one counter, and an update is lost.
 *
 * The kernel may switch threads between any two instructions. So that every run of this lesson is
 * alike, its threads take turns by themselves, and a seed decides where. */
#include <pthread.h>
#include <semaphore.h>

#include <cutaway/recorder.h>

#define ROUNDS 2
#define SEED 3

int counter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t turn[2];
static bool has_ended[2], uses_lock, is_drawn;
static unsigned random_state;

/* Says what thread SELF has just done. Then it may have to let the other one run. */
static void step(int self, const char *deed, int value, bool must_switch)
{
    if (is_drawn && deed) {
        char text[32];
        snprintf(text, sizeof text, deed, value);
        printf("  %-22s %-22s %d\n", self == 0 ? text : "", self == 1 ? text : "", counter);
    }
    random_state = random_state * 1103515245 + 12345;
    if (!has_ended[!self] && (must_switch || (random_state >> 16) % 3 == 0)) {
        sem_post(&turn[!self]);
        sem_wait(&turn[self]);
    }
}

/* counter++, one instruction at a time. Each thread has its own registers. */
static void increment(int self)
{
    int eax = counter;
    step(self, "loads %d", eax, false);
    eax = eax + 1;
    step(self, NULL, 0, false);
    counter = eax;
    step(self, "adds 1, stores %d", eax, false);
}

static void *work(void *own_turn)
{
    int self = (sem_t *)own_turn - turn;
    sem_wait(own_turn);
    for (int round = 0; round < ROUNDS; round++) {
        while (uses_lock && pthread_mutex_trylock(&lock) != 0)
            step(self, "waits for the lock", 0, true);
        increment(self);
        if (uses_lock)
            pthread_mutex_unlock(&lock);
    }
    has_ended[self] = true;
    sem_post(&turn[!self]);
    return NULL;
}

static void run_two(void *(*function)(void *))
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        errno = pthread_create(&threads[i], NULL, function, &turn[i]);
        require(errno == 0, "pthread_create");
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static int race(unsigned seed)
{
    counter = 0, random_state = seed;
    has_ended[0] = has_ended[1] = false;
    sem_init(&turn[0], 0, 1), sem_init(&turn[1], 0, 0);
    run_two(work);
    return counter;
}

static void draw_races(void)
{
    printf("Each thread adds 1 to the counter %d times. With seed %d:\n", ROUNDS, SEED);
    printf("  %-22s %-22s %s\n", "first thread", "second thread", "counter");
    is_drawn = true;
    race(SEED);
    is_drawn = false;
    printf("The totals with seeds 1 to 12 are:");
    for (unsigned seed = 1; seed <= 12; seed++)
        printf(" %d", race(seed));
    printf("\nSeed %d again gives %d. The right total is %d.\n", SEED, race(SEED), 2 * ROUNDS);
}

int main(void)
{
    heading("counter++ is three instructions");
    RECORD(counter++);
    for (const struct step *each = first_step(); each < last_step(); each++)
        printf("  %s\n", instruction_at(each));
    printf("They load the counter into a register, add 1 there, and store the result.\n");

    heading("A switch between the load and the store loses an update");
    draw_races();

    heading("The same seeds, with a lock around the three instructions");
    uses_lock = true;
    draw_races();
    printf("The threads still switch. But while one holds the lock, the other must wait\n"
           "before it loads the counter.\n");
    return 0;
}
