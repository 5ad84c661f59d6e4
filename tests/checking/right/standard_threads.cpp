// C++ starts its threads inside its library.
#include <condition_variable>
#include <future>
#include <iostream>
#include <memory>
#include <mutex>
#include <queue>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

static thread_local std::string diary = "the thread-local text, too long for the string itself";

int main()
{
    std::mutex mutex;
    std::condition_variable changed;
    std::queue<std::shared_ptr<std::string>> queue;
    size_t letters = 0;

    std::vector<std::thread> threads;
    for (int number = 0; number < 3; number++) {
        threads.emplace_back([&, number] {
            for (int i = 0; i < 100; i++) {
                auto text = std::make_shared<std::string>(diary + std::to_string(number));
                std::lock_guard<std::mutex> held(mutex);
                queue.push(text);
                changed.notify_one();
            }
        });
    }
    for (int i = 0; i < 300; i++) {
        std::unique_lock<std::mutex> held(mutex);
        changed.wait(held, [&] { return !queue.empty(); });
        letters += queue.front()->size();
        queue.pop();
    }
    for (auto &thread : threads)
        thread.join();

    auto refusal = std::async(std::launch::async, []() -> int { throw std::range_error("no"); });
    try {
        refusal.get();
    } catch (const std::range_error &error) {
        std::cout << letters << ' ' << error.what() << '\n';
    }
}
