/* Two transfers lock the same two accounts in opposite orders. */
#include <atomic>
#include <mutex>
#include <thread>

struct Account {
    int balance = 100;
    std::mutex lock;
};

static Account accounts[2];
static std::atomic<int> holders;

static void transfer(int from, int to)
{
    std::lock_guard<std::mutex> first(accounts[from].lock);
    for (holders++; holders < 2;)
        std::this_thread::yield();
    std::lock_guard<std::mutex> second(accounts[to].lock); /* SECOND */
    accounts[to].balance += accounts[from].balance;
}

int main()
{
    std::thread one(transfer, 0, 1); /* CREATE */
    std::thread other(transfer, 1, 0);
    one.join();
    other.join();
}
