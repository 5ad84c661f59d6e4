/* C++'s threads, with thread-local objects, a condition variable and an exception in a future. */
#include <condition_variable>
#include <cstdio>
#include <future>
#include <stdexcept>
#include <thread>
#include <vector>

static std::mutex lock;
static std::condition_variable changed;
static int turn;

struct Guest {
    int seat = -1;
    ~Guest()
    {
        std::printf("guest %d leaves\n", seat);
    }
};

static void take_turn(int seat, std::future<void> may_leave)
{
    thread_local Guest guest;
    guest.seat = seat;
    {
        std::unique_lock<std::mutex> holder(lock);
        changed.wait(holder, [seat] { return turn == seat; });
        turn++;
        changed.notify_all();
    }
    may_leave.wait();
}

int main()
{
    std::vector<std::thread> threads;
    std::promise<void> permissions[4];
    for (int seat = 3; seat >= 0; seat--)
        threads.emplace(threads.begin(), take_turn, seat, permissions[seat].get_future());
    for (int seat = 0; seat < 4; seat++) {
        permissions[seat].set_value();
        threads[seat].join();
    }
    try {
        std::async(std::launch::async, [] { throw std::runtime_error("from a thread"); }).get();
    } catch (const std::exception &error) {
        std::puts(error.what());
    }
}
