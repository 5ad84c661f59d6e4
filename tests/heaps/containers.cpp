// With no argument, uses new and delete rightly. With one, keeps a reference into a growing vector.
#include <cstdint>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct alignas(256) Wide {
    char bytes[300];
};

int main(int count, char **) // NOLINT(bugprone-exception-escape)
{
    std::vector<int> numbers;
    numbers.push_back(1); /* stale allocated */
    int &first = numbers[0];
    numbers.push_back(2); /* stale freed */
    if (count > 1)
        return first; /* stale stops */

    std::map<int, std::string> words;
    for (int number = 0; number < 100; number++)
        words[number] = std::string(number, 'x');
    auto wide = std::make_unique<Wide>();
    std::cout << words[99].size() << ' ' << reinterpret_cast<uintptr_t>(wide.get()) % 256 << '\n';
    try {
        numbers.reserve(numbers.max_size());
    } catch (const std::bad_alloc &) {
        std::cout << "refused\n";
    }
}
