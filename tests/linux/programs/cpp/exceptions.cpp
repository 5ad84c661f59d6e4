// Throws through several frames, out of the standard library, and finally out of main.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

struct Noisy {
    int depth;
    ~Noisy()
    {
        std::cout << "unwinding " << depth << '\n';
    }
};

static void descend(int depth)
{
    Noisy noisy{depth};
    if (depth == 3)
        throw std::runtime_error("from the bottom");
    descend(depth + 1);
}

template <typename Work> static void attempt(Work work)
{
    try {
        work();
    } catch (const std::exception &error) {
        std::cout << "caught: " << error.what() << std::endl;
    }
}

int main()
{
    attempt([] { descend(0); });
    attempt([] { std::map<int, int>().at(1); });
    attempt([] { std::cout << std::vector<char>(2'000'000'000).size(); });
    attempt([] { std::cout << std::filesystem::file_size("missing"); });
    attempt([] {
        std::ofstream("original") << std::random_device()() % 10;
        std::filesystem::copy_file("original", "copy");
        std::cout << std::filesystem::file_size("copy") << std::endl;
    });

    int status;
    if (fork() == 0)
        []() noexcept { descend(3); }();
    wait(&status);
    std::cout << "status " << status << '\n';
}
