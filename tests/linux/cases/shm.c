/* shm_open and shm_unlink as POSIX describes them, and other memory that processes share. */
#include "tests/linux/case.h"

#include <semaphore.h>

#define NAME "/object"

static int create(mode_t mode, off_t size)
{
    int object = shm_open(NAME, O_RDWR | O_CREAT, mode);
    CHECK(object >= 0 && ftruncate(object, size) == 0);
    return object;
}

static struct stat status_of_object(int object)
{
    struct stat status;
    CHECK(fstat(object, &status) == 0);
    return status;
}

CASE(new_object)
{
    umask(027);
    int lowest = dup(0);
    dup(0);
    close(lowest);
    int object = shm_open(NAME, O_RDONLY | O_CREAT, 0666);
    struct stat status = status_of_object(object);
    CHECK(object == lowest && fcntl(object, F_GETFD) == FD_CLOEXEC);
    CHECK(status.st_size == 0 && status.st_uid == geteuid() && status.st_gid == getegid());
    CHECK(status.st_mode == (S_IFREG | 0640));
    FAILS(EINVAL, ftruncate(object, PAGE));
    FAILS(EEXIST, shm_open(NAME, O_RDWR | O_CREAT | O_EXCL, 0600));
}

CASE(mode_does_not_limit_the_creator)
{
    int object = create(0, PAGE);
    poke(mmap(NULL, PAGE, RW, MAP_SHARED, object, 0), 1);
    FAILS(EACCES, shm_open(NAME, O_RDWR, 0));
    FAILS(EACCES, shm_open(NAME, O_RDONLY, 0));
    CHECK(fchmod(object, 0400) == 0 && shm_open(NAME, O_RDONLY, 0) >= 0);
    FAILS(EACCES, shm_open(NAME, O_RDWR | O_TRUNC, 0));
    FAILS(EACCES, shm_open(NAME, O_RDONLY | O_TRUNC, 0));
    CHECK(status_of_object(object).st_size == PAGE && shm_unlink(NAME) == 0);
}

CASE(truncation_keeps_mode_and_owner)
{
    create(0600, PAGE);
    struct stat status = status_of_object(shm_open(NAME, O_RDWR | O_TRUNC | O_CREAT, 0444));
    CHECK(status.st_size == 0 && (status.st_mode & 0777) == 0600 && status.st_uid == getuid());
}

CASE(names)
{
    static char name[PATH_MAX + 2];
    const char *const names[] = {"",      "/",    "..",           "/.", "plain",
                                 "//two", "/a/b", "$#\n@\t\a,~}", "é"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        SHOW(shm_open(names[i], O_RDWR | O_CREAT, 0600));
        SHOW(shm_unlink(names[i]));
    }
    const size_t lengths[] = {NAME_MAX - 5, NAME_MAX, NAME_MAX + 1, PATH_MAX + 1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        memset(name, 'a', lengths[i]);
        SHOW(shm_open(name, O_RDWR | O_CREAT, 0600));
        SHOW(shm_unlink(name));
    }
    SHOW(pathconf("/", _PC_NAME_MAX));
    SHOW(pathconf("/dev/shm", _PC_PATH_MAX));
    FAILS(ENOENT, shm_open(NAME, O_RDONLY, 0));
    FAILS(ENOENT, shm_unlink(NAME));
}

CASE(lasts_until_the_last_reference)
{
    IN_CHILD(poke(mmap(NULL, 8, RW, MAP_SHARED, create(0600, 8), 0), 5));
    int object = shm_open(NAME, O_RDWR, 0);
    CHECK(shm_unlink(NAME) == 0);
    FAILS(ENOENT, shm_open(NAME, O_RDWR, 0));
    char *view = mmap(ARENA, 8, RW, MAP_SHARED, object, 0);
    close(object);
    char *fresh = mmap(ARENA + PAGE, 8, RW, MAP_SHARED, create(0600, 8), 0);
    CHECK(peek(view) == 5 && peek(fresh) == 0);
    show_arena();
}

CASE(descriptions_are_separate)
{
    int first = create(0600, PAGE), second = shm_open(NAME, O_RDWR, 0);
    CHECK(lseek(first, 10, SEEK_SET) == 10 && lseek(second, 0, SEEK_CUR) == 0);
}

CASE(descriptors_run_out)
{
    int count = 0;
    SHOW(sysconf(_SC_OPEN_MAX));
    while (shm_open(NAME, O_RDWR | O_CREAT, 0600) >= 0)
        count++;
    say("%d, then %s", count, strerrorname_np(errno));
    FAILS(EMFILE, shm_open("/other", O_RDWR | O_CREAT, 0600));
    FAILS(ENOENT, shm_unlink("/other"));
}

CASE(address_space_runs_out)
{
    int object = create(0600, 64 * MB), count = 0;
    while (mmap(NULL, 64 * MB, RW, MAP_SHARED, object, 0) != MAP_FAILED)
        count++;
    say("%d, then %s", count, strerrorname_np(errno));
}

static void race_to_create(int *created, sem_t *turn)
{
    sleep(1);
    for (int i = 0; i < 5; i++) {
        char name[16];
        snprintf(name, sizeof name, "/race%d", i);
        if (shm_open(name, O_RDONLY | O_CREAT | O_EXCL, 0600) >= 0) {
            sem_wait(turn);
            ++*created;
            sem_post(turn);
        }
        usleep(getpid() % 20 * 1000);
    }
}

CASE(a_thousand_processes_create_exclusively)
{
    int *created = mmap(NULL, PAGE, RW, MAP_SHARED, create(0600, PAGE), 0);
    sem_t *turn = sem_open("/turn", O_CREAT, 0600, 1);
    CHECK(turn != SEM_FAILED && sem_unlink("/turn") == 0);
    for (int i = 0; i < 1000; i++)
        SPAWN(race_to_create(created, turn));
    while (wait(NULL) > 0)
        continue;
    CHECK(*created == 5);
}

struct channel {
    sem_t full, empty;
    int value;
};

static void produce(struct channel *channel)
{
    for (int value = 1; value <= 100; value++) {
        CHECK(sem_wait(&channel->empty) == 0);
        channel->value = value;
        sem_post(&channel->full);
    }
}

CASE(semaphores_between_processes)
{
    int object = create(0600, PAGE), sum = 0;
    struct channel *channel = mmap(NULL, PAGE, RW, MAP_SHARED, object, 0);
    CHECK(sem_init(&channel->full, true, 0) == 0 && sem_init(&channel->empty, true, 1) == 0);
    pid_t producer = SPAWN(produce(mmap(NULL, PAGE, RW, MAP_SHARED, object, 0)));
    for (int i = 0; i < 100; i++) {
        CHECK(sem_wait(&channel->full) == 0);
        sum += channel->value;
        sem_post(&channel->empty);
    }
    CHECK(sum == 5050 && status_of(producer) == 0);
    struct timespec soon = {time(NULL) + 1, 0};
    FAILS(ETIMEDOUT, sem_timedwait(&channel->full, &soon));
    FAILS(EAGAIN, sem_trywait(&channel->full));
}

CASE(memory_file)
{
    int file = SHOW(memfd_create("ring", MFD_CLOEXEC));
    CHECK(ftruncate(file, PAGE) == 0 && fcntl(file, F_GETFD) == FD_CLOEXEC);
    mmap(ARENA, PAGE, RW, MAP_SHARED, file, 0);
    mmap(ARENA + PAGE, PAGE, RW, MAP_SHARED, file, 0);
    memcpy(ARENA + PAGE - 2, "wrap", 4);
    CHECK(peek(ARENA) == 'a');
    FAILS(EINVAL, memfd_create("ring", 0x100));
    FAILS(EFAULT, memfd_create(NULL, 0));
    show_arena();
}
